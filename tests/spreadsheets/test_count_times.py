"""A counted figure is true at one moment, and a row is applied once."""

import json
from datetime import UTC, datetime
from functools import partial

import pytest
import time_machine
from django.core.management import CommandError

from catalog.stock import adjust_stock
from shop.testing.factories import make_variant
from shop.testing.shopping import audit, pay, place, ship
from spreadsheets.catalog import import_stock
from tests.backoffice.test_files import form_on, press, upload
from tests.spreadsheets.samples import as_csv, records, refusal, run, send
from tests.spreadsheets.test_stock_take import counted, on_shelf

count = partial(send, importer=import_stock)
MORNING = {"counted_from": "2027-06-01 10:00", "counted_until": "2027-06-01 10:30"}


@pytest.fixture
def at(settings):
    settings.TIME_ZONE = "UTC"
    with time_machine.travel(datetime(2027, 6, 1, 8, tzinfo=UTC)) as clock:
        yield lambda hour, minute=0: clock.move_to(datetime(2027, 6, 1, hour, minute, tzinfo=UTC))


def send_out(variant, units):
    ship(pay(place((variant, units))))


def deliver(variant, units):
    adjust_stock(variant_id=variant.pk, delta=units, reason="In", actor="a", request_id=str(units))


def without_time(sheet):
    return as_csv([dict(list(row.items())[:5]) for row in records(sheet)])


@pytest.fixture
def busy_morning(at):
    """The coat ships both before and after its count. The hat stands still, and one is lost."""
    coat, hat = make_variant(stock=35), make_variant(stock=10)
    sheet = counted(33, 9)
    at(9)
    send_out(coat, 2)
    at(11)
    send_out(coat, 3)
    at(12)
    return coat, hat, sheet


@pytest.mark.parametrize("saved", [str, without_time])
@pytest.mark.parametrize(("found", "left"), [(33, 30), (31, 28)])
def test_a_shelf_that_stood_still_holds_its_count_and_what_moved_since(
    busy_morning, saved, found, left
):
    coat, hat, sheet = busy_morning
    assert count(saved(sheet).replace(",35,33", f",35,{found}"), **MORNING).warnings == []
    assert (on_shelf(coat), on_shelf(hat), audit()) == (left, 9, [])


@pytest.mark.parametrize("saved", [str, without_time])
@pytest.mark.parametrize(
    "times", [{}, {"counted_from": "2027-06-01 10:00"}, {"counted_until": "2027-06-01 10:30"}]
)
def test_a_shelf_that_moved_during_the_counting_is_left_alone_and_listed(
    busy_morning, saved, times
):
    coat, hat, sheet = busy_morning
    report = count(saved(sheet), **times)
    assert (on_shelf(coat), on_shelf(hat)) == (30, 9)
    assert (report.variants_to_count_again, report.counts["to_count_again"]) == ([coat.pk], 1)
    assert report.warnings[1].startswith(f"Row 2: {coat} is left alone")


def test_a_row_that_was_left_alone_can_be_sent_again_with_its_times(busy_morning):
    coat, hat, sheet = busy_morning
    sheet = sheet.replace(",35,33", ",35,32")
    count(sheet)
    count(sheet, **MORNING)
    assert (on_shelf(coat), on_shelf(hat)) == (29, 9)


def test_a_shelf_that_moved_and_came_back_is_left_alone_too():
    coat = make_variant(stock=11)
    sheet = counted(13)
    deliver(coat, 2)
    send_out(coat, 2)
    count(sheet)
    assert on_shelf(coat) == 11


def test_units_that_are_sold_and_not_shipped_have_not_moved():
    coat = make_variant(stock=11)
    sheet = counted(10)
    pay(place((coat, 4)))
    assert (count(sheet).warnings, on_shelf(coat)) == ([], 10)


@pytest.mark.parametrize("first", [str, without_time])
@pytest.mark.parametrize("second", [str, without_time])
def test_a_row_that_changed_nothing_is_not_applied_again(first, second):
    coat = make_variant(stock=11)
    sheet = counted(11)
    count(first(sheet))
    send_out(coat, 4)
    count(second(sheet), when_counted="after")
    assert (on_shelf(coat), audit()) == (7, [])


@pytest.mark.parametrize("first", [str, without_time])
@pytest.mark.parametrize("second", [str, without_time])
def test_a_new_export_does_not_let_an_old_sheet_apply_again(first, second):
    coat = make_variant(stock=11)
    sheet = counted(11)
    count(first(sheet))
    run("export_stock")
    send_out(coat, 4)
    count(second(sheet), when_counted="after")
    assert on_shelf(coat) == 7


def test_a_new_figure_on_an_applied_row_is_no_correction_once_the_shelf_has_moved(at):
    coat = make_variant(stock=11)
    sheet = counted(11)
    count(sheet)
    at(9)
    deliver(coat, 5)
    at(12)
    recounted = sheet.replace(",11,11", ",11,15")
    count(recounted)
    assert on_shelf(coat) == 16
    count(recounted, **MORNING)
    assert on_shelf(coat) == 15


