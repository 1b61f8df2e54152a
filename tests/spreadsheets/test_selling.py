"""What a file says about selling is honoured or warned of, in a first import and a later one."""

import pytest

from catalog.models import Product, Variant
from shop.testing.factories import make_variant
from tests.spreadsheets.samples import run, send

SHOPIFY = "Handle,Title,Price,{}\ncap,Cap,5,{}\n"
WOOCOMMERCE = "SKU,Name,Regular price,Published,{}\nCAP,Cap,5,1,{}\n"


@pytest.mark.parametrize("later", [False, True], ids=["first", "later"])
@pytest.mark.parametrize(
    ("file", "column", "usual", "unusual", "cause"),
    [
        (SHOPIFY, "Gift Card", "false", "true", "gift card"),
        (SHOPIFY, "Status", "active", "unlisted", "draft"),
        (WOOCOMMERCE, "Tax class", "", "reduced-rate", "has no rate"),
        (WOOCOMMERCE, "Type", "simple", '"simple, downloadable"', "download"),
        (WOOCOMMERCE, "Visibility in catalog", "visible", "search", "lists and in search"),
        (WOOCOMMERCE, "Visibility in catalog", "visible", "hidden", "draft"),
    ],
    ids=lambda value: value[:16],
)
def test_what_the_shop_cannot_do_is_warned_of(file, column, usual, unusual, cause, later):
    if later:
        assert send(file.format(column, usual)).warnings == []
    [warning] = send(file.format(column, unusual)).warnings
    assert warning.startswith(f"Row 2, {column}: ")
    assert cause in warning


@pytest.mark.parametrize("column", ["Visibility in catalog", "Visibility in catalogue"])
def test_a_hidden_product_is_not_published(column):
    for visibility, status in [("hidden", "draft"), ("visible", "published"), ("Hidden", "draft")]:
        send(WOOCOMMERCE.format(column, visibility))
        assert Product.objects.get().status == status


@pytest.mark.parametrize(
    ("file", "column", "yes", "no", "field"),
    [
        (SHOPIFY, "Variant Taxable", "TRUE", "FALSE", "taxable"),
        (SHOPIFY, "Charge tax", "true", "false", "taxable"),
        (SHOPIFY, "Variant Requires Shipping", "true", "false", "requires_shipping"),
        (SHOPIFY, "Requires shipping", "yes", "no", "requires_shipping"),
        (WOOCOMMERCE, "Tax status", "taxable", "none", "taxable"),
        (WOOCOMMERCE, "Tax status", "taxable", "shipping", "taxable"),
        (WOOCOMMERCE, "Type", "simple", '"simple, virtual"', "requires_shipping"),
    ],
    ids=lambda value: value[:16],
)
def test_tax_and_shipping_are_imported_and_a_blank_keeps_them(file, column, yes, no, field):
    for cell, stored in [(no, False), ("", False), (yes, True), ("", True), (no, False)]:
        assert send(file.format(column, cell)).warnings == []
        assert getattr(Variant.objects.get(), field) is stored


def test_a_variation_is_taxed_as_its_parent_and_is_virtual_by_itself():
    header = "Type,SKU,Name,Parent,Regular price,Tax status,Attribute 1 name,Attribute 1 value(s)"
    send(
        f'{header}\nvariable,LP,Album,,,none,Format,"Vinyl, File"\n'
        "variation,LP-V,Vinyl,LP,30,,Format,Vinyl\n"
        '"variation, virtual",LP-F,File,LP,9,,Format,File\n'
    )
    flags = Variant.objects.values_list("taxable", "requires_shipping")
    assert list(flags.all()) == [(False, True), (False, False)]
    send(f'{header}\nvariable,LP,Album,,,taxable,Format,"Vinyl, File"\n')
    assert list(flags.all()) == [(True, True), (True, False)]


def test_a_row_with_no_title_or_price_still_has_its_say():
    header = "Handle,Title,Option1 Name,Option1 Value,Price,Charge tax"
    [warning] = send(f"{header}\ntee,Tee,Size,S,5,\ntee,,,M,5,\ntee,,,,,false\n").warnings
    assert warning.startswith("Row 4: It names no variant")
    assert send("Handle,Title,Published,Variant Taxable\ntee,,false,false\n").warnings == []
    assert list(Variant.objects.values_list("taxable", flat=True)) == [False, False]
    assert Product.objects.get().status == "draft"


def test_weight_and_both_flags_come_back_from_an_export():
    make_variant(weight_grams=280, taxable=False)
    make_variant(requires_shipping=False)
    exported = run("export_products")
    Variant.objects.update(weight_grams=1, taxable=True, requires_shipping=True)
    send(exported)
    stored = Variant.objects.values_list("weight_grams", "taxable", "requires_shipping")
    assert list(stored) == [(280, False, True), (None, True, False)]


def test_a_row_that_may_be_a_variation_says_that_it_hides_nothing():
    send("Handle,Title,Option1 Name,Option1 Value,SKU,Price\ntee,Tee,Size,S,S,5\ntee,,,M,M,5\n")
    [warning] = send("SKU,Regular price,Visibility in catalog\nS,5,hidden\n").warnings
    assert "status stays" in warning
    assert Product.objects.get().status == "published"


def test_goods_published_at_no_price_are_warned_of():
    assert send("Handle,Title,Price,Published\ncap,Cap,0.00,false\n").warnings == []
    for file in ("Handle,Published\ncap,true\n", "Name,Regular price\nHat,0\n"):
        [warning] = send(file).warnings
        assert "is published at 0.00" in warning
