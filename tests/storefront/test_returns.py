from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from django.utils.dateformat import format as format_date

from orders import services
from orders.models import Return
from shop.testing.factories import make_variant
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.support.buyers import approve, make_tees, staff_do, tab_on, units
from tests.support.guests import place_as_guest


@pytest.fixture
def tees():
    return make_tees()


@pytest.fixture(params=[place, place_as_guest])
def order(request, tees):
    return ship(pay(request.param((tees[0], 3))))


def choose(order, quantity, size=None):
    pk = order.items[0].pk
    return {f"line{pk}": quantity, f"exchange{pk}": size.pk if size else ""}


def test_the_amount_is_shown_before_asking_and_the_address_after(order, settings):
    settings.SHOP_RETURN_ADDRESS = "Returns & Co\n1 Dock Road"
    tab = tab_on(order)
    assert "$10.00 back for one, $30.00 for all 3" in tab.text
    tab.press("Show the refund", **choose(order, 2), reason="Small")
    assert ("you get back $20.00" in tab.text, Return.objects.count()) == (True, 0)
    tab.send("Request return")
    tab.press("Request return")
    assert "Return of $20.00 Requested 2 \xd7 Tee (M)" in tab.text
    assert "send it to: Returns & Co 1 Dock Road Requested on" in tab.text
    assert Return.objects.get().reason == "Small"


def test_a_second_press_for_everything_is_no_error(order):
    tab = tab_on(order)
    tab.send("Request return", **choose(order, 3))
    assert "for this return already" in tab.press("Request return", **choose(order, 3)).text
    assert Return.objects.count() == 1


def test_a_used_page_does_not_pretend_to_ask_again(order):
    tab = tab_on(order)
    tab.send("Request return", **choose(order, 1))
    assert "asked for a return already" in tab.press("Request return", **choose(order, 2)).text
    tab.press("Request return")
    assert [each.amount for each in Return.objects.all()] == [1000, 2000]


def test_no_more_is_promised_than_is_left(order):
    tab = tab_on(order)
    staff_do(services.refund_order, order, amount=1500, reason="Late")
    tab.press("Request return", **choose(order, 2))
    assert "would now be less" in tab.text
    assert "you get back $15.00. Other refunds" in tab.text
    tab.press("Request return")
    assert ("Return of $15.00 Requested" in tab.text, "$0.00 back" in tab.text) == (True, True)
    approve(Return.objects.get())
    assert "Return of $15.00 Approved" in tab_on(order).text
    assert (fresh(order).refunded, audit()) == (3000, [])


def test_an_exchange_offers_sizes_in_stock_and_moves_no_money(order, tees):
    tab = tab_on(order)
    assert ("Exchange for L" in tab.text, "Exchange for XL" in tab.text) == (True, False)
    assert "Too few are left" in tab.press("Request return", **choose(order, 1, tees[2])).text
    assert "you want to exchange" in tab.press("Request return", **choose(order, 0, tees[1])).text
    tab.press("Show the refund", **{f"line{order.items[0].pk}": 1})
    assert "No money is refunded. An exchange costs nothing." in tab.text
    assert "Exchange Requested 1 \xd7 Tee (M): exchange for L" in tab.press("Request return").text
    approve(Return.objects.get())
    assert f"Your exchange is order {order.replacements.get().new_order_id}." in tab_on(order).text
    assert fresh(order).refunded == 0


def test_goods_from_a_free_order_name_the_order_that_was_paid(order, tees):
    free = order
    for _again in range(2):
        lines = [services.Line(tees[0].pk, 1)]
        free = ship(staff_do(services.replace_units, free, lines=lines, reason="Lost"))
    tab = tab_on(free)
    for text in [tab.text, tab.press("Request return", **choose(free, 1)).text]:
        assert (f"these items on order {order.pk}" in text, "$10.00" in text) == (True, True)
    approve(Return.objects.get())
    assert "Return of $10.00 Approved" in tab_on(free).text
    assert "Refund of $10.00" in tab_on(order).text
    assert "$20.00 for all 2" in tab_on(order).text


@pytest.mark.parametrize("shirts", [0, 1])
def test_a_paid_ticket_has_no_button_to_cancel_it(shirts):
    tab = tab_on(pay(place(make_variant(requires_shipping=False), *[make_variant()] * shirts)))
    assert ("Yes, cancel" in tab.text, "only the shop can cancel it" in tab.text) == (False, True)


def test_the_window_is_shown_and_then_closes(order, settings):
    assert "Ask by" not in tab_on(order).text
    settings.SHOP_RETURN_DAYS = 1
    end = timezone.localtime(order.shipments.get().created_at + timedelta(days=1))
    tab = tab_on(order)
    assert f"Ask by {format_date(end, 'j F Y, H:i')}" in tab.text
    with time_machine.travel(end + timedelta(seconds=1)):
        tab.press("Request return", **choose(order, 1))
    assert "The time to return Tee (M) has run out." in tab.text
    assert ("Send something back" in tab.text, Return.objects.count()) == (False, 0)


def test_only_shipped_units_of_a_partly_shipped_order_can_go_back(tees):
    order = pay(place((tees[0], 3)))
    staff_do(services.ship_units, order, lines=units(order, 1))
    tab = tab_on(order)
    for typed, problem in [(2, "1 of Tee (M) can be returned."), ("x", "Enter a whole number.")]:
        assert problem in tab.press("Request return", **choose(order, typed)).text
    assert "Return of $10.00" in tab.press("Request return", **choose(order, 1)).text
