"""Several parcels, the address that they go to, and the time to send them back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import WrongState
from core.models import Event
from orders import services
from orders.errors import LimitReached, PriceChanged
from orders.models import Shipment
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import fresh, pay, place, ship
from tests.support.addresses import BERLIN, NEW_YORK, OREGON
from tests.support.held_offers import charge_for_delivery
from tests.support.order_changes import (
    approve,
    ask_return,
    line_counters,
    pack,
    redirect,
    refunds,
    ship_some,
    sizes,
)


def test_an_order_is_packing_until_its_last_parcel():
    order, shipped = pay(place((make_variant(), 3))), Event.objects.filter(topic="order.shipped")
    first, _ = ship_some(order, tracking_number="A")
    assert (fresh(order).status, shipped.count()) == ("packing", 0)
    ship(order, "B")
    assert (fresh(order).status, shipped.count()) == ("shipped", 1)
    services.correct_tracking(
        order_id=order.pk, shipment_id=first.pk, actor="staff", tracking_number="C"
    )
    parcels = order.shipments.values_list("tracking_number", "lines__quantity")
    assert (list(parcels), fresh(order).tracking_number) == ([("C", 1), ("B", 2)], "B")


def test_tickets_that_are_due_go_with_the_last_parcel():
    later = make_product(ships_on=timezone.localdate() + timedelta(days=9))
    ticket, download = (make_variant(requires_shipping=False, product=p) for p in (None, later))
    order = pay(place((make_variant(), 2), ticket, download))
    ship_some(order)
    assert line_counters(order) == [(1, 0, 0), (0, 0, 0), (0, 0, 0)]
    ship_some(order)
    assert line_counters(order) == [(2, 0, 0), (1, 0, 0), (0, 0, 0)]


def test_some_tickets_can_be_delivered_alone():
    order = pay(place((make_variant(requires_shipping=False), 3)))
    ship_some(order)
    assert (fresh(order).status, line_counters(order)) == ("packing", [(1, 0, 0)])


def test_the_buyer_may_change_the_address_until_packing_and_staff_until_shipping():
    order = pay(place(make_variant(), address=OREGON))
    assert redirect(order, NEW_YORK).address == NEW_YORK
    pack(order)
    with pytest.raises(WrongState):
        redirect(order, OREGON)
    assert redirect(order, OREGON, by_staff=True).address == OREGON
    ship(order)
    with pytest.raises(WrongState):
        redirect(order, NEW_YORK, by_staff=True)


def test_an_address_that_costs_more_is_refused_unless_staff_keep_the_total():
    post, _courier = charge_for_delivery()
    order = pay(place(make_variant(), address=OREGON, shipping_method=post.pk))
    for by_staff in (False, True):
        with pytest.raises(PriceChanged):
            redirect(order, BERLIN, by_staff=by_staff)
    redirect(order, BERLIN, by_staff=True, keep_total=True)
    assert (fresh(order).address, fresh(order).total, fresh(order).tax) == (BERLIN, 1500, 0)


def test_a_paid_order_cannot_move_in_with_someone_who_has_one():
    [large] = sizes(5, limit_per_customer=1, limit_by=["address"])
    place(large, address=NEW_YORK)
    order = pay(place(large, address=OREGON))
    with pytest.raises(LimitReached):
        redirect(order, NEW_YORK)
    assert fresh(order).address == OREGON


def age(parcel, days):
    Shipment.objects.filter(pk=parcel.pk).update(created_at=timezone.now() - timedelta(days=days))


def test_each_parcel_has_its_own_return_window_which_does_not_bind_staff(settings):
    order = pay(place((make_variant(), 2)))
    age(ship_some(order)[0], 31)
    age(ship_some(order)[0], 29)
    assert services.returnable_units(fresh(order)) == {order.items[0].pk: 2}
    settings.SHOP_RETURN_DAYS = 30
    with pytest.raises(WrongState, match="has run out"):
        ask_return(order, 2)
    assert ask_return(order, 2, by_staff=True)[0].amount == 2000


def test_the_return_window_lets_each_recent_unit_back_once(settings):
    settings.SHOP_RETURN_DAYS = 30
    order = pay(place((make_variant(), 3)))
    age(ship_some(order, 2)[0], 31)
    ship_some(order)
    ask_return(order)
    with pytest.raises(WrongState, match="has run out"):
        ask_return(order)


def test_a_return_that_was_asked_for_in_time_can_be_repeated_and_approved_later(settings):
    settings.SHOP_RETURN_DAYS = 30
    order = pay(place(make_variant()))
    parcel, _ = ship_some(order)
    return_, _ = ask_return(order, key="k")
    age(parcel, 31)
    assert ask_return(order, key="k") == (return_, False)
    approve(return_)
    assert refunds(order) == [1000]
