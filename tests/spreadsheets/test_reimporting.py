"""A later file finds what an earlier one made, and no quantity is dropped in silence."""

import pytest

from catalog.models import Product, Variant
from catalog.stock import adjust_stock
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import audit, pay, place
from tests.spreadsheets.samples import HEADER, SHOES, as_csv, records, refusal, run, send, variant


def coat(colour="Grey", sku="C-1", quantity=10, handle="coat"):
    return f"{handle},Coat,Acme,Colour,{colour},{sku},shopify,{quantity},90.00\n"


def shelves():
    return [(v.label, v.available) for v in Variant.objects.order_by("pk")]


def export_with(quantity, without=()):
    [row] = records(run("export_products"))
    row["Variant Inventory Qty"] = quantity
    return as_csv([{name: cell for name, cell in row.items() if name not in without}])


def test_a_variant_with_a_new_option_value_is_found_by_its_sku():
    send(HEADER + coat("Grey"))
    assert send(HEADER + coat("Charcoal")).warnings == []
    assert shelves() == [("Charcoal", 10)]


def test_a_variant_is_found_by_its_barcode_when_all_else_changed():
    file = "Handle,Title,Option1 Name,Option1 Value,SKU,Barcode,Price,Inventory quantity\n"
    send(file + "coat,Coat,Colour,Grey,C-1,4006381333931,90,10\n")
    send(file + "coat,Coat,Colour,Charcoal,C-2,4006381333931,90,10\n")
    assert shelves() == [("Charcoal", 10)]


def test_a_woocommerce_product_is_found_by_its_barcode():
    file = "Type,Name,SKU,Barcode,Regular price,Stock\n"
    send(file + "simple,Coat,C-1,4006381333931,90,10\n")
    send(file + "simple,Parka,P-1,4006381333931,90,10\n")
    assert (Variant.objects.get().sku, Product.objects.get().title) == ("P-1", "Parka")


def test_a_sku_that_variants_share_identifies_none_of_them():
    send(HEADER + coat("Grey") + coat("Blue"))
    [warning] = send(HEADER + coat("Grey") + coat("Red")).warnings
    assert shelves() == [("Grey", 10), ("Blue", 10), ("Red", 10)]
    assert warning.startswith("Row 3: Coat (Red) is added as new, beside Coat (Blue)")


def test_a_new_variant_beside_one_that_the_file_leaves_out_is_warned_of():
    send(HEADER + coat("Grey", sku=""))
    [warning] = send(HEADER + coat("Charcoal", sku=""), dry_run=True).warnings
    assert "Coat (Charcoal) is added as new, beside Coat (Grey)" in warning
    assert send(HEADER + coat("Grey", sku="") + coat("Charcoal", sku="")).warnings == []


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        (HEADER, coat(), coat(handle="parka").replace("Coat", "Parka")),
        (HEADER, coat(sku=""), coat(sku="", handle="coat-2", quantity=3)),
        ("Name,SKU,Regular price\n", "Coat,C-1,90", "Coat,C-2,95"),
        ("ID,Name,Regular price,Stock\n", "7,Coat,90,10", "7,Parka,90,10"),
        ("Name,Regular price,Images\n", "Coat,90,/coat.jpg", "Parka,95,/coat.jpg"),
    ],
    ids=["sku", "title", "name", "price and quantity", "image"],
)
def test_a_new_product_much_like_an_old_one_is_warned_of(header, first, second):
    send(header + first)
    [warning] = send(header + second, dry_run=True).warnings
    assert "is added as new, beside Coat" in warning


def test_a_new_product_like_no_other_needs_no_warning():
    send(SHOES)
    assert send(HEADER + coat()).warnings == []


def test_a_quantity_typed_into_an_export_is_applied_each_time_and_only_once():
    send(HEADER + coat(quantity=25))
    for _ in range(2):
        pay(place((variant("C-1"), 9)))
        edited = export_with(25)
        pay(place(variant("C-1")))
        assert send(edited).warnings == []
        assert variant("C-1").available == 25
    pay(place((variant("C-1"), 9)))
    assert "stays at 16" in send(edited).warnings[0]
    assert (variant("C-1").available, audit()) == (16, [])


