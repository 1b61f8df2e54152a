import pytest

from branding.models import SizeGuide
from shop.testing.factories import make_variant
from tests.support.admin import submit

ADD = "/admin/branding/sizeguide/add/"


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("Size, Chest\r\n\r\nS, 52\r\nM", [["Size", "Chest"], ["S", "52"], ["M", ""]]),
        ("\tChest, flat\nS\t52,5", [["", "Chest, flat"], ["S", "52,5"]]),
        ("Size; Chest\nS; 52,5", [["Size", "Chest"], ["S", "52,5"]]),
        ('Size, Chest\nS, 20"\nM, 21"', [["Size", "Chest"], ["S", '20"'], ["M", '21"']]),
    ],
)
def test_a_table_is_typed_or_pasted(admin_client, typed, rows):
    submit(admin_client, ADD, title="Tops", table=typed)
    assert SizeGuide.objects.get().rows == rows


@pytest.mark.parametrize(
    ("typed", "error"), [("", "Fill in the table"), ("Size, Chest\nS, 52,5", "Row 2 has more")]
)
def test_an_empty_guide_and_a_shifted_row_are_refused(admin_client, typed, error):
    assert error in submit(admin_client, ADD, title="Tops", table=typed).text


def test_one_guide_shows_on_its_products_and_follows_an_edit(admin_client, client):
    products = [make_variant().product for _ in range(3)]

    def showing(html):
        return [html in client.get(f"/products/{each.handle}/").text for each in products]

    assert showing("Tops") == [False] * 3
    fields = {"title": "Tops", "table": "Size, Chest\nS, <52", "text": "<p onclick=x>Flat</p>"}
    submit(admin_client, ADD, **fields, products=[each.pk for each in products[:2]])
    assert showing("<td>&lt;52</td>") == showing("<p>Flat</p>") == [True, True, False]
    change = f"/admin/branding/sizeguide/{SizeGuide.objects.get().pk}/change/"
    submit(admin_client, change, table="Size, Chest\nS, 53")
    assert showing("<td>53</td>") == [True, True, False]
