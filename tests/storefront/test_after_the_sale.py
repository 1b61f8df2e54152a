import pytest

from accounts.guests import create_guest
from orders import services
from orders.carriers import tracking_url
from orders.links import key_for
from orders.models import Order, TaxRate
from shop.testing.factories import make_customer
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.support.addresses import BERLIN, OREGON
from tests.support.buyers import approve, make_tees, staff_do, tab_on, units

NEXT_DOOR = {**BERLIN, "line1": "Torstraße 2"}


@pytest.fixture
def tees():
    return make_tees()


@pytest.fixture(params=["account", "guest"])
def order(request, tees):
    who = {"customer": make_customer()}
    if request.param == "guest":
        who = {"customer": create_guest(), "email": "kim@example.com"}
    return pay(place((tees[0], 3), address=BERLIN, **who))


def address_tab(order):
    tab = tab_on(order)
    assert "Change the address" in tab.text
    return tab.open(tab.url.replace(f"/{order.pk}/", f"/{order.pk}/address/"))


def test_the_address_changes_until_packing(order):
    tab, stale = address_tab(order), address_tab(order)
    assert "Held for you" not in tab.text
    tab.send("Save address", **NEXT_DOOR)
    assert "The address is saved." in tab.press("Save address", **NEXT_DOOR).text
    assert order.timeline.filter(text="Changed the address.").count() == 1

    services.pack_order(order_id=order.pk, actor="staff")
    stale.press("Save address", line1="Torstraße 3")
    assert "The address was not changed. This order is being packed" in stale.text
    assert "Change the address" not in stale.text
    assert fresh(order).address == NEXT_DOOR


def test_an_address_with_another_total_is_refused_and_kept_in_the_form(order):
    TaxRate.objects.create(country="US", percent=10)
    tab = address_tab(order).press("Save address", **OREGON)
    assert "would cost $33.00, and $30.00 was paid" in tab.text
    assert (tab.fields["line1"], fresh(order).address) == (OREGON["line1"], BERLIN)


def test_each_parcel_shows_its_contents_and_link(order):
    parcel = {"carrier": "ups", "tracking_number": "1Z 9"}
    staff_do(services.ship_units, order, lines=units(order, 1), **parcel)
    tab = tab_on(order)
    assert "Partly shipped" in tab.text
    assert "1 \xd7 Tee (M) Carrier: UPS Tracking number: 1Z 9" in tab.text
    assert "Still to come 2 \xd7 Tee (M)" in tab.text
    assert 'href="https://www.ups.com/track?tracknum=1Z9" rel="noreferrer"' in tab.answer.text

    services.ship_order(order_id=order.pk, actor="staff", carrier="<Bike>", tracking_number="7")
    tab = tab_on(order)
    assert "2 \xd7 Tee (M) Carrier: <Bike> Tracking number: 7" in tab.text
    assert (tab.text.count("Track this parcel"), "Still to come" in tab.text) == (1, False)


def test_changes_are_told_and_cancelling_announces_what_is_left(order, tees):
    staff_do(services.cancel_units, order, lines=units(order, 1), reason="For staff only")
    staff_do(services.swap_variant, order, line_id=order.items[0].pk, variant_id=tees[1].pk)
    staff_do(services.refund_order, order, amount=500, reason="For staff only")
    tab = tab_on(order)
    assert (
        "Swapped 2 \xd7 Tee from M to L, at the same price. Cancelled 1 \xd7 Tee (M)." in tab.text
    )
    assert "Refund of $10.00 Succeeded For the cancelled items." in tab.text
    assert "For staff only" not in tab.text
    tab.press("Yes, cancel and refund $15.00")
    assert "Refund of $15.00 Succeeded For the cancelled order." in tab.text
    assert (fresh(order).refunded, audit()) == (3000, [])


def test_a_replacement_is_no_offer_and_cannot_be_cancelled(order, tees):
    lines = [services.Line(tees[0].pk, 1)]
    free = staff_do(services.replace_units, ship(order), lines=lines, reason="Lost")
    text = tab_on(free).text
    assert "Confirmed Replacement There is nothing to pay." in text
    assert f"free replacement for items of order {order.pk}" in text
    assert "Cancel this order" not in text
    tab = tab_on(order)
    assert f"Your free replacement is order {free.pk}." in tab.text
    assert key_for(free) not in tab.answer.text

    services.cancel_order_as_staff(order_id=free.pk, actor="staff")
    text = tab_on(free).text
    assert (f"You paid for these items on order {order.pk}" in text, "Order again" in text) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    ("quantity", "exchange", "label"),
    [
        (1, False, "Partly returned"),
        (3, False, "Returned"),
        (1, True, "Partly exchanged"),
        (3, True, "Exchanged"),
    ],
)
def test_what_came_back_is_no_longer_on_its_way(tees, quantity, exchange, label):
    order = ship(pay(place((tees[0], 3))))
    assert "on its way" in tab_on(order).text
    exchanges = {order.items[0].pk: tees[1].pk} if exchange else None
    approve(
        staff_do(services.open_return, order, lines=units(order, quantity), exchanges=exchanges)
    )
    tab = tab_on(order)
    assert (f"Order {order.pk} {label}" in tab.text, "on its way" in tab.text) == (True, False)
    assert f"Order {order.pk} {label}" in tab.open("/orders/").text


def test_a_flagged_order_is_not_promised(order):
    Order.objects.update(flag=Order.Flag.DISPUTED)
    text = tab_on(order).text
    assert ("on hold" in text, "It is yours" in text) == (True, False)


@pytest.mark.parametrize(
    ("carrier", "number", "ending"),
    [
        ("cj logistics", "1234-5678-9012", "wblNo=123456789012"),
        ("CJ 대한통운", "1234 5678", "wblNo=12345678"),
        ("royal-mail", "A-1/&#", "/A-1%2F%26%23"),
    ],
)
def test_a_tracking_link_takes_a_carrier_and_number_as_typed(carrier, number, ending):
    assert tracking_url(carrier, number).endswith(ending)


def test_every_carrier_has_a_place_for_the_number(settings):
    for carrier in settings.SHOP_CARRIERS:
        link = tracking_url(carrier, "NUMBER")
        assert (link[:8], link[-6:]) == ("https://", "NUMBER")
