"""Whatever is typed into the shop's own export is applied, or else its row is named."""

import re
from datetime import UTC, date, datetime

import pytest
from django.db import transaction

from catalog.models import Product, ProductImage, Variant
from shop.testing.factories import make_product, make_variant
from shop.testing.services import empty_database
from shop.testing.shopping import audit, pay, place
from spreadsheets.tables import BadFile
from tests.spreadsheets.samples import as_csv, catalogue, records, refusal, run, send

YES_OR_NO, NUMBER = ["true", "false"], ["7"]
# What might be typed into each column, besides nothing. Any other column gets a word.
TYPED = {
    "Status": ["active", "draft", "archived"],
    **dict.fromkeys(["Published", "Paused", "Waitlist"], YES_OR_NO),
    **dict.fromkeys(["Variant Taxable", "Variant Requires Shipping"], YES_OR_NO),
    **dict.fromkeys(["Variant Position", "Image Position"], ("1", "2", "7")),
    **dict.fromkeys(["Variant Price", "Variant Compare At Price", "Variant Grams"], NUMBER),
    **dict.fromkeys(["Limit Per Customer", "Limit Per Order", "Admit Per Minute"], NUMBER),
    **dict.fromkeys(["Max Abandoned Holds", "Abandoned Wait Seconds", "Offer Seconds"], NUMBER),
    **dict.fromkeys(["Image Src", "Variant Image"], ("https://example.com/new.jpg",)),
    "Variant Inventory Qty": ["0", "7"],
    "Variant Inventory Tracker": ["shopify"],
    "Variant Inventory Policy": ["continue"],
    "Variant Shared Stock": ["pool-1", "mine"],
    "Sale Starts At": ["2031-01-05 10:00"],
    **dict.fromkeys(["Sale Ends At", "Ships On"], ("2031-03-05",)),
    "Buyers": ["account"],
    "Limit By": ["email"],
}
# These record the export, and are not the merchant's to change.
RECORDS = {"Variant Qty At Export", "Variant Total At Export", "Status At Export"}
# In these a blank cell asks for nothing new.
BLANK_KEEPS = {
    *("Status", "Published", "Option1 Name", "Variant Position", "Image Position", "Variant Key"),
    *("Variant Taxable", "Variant Requires Shipping", "Variant Inventory Policy", "Paused"),
    *("Variant Fulfillment Service", "Waitlist", "Abandoned Wait Seconds", "Offer Seconds"),
}


@pytest.fixture
def tee():
    tee = make_product(handle="tee", title="Plain Tee", status="draft", option_names=["Size"])
    for size, stock in [("S", 5), ("M", 8), ("L", None)]:
        make_variant(product=tee, options={"Size": size}, sku="", stock=stock)
    return tee


def exported():
    return records(run("export_products"))


def edited(row, cells):
    rows = exported()
    rows[row] |= cells
    return as_csv(rows)


def sizes():
    return [(each.label, each.available) for each in Variant.objects.all()]


def state():
    return catalogue(), list(Variant.objects.values_list("pk", "taxable", "requires_shipping"))


def says_nothing_new(rows, row, column, cell):
    first = next(each for each in rows if each["Handle"] == row["Handle"])
    if column == "Variant Inventory Policy" and not row["Variant Inventory Tracker"]:
        return True  # Stock that is not counted never runs out.
    is_the_products = not column.startswith(("Variant", "Image"))
    blank_keeps = not cell and (column in BLANK_KEEPS or row[column] == "Default Title")
    return cell == row[column] or blank_keeps or (is_the_products and cell == first[column] != "")


def is_applied_or_named(rows, number, column, cell, before):
    changed = [row | {column: cell} if n == number else row for n, row in enumerate(rows, 2)]
    with transaction.atomic():
        try:
            said = send(as_csv(changed)).warnings
        except BadFile as refused:
            said = refused.problems
        is_applied = state() != before
        transaction.set_rollback(True)
    return is_applied or any(re.search(rf"[Rr]ow {number}\b|{column}", each) for each in said)


def test_each_cell_of_an_export_is_applied_or_named(tee):
    opening = datetime(2031, 1, 1, tzinfo=UTC)
    cap = make_product(handle="cap", sale_starts_at=opening, ships_on=date(2031, 2, 1), tags="a")
    shared = make_variant(product=cap, sku="CAP", weight_grams=80, barcode="4006381333931")
    make_variant(product=make_product(handle="hat", status="archived"), stock=shared.stock)
    for position in range(2):  # The second has a row of its own, with no variant.
        ProductImage.objects.create(product=cap, url=f"https://example.com/{position}.jpg")
    rows, before = exported(), state()
    report = send(as_csv(rows))
    assert (report.warnings, report.changes, len(rows)) == ([], [], 6)
    dropped = [
        (number, column, cell)
        for number, row in enumerate(rows, 2)
        for column in row.keys() - RECORDS
        for cell in ["", *TYPED.get(column, ["typed"])]
        if not says_nothing_new(rows, row, column, cell)
        and not is_applied_or_named(rows, number, column, cell, before)
    ]
    assert sorted(dropped) == []


