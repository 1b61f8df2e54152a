from datetime import UTC, datetime

import pytest
import time_machine

from catalog.models import Product, Variant
from orders.order_items import read_listings
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import pay, place
from tests.spreadsheets.samples import refusal, send, variant

TEES = r"""ID,Type,SKU,Name,Published,Description,In stock?,Stock,Sale price,Regular price,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
1,variation,T-S,Tee - S,1,,1,,,20,id:2,Colour,"Red\, dark",Size,S
2,variable,,Tee,1,One\nTwo \\n,1,9,,,,Size,"S, M, L",Colour,"Red\, dark"
3,variation,T-M,Tee - M,1,,1,parent,15,20,id:2,Size,M
4,variation,T-L,Tee - L,1,,1,4,,20,id:2,Size,L
5,"simple, virtual",GONE,Tee,'-1,,0,,,5
6,external,OUT,Elsewhere,1,,1,,,5
7,variation,LOST,Lost - S,1,,1,,,5,nobody,Size,S
8,simple,FREE,No price,1,,1
"""  # noqa: E501


def test_variations_find_their_parent_wherever_it_stands():
    send(TEES)
    tee = variant("T-S").product
    assert [each.label for each in tee.variants.all()] == ["S / Red, dark", "M", "L"]
    assert tee.description == "<p>One<br>Two \\n</p>"
    assert (variant("T-M").price, variant("T-M").compare_at_price) == (1500, 2000)


def test_stock_on_the_parent_is_shared_and_not_put_back():
    send(TEES)
    pay(place((variant("T-S"), 2), variant("T-M")))
    assert send(TEES).changes == []
    assert [variant(sku).stock.available for sku in ("T-S", "T-M", "T-L", "GONE")] == [6, 6, 4, 0]


def test_a_variation_can_leave_the_shared_stock():
    send(TEES)
    send(TEES.replace("1,parent,15", "1,2,15"))
    assert [variant(sku).stock.available for sku in ("T-S", "T-M")] == [9, 2]


def test_rows_that_cannot_be_sold_are_each_accounted_for():
    report = send(TEES)
    assert [w.partition(":")[0] for w in report.warnings if "Skipped" in w] == [
        "Row 7, Type",
        "Row 8, Parent",
        "Row 9, Regular price",
    ]
    assert dict(Product.objects.values_list("handle", "status")) == {
        "tee": "published",
        "tee-5": "draft",
        "no-price": "draft",
    }


def test_products_are_known_again_by_sku_and_not_confused_by_name():
    send(TEES)
    send(TEES.replace(",Tee,1,", ",Shirt,1,"))
    assert (Product.objects.count(), variant("T-S").product.title) == (3, "Shirt")
    send("SKU,Name,Regular price\nT-L,Tee - L,25\nT-S,Tee - S,26\nOTHER,Tee,1\n")
    assert (str(variant("T-L")), variant("T-L").price) == ("Shirt (L)", 2500)
    assert variant("OTHER").product.handle == "tee-other"
    assert "damaged by a spreadsheet" in refusal("SKU,Regular price\n8.80123E+12,1\n")
    assert "Row 3, SKU: Row 2 has" in refusal("SKU,Regular price\nT-L,1\nT-L,2\n")


@pytest.mark.parametrize(("day", "price"), [(9, 2000), (10, 1500), (20, 1500), (21, 2000)])
@pytest.mark.parametrize("days_before", [0, 8])
def test_a_sale_price_counts_only_between_its_dates(day, price, days_before):
    with time_machine.travel(datetime(2027, 6, day - days_before, 12, tzinfo=UTC)):
        send(
            "Name,Regular price,Sale price,Date sale price starts,Date sale price ends\n"
            "Tee,20,15,2027-06-10 0:00:00,2027-06-20\n"
        )
    with time_machine.travel(datetime(2027, 6, day, 13, tzinfo=UTC)):
        [listing] = read_listings([Variant.objects.get(price=2000).pk]).values()
    assert listing.price == price


def test_translated_headers_are_named_and_can_be_mapped():
    french = "ID;Type;UGS;Nom;Tarif régulier;Poids (kg)\n1;simple;T;Tee;19,90;0,250\n"
    message = refusal(french)
    assert "Missing for a WooCommerce product file: Name, SKU, Parent" in message
    assert '"Tarif régulier"' in message
    mapping = {"Name": "Nom", "SKU": "UGS", "Regular price": "Tarif régulier"}
    send(french, columns={**mapping, "Weight (kg)": "Poids (kg)"})
    assert (variant("T").price, variant("T").weight_grams) == (1990, 250)


