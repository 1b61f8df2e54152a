"""The tracking import with carriers, several parcels, pre-orders and lists that are out of date."""

from functools import partial

import pytest

from core.models import Event
from orders.models import Order, Shipment
from shop.testing.factories import make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, fresh, pay, place, ship
from spreadsheets.orders import import_tracking
from tests.spreadsheets.samples import as_csv, records, refusal, run, send
from tests.support.addresses import OREGON
from tests.support.order_changes import (
    cancel_some,
    line_counters,
    pre_order,
    redirect,
    release_pre_orders,
    sizes,
    swap,
)

upload = partial(send, importer=import_tracking)


@pytest.fixture
def order(db):
    yield pay(place((make_variant(sku="SHOE"), 3), make_variant(sku="SOCK")))
    assert audit() == []


def filled(rows, *numbers, **cells):
    return as_csv([r | {"tracking_number": n} | cells for r, n in zip(rows, numbers, strict=True)])


def picked(*options):
    return records(run("pick_list", *options))


def parcels():
    """Such as "A: 3 SHOE, 1 SOCK"."""
    return [
        f"{each.tracking_number}: "
        + ", ".join(f"{part.quantity} {part.line.sku}" for part in each.lines.all())
        for each in Shipment.objects.all()
    ]


def outcome(file, **options):
    return {name: count for name, count in upload(file, **options).counts.items() if count}


def test_each_number_is_a_parcel_however_often_the_file_is_sent(order):
    shoes, socks = picked()
    rows = [shoes | {"quantity": 2}, shoes | {"quantity": 1}, socks]
    file = filled(rows, "A", "B", "B", carrier="DHL")
    assert (outcome(file, dry_run=True), parcels()) == ({"shipped": 2}, [])
    reports = race([partial(upload, file)] * 3)
    assert sum(report.counts["shipped"] for report in reports) == 2
    assert not any(report.failures for report in reports)
    events = Event.objects.count()
    assert (outcome(file), Event.objects.count()) == ({"unchanged": 2}, events)
    assert (parcels(), fresh(order).status) == (["A: 2 SHOE", "B: 1 SHOE, 1 SOCK"], "shipped")
    assert {each.carrier for each in order.shipments.all()} == {"DHL"}


def test_one_parcels_number_is_corrected(order):
    rows = picked()
    upload(filled(rows, "A", "B"))
    assert outcome(filled(rows, "C", "B")) == {"corrected": 1, "unchanged": 1}
    assert parcels() == ["C: 3 SHOE", "B: 1 SOCK"]


def test_a_parcel_that_has_gone_cannot_be_split(order):
    rows = picked()
    upload(filled(rows, "A", ""))
    assert "0 of" in refusal(filled(rows, "A", "B"), import_tracking)
    assert parcels() == ["A: 3 SHOE, 1 SOCK"]


def test_a_row_that_is_deleted_or_set_to_nothing_stays(order):
    shoes, socks = picked()
    [warning] = upload(filled([shoes | {"quantity": 2}, socks | {"quantity": 0}], "A", "")).warnings
    assert "Still to ship: 1" in warning
    upload(filled(picked("--reprint")[:1], "B"))
    assert (parcels(), fresh(order).status) == (["A: 2 SHOE", "B: 1 SHOE"], "packing")


def test_a_blank_row_among_several_parcels_stays(order):
    shoes, socks = picked()
    report = upload(filled([shoes | {"quantity": 1}, shoes | {"quantity": 2}, socks], "A", "B", ""))
    assert "Row 4, tracking_number: It is blank" in report.warnings[-1]
    assert line_counters(order) == [(3, 0, 0), (0, 0, 0)]


