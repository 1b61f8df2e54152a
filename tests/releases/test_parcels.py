"""Orders that a release shipped, cancelled and took back learn what became of their units."""

import pytest

from orders.models import Order
from shop.testing.shopping import audit, fresh, ship
from tests.releases import small_shop as shop
from tests.spreadsheets.samples import records, run
from tests.support.order_changes import cancel_rest, line_counters, ship_some

pytestmark = [pytest.mark.usefixtures("upgraded_shop"), pytest.mark.direct_connection]


def test_each_shipped_order_is_one_parcel_and_every_line_has_its_counters(upgrade):
    shipped = shop.order("shipped")
    parcel = shipped.shipments.get()
    assert (parcel.order, parcel.tracking_number, parcel.carrier) == (shipped, "TRACK-1", "")
    if upgrade.release == "0.1.0":  # It stored no parcels, so a migration dates them.
        assert parcel.created_at == shipped.timeline.get(text__startswith="Shipped.").created_at
    assert [(each.line, each.quantity) for each in parcel.lines.all()] == [
        (line, line.quantity) for line in shipped.items
    ]
    # Of its three returns, one was approved, one was rejected and one still waits.
    assert line_counters(shipped) == [(3, 0, 1), (1, 0, 0)]
    for order in Order.objects.filter(email__in=[shop.ANN, shop.BEN]).exclude(pk=shipped.pk):
        gone = [line.quantity if order.status == "cancelled" else 0 for line in order.items]
        assert line_counters(order) == [(0, units, 0) for units in gone]


def test_an_order_that_was_being_packed_is_not_picked_again_and_can_be_split():
    packing = shop.order("packing")
    assert {int(row["order"]) for row in records(run("pick_list", "--reprint"))} == {packing.pk}
    assert packing.pk not in {int(row["order"]) for row in records(run("pick_list"))}
    ship_some(packing)
    cancel_rest(packing)
    ship(shop.order("shipped"), "TRACK-2")
    parcels = [order.shipments.count() for order in [packing, shop.order("shipped")]]
    assert (fresh(packing).status, parcels, audit()) == ("shipped", [1, 1], [])