def test_attributes_take_their_parents_spelling_or_are_warned_of():
    report = send(TEES.replace("Size,M", "SIZE,M").replace("Size,L", "Sise,L"))
    assert variant("T-M").options == {"Size": "M"}
    assert 'Row 5: Its parent in row 3 has no attribute "Sise".' in report.warnings


def test_names_are_stored_as_text_and_not_as_html():
    send(
        "ID,Type,Name,Categories,Tags,Brands,Regular price,Parent,"
        "Attribute 1 name,Attribute 1 value(s)\n"
        "1,variable,Salt &amp; Pepper&notes,Pots &amp; Pans,Chef&#8217;s,A &amp; B,,,"
        "Cut &amp; Fit\n"
        "2,variation,,,,,5,id:1,Cut &amp; Fit,S &amp; M\n"
    )
    product = Product.objects.get()
    assert (product.title, product.category) == ("Salt & Pepper&notes", "Pots & Pans")
    assert (product.tags, product.brand.name) == ("Chef\u2019s", "A & B")
    assert Variant.objects.get().options == {"Cut & Fit": "S & M"}


def test_a_product_stored_with_entities_is_corrected_and_not_doubled():
    old = make_product(handle="salt-amp-pepper", title="Salt &amp; Pepper", option_names=["Size"])
    make_variant(product=old, sku="", options={"Size": "S &amp; M"})
    send(
        "ID,Type,Name,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)\n"
        "1,variable,Salt &amp; Pepper,,,Size\n2,variation,,5,id:1,Size,S &amp; M\n"
    )
    assert str(Variant.objects.get()) == "Salt & Pepper (S & M)"


def test_a_price_with_too_many_decimals_is_rounded_with_a_warning():
    report = send("Name,SKU,Regular price,Sale price\nA,A,8.2645,\nB,B,9.5000,8.2650\n")
    assert [variant(sku).price for sku in "AB"] == [826, 827]
    assert report.warnings == [
        'Row 2, Regular price: "8.2645" is rounded to 8.26.',
        'Row 3, Sale price: "8.2650" is rounded to 8.27.',
    ]


@pytest.mark.parametrize(
    ("cell", "html"),
    [
        ("One line", "One line"),
        (r"One\n\nTwo\nThree", "<p>One</p>\n<p>Two<br>Three</p>"),
        ("One\r\\n\r\\nTwo\r\\nThree", "<p>One</p>\n<p>Two<br>Three</p>"),
        ("<b>One</b>\n\nTwo<br>\nThree", "<p><b>One</b></p>\n<p>Two<br>\nThree</p>"),
        (r"<ul>\n <li>A</li>\n</ul>\n\nB", "<ul>\n <li>A</li>\n</ul>\n<p>B</p>"),
    ],
)
def test_paragraphs_stay_apart(cell, html):
    send(f'Name,Regular price,Description\nTee,5,"{cell}"\n')
    assert Product.objects.get().safe_description == html


def test_a_parents_stock_that_no_variation_draws_on_is_warned_of():
    report = send(TEES.replace("1,,1,,,20", "1,,1,1,,20").replace("parent,15", "2,15"))
    assert any(warning.startswith("Row 3, Stock: ") for warning in report.warnings)


@pytest.mark.parametrize("sale", [",", "15,2020-01-01"])
def test_a_sale_that_cannot_end_for_want_of_a_regular_price_is_named(sale):
    send("Name,SKU,Regular price,Sale price\nTee,T,20,15\n")
    [warning] = send(f"SKU,Sale price,Date sale price ends\nT,{sale}\n").warnings
    assert ("no Regular price column" in warning, variant("T").price) == (True, 1500)


@pytest.mark.parametrize(
    ("column", "parent", "variation"),
    [
        ("Short description", "Soft", ""),
        ("Categories", '"Tops, Sale"', ""),
        ("Brands", '"Acme, Zenith"', ""),
        ("Description", "Long", "Runs small"),
    ],
)
def test_what_a_known_column_holds_and_the_shop_cannot_keep_is_named(column, parent, variation):
    other = "Tags" if column == "Description" else "Description"
    [warning] = send(
        f"Type,SKU,Name,Parent,Regular price,{other},{column}\n"
        f"variable,T,Tee,,,Long,{parent}\nvariation,T-S,,T,5,,{variation}\n"
    ).warnings
    assert column in warning