def test_a_file_of_ones_own_splits_an_order_by_sku():
    shoe = make_variant(sku="SHOE")
    order = pay(place(shoe, (shoe, 2), make_variant(sku="SOCK")))
    file = f"Order,SKU,Tracking\n{order.pk},SHOE,A\n{order.pk},SOCK,B\n"
    assert "no line with this SKU" in refusal(file.replace("SOCK", "HAT"), import_tracking)
    assert (outcome(file), outcome(file)) == ({"shipped": 2}, {"unchanged": 2})
    assert fresh(order).status == "shipped"


def test_a_released_pick_list_ships_the_whole_order_from_one_row(order):
    assert outcome(f"order,sku,quantity,tracking_number\n{order.pk},SHOE,1,A\n") == {"shipped": 1}
    assert (parcels(), fresh(order).status) == (["A: 3 SHOE, 1 SOCK"], "shipped")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"quantity": 2}, "quantity: 1 of"),
        ({"quantity": "one"}, "quantity: "),
        ({"order_line": 10**9}, "no such line"),
        ({"carrier": "UPS"}, "another carrier"),
        ({"carrier": "x" * 51}, "the limit is 50"),
        ({"carrier": "a\nb"}, "line break"),
    ],
)
def test_a_bad_row_is_named_and_nothing_ships(order, cells, cause):
    shoes, socks = picked()
    file = filled([shoes | {"carrier": "DHL"}, socks | {"carrier": "dhl"} | cells], "A", "A")
    message = refusal(file, import_tracking)
    assert ("Row 3, " in message, cause in message, parcels()) == (True, True, [])


def test_a_forgotten_carrier_is_added_once(order):
    by_hand = ship(pay(place(make_variant())), "B")
    upload(f"order,tracking_number\n{order.pk},A\n")
    file = f"order,tracking_number,Courier\n{order.pk},A,DHL\n{by_hand.pk},B,DHL\n"
    assert outcome(file) == {"corrected": 2}
    assert outcome(file) == {"unchanged": 2}


@pytest.mark.parametrize("is_plain", [True, False])
def test_a_pre_order_ships_only_after_it_was_on_a_list(is_plain):
    order = pay(place(make_variant(sku="SHOE"), pre_order()))

    def file(rows, number):
        return filled([{"order": order.pk}] if is_plain else rows, number)

    first = picked()
    release_pre_orders()
    assert "Still to ship: 1" in upload(file(first, "A")).warnings[0]
    assert outcome(file(first, "A2")) == {"corrected": 1}
    second = picked()
    assert [outcome(file(first, n)) for n in ("A2", "A")] == [{"unchanged": 1}, {"corrected": 1}]
    assert outcome(file(second, "B")) == {"shipped": 1}
    assert (parcels(), fresh(order).status) == (["A: 1 SHOE", "B: 1 VINYL"], "shipped")


def test_a_pre_order_cannot_be_shipped_early():
    order = pay(place(pre_order()))
    assert "is due" in refusal(f"order,tracking_number\n{order.pk},A\n", import_tracking)
    file = f"order,order_line,tracking_number\n{order.pk},{order.items[0].pk},A\n"
    assert "is a pre-order" in refusal(file, import_tracking)


@pytest.mark.parametrize(
    ("change", "cause"), [(swap, "was swapped for"), (lambda order, _: cancel_some(order), "1 of")]
)
def test_a_row_that_is_out_of_date_is_refused_and_the_reprints_is_taken(change, cause):
    large, larger = sizes(5, 5)
    order = pay(place((large, 2)))
    rows = picked()
    change(order, larger)
    assert cause in refusal(filled(rows, "A"), import_tracking)
    assert outcome(filled(picked("--reprint"), "A")) == {"shipped": 1}


def test_a_parcel_whose_order_was_moved_or_flagged_is_recorded_with_a_warning(order):
    rows = picked()
    redirect(order, OREGON, by_staff=True)
    Order.objects.update(flag="disputed")
    [warning] = upload(filled(rows, "A", "A")).warnings
    assert "It is flagged: Disputed. It was changed after picking" in warning
    assert fresh(order).status == "shipped"
