import unicodedata

import pytest
from django.core.management import call_command

from catalog.models import Product
from catalog.selectors import matching
from catalog.services import update_product
from shop.testing.factories import make_product, make_variant
from tests.support.admin import submit
from tests.support.database import plan_by_conditions
from tests.support.migrating import migrated_back_to


def listed(**fields):
    return make_variant(product=make_product(**fields)).product


def found(search):
    return list(matching(Product.objects.all(), search).values_list("title", flat=True))


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("title", "typed"),
    [
        ("Crème Brûlée", "creme brulee"),
        ("Creme Brulee", "CRÈME BRÛLÉE"),
        ("Crème Brûlée", "Brulee, creme. "),
        ("Crème Brûlée", "  brulee \u3000\u00a0creme "),
        ("Crème Brûlée", decomposed("crème")),
        (decomposed("Crème Brûlée"), "crème"),
        ("Crème Brûlée", "\u201ccreme brulee\u201d"),
        ("Levi's 501", "levi\u2019s"),
        ("Levi\u2019s 501", "levi's"),
        ("Levi\u2019s 501", "levis"),
        ("Levi's 501", "levi\u00b4s"),
        ("Air 90", "\uff21\uff49\uff52 \uff19\uff10"),
        ("T\u2011shirt", "t-shirt"),
        ("한정판 운동화", decomposed("운동화")),
        (decomposed("한정판 운동화"), "운동화 한정"),
        ("バッグ", "ﾊﾞｯｸﾞ"),
        ("Straße Smørrebrød Łódź", "STRASSE smorrebrod lodz"),
        ("Phở Đặc Biệt", "pho dac biet"),
        ("Ёлка", "ЕЛКА"),
        ("Καφές", "ΚΑΦΕΣ"),
    ],
)
def test_search_forgives_how_people_type(client, title, typed):
    product, other = listed(title=title), listed(title="Plain socks")
    assert client.get("/api/v1/products/", {"search": typed}).json()["results"][0]["title"] == title
    page = client.get("/", {"search": typed}).text
    assert f"/{product.handle}/" in page
    assert f"/{other.handle}/" not in page


@pytest.mark.parametrize("typed", ["%", "\uff05", "_", "\\", "creme tart", "우도"])
def test_search_does_not_find_what_is_not_there(typed):
    listed(title="Crème 운동화")
    assert found(typed) == []


def test_descriptions_are_read_as_text():
    listed(
        title="Tart",
        description='<style>p {color: teal}</style><p class="lead" title="a > zebra">Fra&icirc;che'
        " <strong>van</strong>illa</p><p>caf&#233;&nbsp;cr&#xE8;me &amp; baker&rsquo;s R&D</p>"
        "<!-- draft --><script>track()</script>under < 5 kg, over > 2 &#0; &#xD800; &#9999999;"
        "<script>track()</script>",
    )
    for text in ["fraiche", "vanilla", "café crème", "baker's", "r&d", "under kg over"]:
        assert found(text) == ["Tart"], text
    for markup in ["teal", "lead", "zebra", "strong", "nbsp", "amp", "draft", "track", "illacafe"]:
        assert found(markup) == [], markup


def test_search_follows_an_edited_description(admin_client):
    product = listed(title="Tart")
    update_product(product_id=product.pk, description="Pêche")
    assert found("peche") == ["Tart"]
    submit(admin_client, f"/admin/catalog/product/{product.pk}/change/", description="Mûre")
    assert (found("peche"), found("mure")) == ([], ["Tart"])


def test_search_follows_an_imported_description(tmp_path):
    file = tmp_path / "products.csv"
    for fruit in ["Pêche", "Mûre"]:
        file.write_text(f"Handle,Title,Body (HTML),Variant Price\ntart,Tart,<p>{fruit}</p>,5\n")
        call_command("import_products", str(file))
        assert found(fruit.upper()) == ["Tart"]
    assert found("peche") == []


def test_search_can_use_its_index():
    assert "product_search" in plan_by_conditions(matching(Product.objects.all(), "Crème brûlée"))


def test_products_stored_earlier_are_found_after_migrating():
    with migrated_back_to(("catalog", "0001_initial")) as apps:
        brand = apps.get_model("catalog", "Brand").objects.create(name="Hermès")
        product = apps.get_model("catalog", "Product").objects.create(
            handle="tart", title="Crème", description="<p>Brûlée</p>", brand=brand
        )
        apps.get_model("catalog", "Variant").objects.create(product=product, price=1, sku="TA-1")
    assert found("creme brulee hermes ta-1") == ["Crème"]