@pytest.mark.parametrize("row", [0, 2])
@pytest.mark.parametrize(
    ("was", "cells", "status"),
    [
        ("draft", {"Status": "active"}, "published"),
        ("draft", {"Published": "true"}, "published"),
        ("archived", {"Status": "active"}, "published"),
        ("published", {"Status": "draft"}, "draft"),
        ("published", {"Published": "false"}, "draft"),
        ("published", {"Status": "archived", "Published": "false"}, "archived"),
    ],
)
def test_the_status_that_was_typed_decides_on_any_row(tee, row, was, cells, status):
    Product.objects.update(status=was)
    file = edited(row, cells)
    for _ in range(2):
        assert (send(file).warnings, Product.objects.get().status) == ([], status)


def test_a_file_that_says_both_active_and_unpublished_is_told_which_counts():
    [warning] = send("Title,Price,Status,Published\nCap,5,active,false\n").warnings
    assert (warning[:17], Product.objects.get().status) == ("Row 2, Published:", "draft")


def test_a_sale_time_applies_from_any_row(tee):
    send(edited(1, {"Sale Starts At": "2031-01-05T10:00Z"}))
    opening = datetime(2031, 1, 5, 10, tzinfo=UTC)
    assert Product.objects.get().sale_starts_at == opening
    [warning] = send(edited(1, {"Sale Starts At": "2031-01-06T10:00Z"})).warnings
    assert warning.startswith("Row 3, Sale Starts At: ")
    assert Product.objects.get().sale_starts_at == opening


def test_positions_order_the_variants_however_often_they_are_sent(tee):
    rows = exported()
    file = as_csv([row | {"Variant Position": n} for row, n in zip(rows, "312", strict=True)])
    assert (send(file).warnings, send(file).changes) == ([], [])
    assert sizes() == [("M", 8), ("L", None), ("S", 5)]
    send(as_csv([rows[2] | {"Variant Position": 1}]))
    assert sizes() == [("L", None), ("M", 8), ("S", 5)]


@pytest.mark.parametrize("quantity", [0, 3])
def test_a_quantity_typed_for_uncounted_stock_starts_its_counting(tee, quantity):
    assert send(edited(2, {"Variant Inventory Qty": quantity})).warnings == []
    assert sizes()[2] == ("L", quantity)


def test_a_quantity_that_started_the_counting_is_applied_once(tee):
    Product.objects.update(status="published")
    send(file := edited(2, {"Variant Inventory Qty": 3}))
    pay(place(Variant.objects.last()))
    send(file)
    assert (sizes()[2], audit()) == (("L", 2), [])


def test_a_size_without_a_sku_is_renamed_and_not_doubled(tee):
    assert send(edited(1, {"Option1 Value": "Medium"})).warnings == []
    assert sizes() == [("S", 5), ("Medium", 8), ("L", None)]


def test_a_copied_row_adds_a_size_even_above_its_original(tee):
    small, *others = exported()
    send(as_csv([small | {"Option1 Value": "XS", "Variant Inventory Qty": 2}, small, *others]))
    assert sizes() == [("XS", 2), ("S", 5), ("M", 8), ("L", None)]


def test_a_size_cannot_take_the_name_of_another(tee):
    small = exported()[0]
    assert "has these options" in refusal(as_csv([small | {"Option1 Value": "M"}]))


def test_a_row_written_over_with_other_goods_is_named(tee):
    Variant.objects.filter(options__Size="S").update(sku="S")
    [warning] = send(edited(0, {"Option1 Value": "XL", "Variant SKU": "XL"})).warnings
    assert "This renames Plain Tee (S)" in warning


def test_another_shops_keys_fit_nothing_here(tee):
    rows, ids = exported(), list(Variant.objects.values_list("pk", flat=True))
    empty_database()
    tee = make_product(handle="tee", option_names=["Size"])
    for pk, size in zip(ids, "LSM", strict=True):
        make_variant(pk=pk, product=tee, options={"Size": size}, sku="")
    send(as_csv(rows))
    assert [Variant.objects.get(pk=pk).label for pk in ids] == list("LSM")


def test_columns_with_data_that_are_not_read_are_named():
    file = "Title,Price,Inventory quantity,Cost per item,SEO Title,\nCap,5,1,2,,note\n"
    [warning] = send(file).warnings
    assert warning.startswith('These columns are not read: "Cost per item", "column 6". ')
