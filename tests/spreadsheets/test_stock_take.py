import json
from functools import partial

import pytest

from inventory.models import LedgerEntry
from shop.testing.factories import counters, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, pay, place, ship
from spreadsheets.catalog import import_stock
from tests.spreadsheets.samples import as_csv, as_xlsx, cells, records, refusal, run, send


@pytest.fixture
def shoe():
    return make_variant(stock=10, sku="0042")


def on_shelf(variant):
    total, _, _, shipped = counters(variant)
    return total - shipped


def counted(*numbers):
    rows = records(run("export_stock"))
    return as_csv([{**row, "counted": n} for row, n in zip(rows, numbers, strict=True)])


def test_the_sheet_shows_each_shelf_once(shoe):
    make_variant(stock=shoe.stock)
    make_variant(stock=None)
    ship(pay(place((shoe, 2))))
    pay(place(shoe))
    assert [row[:5] for row in cells(run("export_stock"))] == [
        ["variant", "sku", "title", "expected", "counted"],
        [str(shoe.pk), "'0042", f"{shoe} and all that share its stock", "8", ""],
    ]


def test_sales_made_while_counting_are_kept(shoe):
    other = make_variant()
    sheet = counted(9, "")
    ship(pay(place((shoe, 3))))
    assert send(sheet, import_stock, dry_run=True, when_counted="before").counts["units"] == -1
    assert counters(shoe) == (10, 0, 3, 3)
    send(sheet, import_stock, when_counted="before")
    assert (counters(shoe), counters(other), audit()) == ((9, 0, 3, 3), (10, 0, 0, 0), [])


def test_a_sheet_applies_once_however_it_is_sent_again(shoe):
    other = make_variant()
    sheet = counted(9, "")
    finished = as_csv([{**row, "counted": 9} for row in records(sheet)])
    assert tally(race([partial(send, sheet, import_stock)] * 4)) == {"ok": 4}
    for again in (as_xlsx(Count=cells(sheet)), finished):
        assert "applied before" in send(again, import_stock).warnings[0]
    assert (counters(shoe)[0], counters(other)[0]) == (9, 9)


def test_a_corrected_sheet_replaces_the_earlier_count(shoe):
    sheet = counted(4)
    send(sheet, import_stock)
    send(sheet.replace(",10,4", ",10,10"), import_stock)
    assert (counters(shoe)[0], audit()) == (10, [])


def test_a_new_sheet_with_the_same_figures_is_a_new_count(shoe):
    first = counted(9)
    send(first, import_stock)
    send(counted(10), import_stock)
    send(first, import_stock)
    assert counters(shoe)[0] == 10
    send(counted(9), import_stock)
    entries = LedgerEntry.objects.filter(reason="Stock-take").order_by("pk")
    assert [entry.quantity for entry in entries] == [-1, 1, -1]


def test_a_count_below_what_is_held_is_refused_whole(shoe):
    other = make_variant()
    place((other, 3))
    assert "Row 3, counted: 9 of" in refusal(counted(5, 1), import_stock)
    assert counters(shoe)[0] == 10


def test_a_sheet_without_ids_finds_variants_by_sku(shoe):
    make_variant(sku="42")
    send("sku,expected,counted\n0042,10,7\n", import_stock)
    assert counters(shoe)[0] == 7


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",8.80123E+12,10,9", 'sku: "8.80123E+12" was damaged'),
        (",TWIN,10,9", "sku: 2 variants have"),
        ("999999999,,10,9", 'variant: "999999999" is no variant'),
        (",,10,9", 'sku: "" is no variant'),
        (",0042,,9", "expected: It is blank"),
        (",0042,10,-1", 'counted: "-1" is not a whole number'),
        (",0042,10,8", "counted: Row 2 has other figures"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_applied(shoe, row, cause):
    make_variant(sku="TWIN"), make_variant(sku="TWIN")
    sheet = f"variant,sku,expected,counted\n{shoe.pk},,10,9\n{row}\n"
    assert f"Row 3, {cause}" in refusal(sheet, import_stock)
    assert counters(shoe)[0] == 10


@pytest.mark.parametrize(("when", "shelf"), [("before", 46), ("after", 50)])
def test_the_merchant_says_whether_the_count_came_before_a_shipment(tmp_path, when, shelf):
    coat, still = make_variant(stock=54), make_variant()
    (sheet := tmp_path / "count.csv").write_text(counted(50, 9))
    ship(pay(place((coat, 4))))
    warnings = json.loads(run("import_stock", sheet, "--json", "--when-counted", when))["warnings"]
    assert (on_shelf(coat), on_shelf(still), warnings, audit()) == (shelf, 9, [], [])


def test_a_count_made_after_a_shipment_applies_once_and_can_be_corrected(shoe):
    other = make_variant()
    sheet = counted(7, 10)
    ship(pay(place((shoe, 2))))
    send(sheet, import_stock, when_counted="after")
    ship(pay(place(shoe, other)))
    for when in ("after", "before", ""):
        assert "applied before" in send(sheet, import_stock, when_counted=when).warnings[0]
    assert (on_shelf(shoe), on_shelf(other)) == (6, 9)
    send(sheet.replace(",10,7", ",10,8"), import_stock, when_counted="after")
    assert on_shelf(shoe) == 7