def test_an_export_without_the_total_applies_a_typed_quantity_too():
    send(HEADER + coat(quantity=25))
    pay(place((variant("C-1"), 10)))
    edited = export_with(25, without=["Variant Total At Export"])
    send(edited)
    pay(place(variant("C-1")))
    send(edited)
    assert variant("C-1").available == 24


def test_a_quantity_that_is_not_applied_is_warned_of():
    send(HEADER + coat(quantity=0))
    exported = run("export_products")
    assert send(HEADER + coat(quantity=0)).warnings == []
    adjust_stock(variant_id=variant("C-1").pk, delta=20, reason="In", actor="a", request_id="1")
    for file in (HEADER + coat(quantity=0), exported):
        [warning] = send(file).warnings
        assert "Coat (Grey) stays at 20" in warning
    assert variant("C-1").available == 20


@pytest.mark.parametrize(
    "columns",
    [
        "Location,Available,On hand",
        "Location,Available (not editable),On hand (current)",
        "HS Code,COO,Main Street",
    ],
)
def test_shopifys_inventory_export_is_refused_by_name(columns):
    file = f"Handle,Title,Option1 Name,Option1 Value,SKU,{columns}\ncoat,Coat,Colour,Grey,C-1,,7,7"
    assert "Shopify's inventory export" in refusal(file)
    assert not Product.objects.exists()


def test_the_inventory_export_applies_once_its_quantity_is_mapped():
    send(HEADER + coat())
    file = "Handle,Title,Option1 Value,SKU,Location,Available\ncoat,Coat,Grey,C-1,Shop,7\n"
    send(file, columns={"Variant Inventory Qty": "Available"})
    assert shelves() == [("Grey", 7)]


def test_a_count_sheet_is_no_product_file():
    send(SHOES)
    assert "This is a count sheet" in refusal(run("export_stock"))


@pytest.mark.parametrize(
    "file",
    ["Title,SKU,Price,Stock\nCap,C,5,3", "Name,Regular price,Qty\nCap,5,3", "Title,Depot\nCap,3"],
)
def test_a_column_that_may_hold_quantities_is_not_passed_over_in_silence(file):
    column = file.splitlines()[0].rpartition(",")[2]
    assert f'"{column}"' in send(file).warnings[0]


@pytest.mark.parametrize("header", ["SKU,Stock", "sku,quantity", "Variant SKU,Inventory quantity"])
def test_skus_and_quantities_alone_update_stock(header):
    send(SHOES)
    pay(place((variant("0042"), 2)))
    [warning] = send(f"{header}\n0042,7\n42,\nCAP,3\n").warnings
    assert warning.endswith("It is blank, so the stock stays as it is.")
    assert [variant(sku).available for sku in ("0042", "42", "CAP")] == [7, 1200, 3]
    assert (variant("0042").price, variant("0042").label, audit()) == (17990, "41", [])


def test_a_stock_list_keeps_shared_stock_shared_and_names_the_columns_it_ignores():
    first = make_variant(sku="A")
    make_variant(sku="B", stock=first.stock)
    [warning] = send("SKU,Stock,Price\nB,4,1.00\n").warnings
    assert '"Price"' in warning
    assert (variant("A").available, variant("B").stock_id) == (4, first.stock_id)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("NONE,1", 'No variant has the SKU "NONE"'),
        (",1", 'No variant has the SKU ""'),
        ("TWIN,1", 'Several variants have the SKU "TWIN"'),
        ("A,2", 'Row 2 has "A" too'),
        ("8.80123E+12,1", '"8.80123E+12" was damaged'),
    ],
)
def test_a_stock_list_with_a_doubtful_sku_is_refused(row, cause):
    product = make_product()
    for sku in ("A", "TWIN", "TWIN"):
        make_variant(product=product, sku=sku)
    assert f"Row 3, SKU: {cause}" in refusal(f"SKU,Stock\nA,1\n{row}\n")
    assert variant("A").available == 10
