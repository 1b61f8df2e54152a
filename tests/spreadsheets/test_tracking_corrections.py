"""A corrected number never ships a parcel that did not leave."""

from functools import partial

import pytest

from shop.testing.factories import make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, pay, place
from spreadsheets.orders import import_tracking
from tests.spreadsheets.samples import refusal
from tests.spreadsheets.test_parcels import filled, outcome, parcels, picked, upload
from tests.support.order_changes import ship_some


@pytest.fixture
def order(db):
    yield pay(place((make_variant(sku="SHOE"), 2), (make_variant(sku="SOCK"), 2)))
    assert audit() == []


@pytest.fixture
def rows(order):
    """One shoe and one sock, of two each."""
    return [row | {"quantity": 1} for row in picked()]


def is_doubted(file):
    return "or be another one" in refusal(file, import_tracking)


def test_the_same_row_corrects_and_the_reprints_row_ships_the_rest(rows):
    upload(filled(rows[:1], "A"))
    assert outcome(filled(rows[:1], "B")) == {"corrected": 1}
    assert parcels() == ["B: 1 SHOE"]
    rest = picked("--reprint")[:1]
    assert outcome(filled(rest, "C")) == {"shipped": 1}
    assert outcome(filled(rest, "D")) == {"corrected": 1}
    assert parcels() == ["B: 1 SHOE", "D: 1 SHOE"]


def test_a_correction_sent_twice_at_once_is_made_once(rows):
    upload(filled(rows, "A", "A"))
    reports = race([partial(upload, filled(rows, "B", "B"))] * 2)
    assert sum(report.counts["corrected"] for report in reports) == 1
    assert parcels() == ["B: 1 SHOE, 1 SOCK"]


def test_one_of_a_parcels_rows_is_enough_to_correct_it(rows):
    upload(filled(rows, "A", "A"))
    upload(filled(rows[1:], "B"))
    assert parcels() == ["B: 1 SHOE, 1 SOCK"]


def test_a_row_added_beside_the_one_that_has_gone_is_another_parcel(rows):
    upload(filled(rows[:1], "A"))
    upload(filled(rows[:1] * 2, "A", "B"))
    assert parcels() == ["A: 1 SHOE", "B: 1 SHOE"]


def test_a_correction_goes_to_the_parcel_with_its_quantity():
    pay(place((make_variant(sku="SHOE"), 3)))
    [row] = picked()
    split = [row | {"quantity": 1}, row | {"quantity": 2}]
    upload(filled(split, "A", "B"))
    upload(filled(split[1:], "C"))
    assert parcels() == ["A: 1 SHOE", "C: 2 SHOE"]


def test_of_two_like_parcels_the_file_must_show_which_is_meant(rows):
    upload(filled(rows[:1] * 2, "A", "B"))
    assert "several parcels" in refusal(filled(rows[:1], "C"), import_tracking)
    upload(filled(rows[:1] * 2, "A", "C"))
    upload(filled(rows[:1] * 2, "D", "E"))
    assert parcels() == ["D: 1 SHOE", "E: 1 SHOE"]


@pytest.mark.parametrize("numbers", ["BA", "BB", "CC"])
def test_numbers_that_are_swapped_or_merged_ship_nothing(rows, numbers):
    upload(filled(rows, "A", "B"))
    assert is_doubted(filled(rows, *numbers))


@pytest.mark.parametrize("kept", [["order"], ["order", "order_line", "quantity"]])
def test_a_file_of_ones_own_must_say_which_it_means(rows, kept):
    upload(filled(rows[:1], "A"))
    own = [{column: rows[0][column] for column in kept}]
    assert is_doubted(filled(own, "B"))
    assert outcome(filled(own, "B", earlier_parcels=0)) == {"corrected": 1}
    assert outcome(filled(own, "C", earlier_parcels=1)) == {"shipped": 1}
    assert [each[0] for each in parcels()] == ["B", "C"]


def test_a_row_like_a_parcel_that_was_shipped_by_hand_is_not_guessed_at(order, rows):
    ship_some(order)
    assert is_doubted(filled(rows[:1], "B"))
    assert outcome(filled(picked("--reprint")[:1], "B")) == {"shipped": 1}


def test_a_column_that_the_pick_list_did_not_have_is_named(order):
    [warning] = upload(filled(picked(), "A", "A", Spediteur="DHL")).warnings
    assert warning.startswith('These columns are not read: "Spediteur". ')


def test_a_quantity_that_does_not_decide_what_ships_is_named(order):
    report = upload(f"order,sku,quantity,tracking_number\n{order.pk},SHOE,1,A\n", dry_run=True)
    assert ["quantity is not read" in each for each in report.warnings] == [True]