@pytest.mark.parametrize(
    ("move", "found", "left"), [(deliver, 15, 15), (deliver, 14, 15), (send_out, 7, 7)]
)
def test_a_later_count_written_over_an_applied_one_does_not_repeat_the_move(move, found, left):
    coat = make_variant(stock=11)
    sheet = counted(11)
    count(sheet)
    move(coat, 4)
    report = count(sheet.replace(",11,11", f",11,{found}"), when_counted="after")
    assert (on_shelf(coat), report.variants_to_count_again) == (left, [coat.pk])


@pytest.mark.parametrize("again", [{}, {"when_counted": "after"}])
@pytest.mark.parametrize(("move", "left"), [(deliver, 15), (send_out, 7)])
def test_nor_does_it_repeat_a_move_between_the_first_count_and_its_upload(at, move, left, again):
    coat = make_variant(stock=11)
    sheet = counted(11)
    at(11)
    move(coat, 4)
    at(12)
    count(sheet, **MORNING)
    at(13)
    count(sheet.replace(",11,11", f",11,{left}"), **again)
    assert on_shelf(coat) == left


def test_a_figure_is_corrected_with_the_times_that_it_was_sent_with(busy_morning):
    coat, _hat, sheet = busy_morning
    count(sheet.replace(",35,33", ",35,23"), **MORNING)
    count(sheet.replace(",35,33", ",35,32"), **MORNING)
    assert on_shelf(coat) == 29


def test_a_sheet_without_its_time_counts_afresh_after_a_new_export():
    coat = make_variant(stock=11)
    count(without_time(counted(9)))
    deliver(coat, 2)
    count(without_time(counted(9)))
    assert on_shelf(coat) == 9


@pytest.mark.parametrize("times", [{}, {"when_counted": "before"}, MORNING])
def test_a_loss_that_two_sheets_found_is_taken_off_once(at, times):
    coat = make_variant(stock=11)
    one, other = counted(9), counted(8)
    at(11)
    count(one)
    assert "another count" in count(other, **times).warnings[1]
    assert on_shelf(coat) == 9


def test_an_old_sheet_cannot_correct_what_a_newer_one_has_counted():
    coat = make_variant(stock=11)
    old = counted(4)
    count(old)
    count(counted(10))
    count(old.replace(",11,4", ",11,10"))
    assert on_shelf(coat) == 10


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        ({"counted_from": "10:00"}, '“Counting began”: "10:00" is not a date'),
        ({"counted_from": "2027-06-01 13:00"}, "before the upload. Times are in UTC"),
        ({**MORNING, "counted_until": "2027-06-01 09:00"}, "before it ends"),
        ({"counted_until": "2027-05-31"}, "Say when it began"),
        ({**MORNING, "when_counted": "after"}, "not both"),
    ],
)
def test_impossible_times_are_refused(busy_morning, times, cause):
    _coat, hat, sheet = busy_morning
    assert cause in refusal(sheet, import_stock, **times)
    assert on_shelf(hat) == 10


def test_the_command_takes_the_times(busy_morning, tmp_path):
    coat, _hat, sheet = busy_morning
    (file := tmp_path / "count.csv").write_text(sheet.replace(",35,33", ",35,32"))
    times = ["--counted-from", "2027-06-01T12:00+02:00", "--counted-until", "2027-06-01 10:30"]
    run("import_stock", file, *times)
    assert on_shelf(coat) == 29


def test_the_command_writes_a_short_sheet_to_count_again(busy_morning, tmp_path):
    coat, _hat, sheet = busy_morning
    file, short = tmp_path / "count.csv", tmp_path / "again.csv"
    file.write_text(sheet)
    printed = json.loads(run("import_stock", file, "--json", "--recount-sheet", short))
    [row] = records(short.read_text())
    assert (printed["variants_to_count_again"], row["expected"]) == ([coat.pk], "30")
    short.write_text(as_csv([row | {"counted": 29}]))
    with pytest.raises(CommandError, match="exists"):
        run("import_stock", file, "--recount-sheet", short)
    run("import_stock", short)
    assert on_shelf(coat) == 29


def test_the_page_takes_the_times(busy_morning, admin_client):
    coat, _hat, sheet = busy_morning
    page = upload(admin_client, sheet.replace(",35,33", ",35,32"), "stock")
    assert page.text.count('type="datetime-local"') == 2
    times = {name: time.replace(" ", "T") for name, time in MORNING.items()}
    page = press(admin_client, "check", **form_on(page), **times)
    page = press(admin_client, "confirm", **form_on(page), **times)
    assert (on_shelf(coat), 'name="recount"' in page.text) == (29, False)


def test_the_page_offers_a_short_sheet_to_count_again(busy_morning, admin_client):
    coat, hat, sheet = busy_morning
    page = press(admin_client, "confirm", **form_on(upload(admin_client, sheet, "stock")))
    assert (on_shelf(coat), on_shelf(hat), 'name="recount"' in page.text) == (30, 9, True)
    [row] = records(press(admin_client, "recount").getvalue().decode())
    assert (row["variant"], row["expected"], row["counted"]) == (str(coat.pk), "30", "")


def test_a_column_of_notes_is_named():
    make_variant()
    [row] = records(counted(10))
    [warning] = count(as_csv([row | {"Damaged": "2", "Spare": ""}])).warnings
    assert warning.startswith('These columns are not read: "Damaged". ')
