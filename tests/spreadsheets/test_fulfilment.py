from functools import partial

import pytest

from core.models import Event
from orders.models import Order
from shop.testing.factories import counters, make_variant
from shop.testing.racing import race
from shop.testing.shopping import ADDRESS, audit, cancel, fresh, pay, place
from spreadsheets.orders import import_tracking, tracking
from tests.spreadsheets.samples import as_csv, records, refusal, run, send


@pytest.fixture
def shoe():
    return make_variant(stock=50, sku="SHOE")


def listed(*options):
    return [int(row["order"]) for row in records(run("pick_list", *options))]


def test_the_pick_list_takes_each_paid_order_once(shoe):
    first, second = pay(place((shoe, 2), address=ADDRESS)), pay(place(shoe))
    unpaid = place(shoe)
    assert (listed("--dry-run"), fresh(first).status) == ([first.pk, second.pk], "paid")
    [row] = records(run("pick_list", "--limit", 1))
    assert (row["sku"], row["quantity"], row["line1"]) == ("SHOE", "2", "1 High Street")
    assert (listed(), listed(), listed("--reprint")) == ([second.pk], [], [first.pk, second.pk])
    assert (fresh(first).status, fresh(unpaid).status) == ("packing", "pending")


def test_the_pick_list_has_the_note_and_marks_an_unusable_address():
    record = make_variant(weight_grams=280)
    pay(place((record, 2), address=ADDRESS, note="=Ring\ntwice", metadata={"gift": "예"}))
    pay(place(record, address={**ADDRESS, "postal_code": "10119"}))
    columns = ["note", "metadata", "address_problems", "weight_grams"]
    assert [[row[name] for name in columns] for row in records(run("pick_list"))] == [
        ["'=Ring\ntwice", '{"gift": "예"}', "Postal code: This field is required.", "560"],
        ["", "", "", "280"],
    ]


def test_the_pick_list_leaves_out_what_needs_no_shipping(shoe):
    ticket = make_variant(requires_shipping=False)
    alone, mixed = pay(place(ticket)), pay(place(ticket, shoe))
    [row] = records(run("pick_list", "--limit", 1))
    assert (int(row["order"]), row["sku"]) == (mixed.pk, "SHOE")
    assert (fresh(alone).status, fresh(mixed).status) == ("paid", "packing")


def test_two_pick_lists_at_once_share_no_order(shoe):
    orders = [pay(place(shoe)).pk for _ in range(20)]
    one, other = race([listed, listed])
    assert sorted(one + other) == orders


def test_the_filled_pick_list_ships_its_orders(shoe):
    order, waiting = pay(place(shoe, make_variant())), pay(place(shoe))
    rows = records(run("pick_list"))
    rows[1]["tracking_number"] = "00340434"
    assert send(as_csv(rows), import_tracking, dry_run=True).counts["shipped"] == 1
    assert fresh(order).status == "packing"
    [warning] = send(as_csv(rows), import_tracking).warnings
    assert f"order {waiting.pk} is left as it is" in warning
    assert (fresh(order).status, fresh(order).tracking_number) == ("shipped", "00340434")
    assert (counters(shoe), audit()) == ((50, 0, 2, 1), [])


def test_only_a_new_number_is_announced(shoe):
    order = pay(place(shoe))
    upload = partial(send, importer=import_tracking)
    race([partial(upload, f"Order,Tracking Number\n#{order.pk},007\n")] * 4)
    assert "dropped the zeros" in upload(f"order,tracking_number\n{order.pk},7\n").warnings[0]
    assert Event.objects.filter(topic="order.shipped").count() == 1
    assert upload(f"order,tracking_number\n{order.pk},B2\n").counts["corrected"] == 1
    assert Event.objects.filter(topic="order.shipped").count() == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{unpaid},B", "is pending, so it cannot be shipped"),
        ("999999999,B", "There is no order 999999999"),
        ("{paid},B", "Row 2 gives this order another number"),
        ("{paid},9.40011E+21", "damaged by a spreadsheet"),
        ("x,B", '"x" is not a number'),
        (",B", "It is blank"),
    ],
)
def test_a_bad_row_ships_nothing(shoe, row, cause):
    ids = {"paid": pay(place(shoe)).pk, "unpaid": place(shoe).pk}
    message = refusal(f"order,tracking_number\n{{paid}},A\n{row}\n".format(**ids), import_tracking)
    assert "Row 3, " in message
    assert cause in message
    assert not Order.objects.filter(status="shipped").exists()


def test_an_order_cancelled_during_the_upload_fails_alone(shoe, monkeypatch):
    gone, kept = pay(place(shoe)), pay(place(shoe))
    check = tracking._check
    monkeypatch.setattr(tracking, "_check", lambda parcels: (check(parcels), cancel(gone))[0])
    report = send(f"order,tracking_number\n{gone.pk},A\n{kept.pk},B\n", import_tracking)
    assert report.failures == [f"Row 2, order: {gone} is cancelled, so it cannot be shipped."]
    assert (fresh(kept).status, audit()) == ("shipped", [])
