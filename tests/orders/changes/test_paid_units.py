"""A paid unit keeps its worth and is in one place, however often it is exchanged or reshipped."""

import pytest

from core.errors import Invalid, WrongState
from orders import services
from orders.models import ShippingMethod, TaxRate
from payments.gateways.base import DisputeState
from shop.testing.factories import api_client, counters, make_coupon, make_variant
from shop.testing.shopping import fresh, pay, place, post, ship
from tests.support.addresses import BERLIN
from tests.support.order_changes import (
    approve,
    ask_return,
    cancel_rest,
    cancel_some,
    refund,
    refunds,
    reship,
    send_back,
    ship_some,
    sizes,
    swap,
)
from tests.support.reversals import close_dispute, dispute


def exchanged(order, variant, units=1, **more):
    return send_back(order, units, exchange_for=variant, **more).exchange.new_order


def reshipped(order, variant, units=1):
    return reship(order, variant, units)[0]


def refunded_with_tax(order):
    return [(each.amount, each.tax) for each in fresh(order).refunds]


each_replacement = pytest.mark.parametrize("replace", [exchanged, reshipped])
each_way_back = pytest.mark.parametrize(
    "give_back",
    [lambda order: send_back(ship(order)), cancel_rest, cancel_some],
    ids=["returned", "order cancelled", "unit cancelled"],
)


@each_replacement
@each_way_back
def test_a_replacement_that_goes_back_refunds_the_paid_order_with_its_tax(replace, give_back):
    TaxRate.objects.create(country="DE", percent=19, included=True)
    large, larger = sizes(5, 5, price=4000)
    order = ship(pay(place(large, address=BERLIN)))
    new = replace(order, larger)
    give_back(new)
    assert (refunded_with_tax(order), refunds(new)) == ([(4000, 639)], [])
    assert (fresh(order).status, counters(larger)) == ("shipped", (5, 0, 0, 0))


def test_cancelling_a_replacement_twice_refunds_once():
    large, larger = sizes(5, 5)
    order = ship(pay(place((large, 2))))
    new = exchanged(order, larger)
    for _ in range(2):
        assert cancel_rest(new).status == "cancelled"
    assert refunds(order) == [1000]


def test_units_that_come_back_by_three_routes_add_up_to_the_discounted_line(customer):
    TaxRate.objects.create(country="DE", percent=19)
    large, larger = sizes(9, 9, price=1999)
    coupon = make_coupon(claimed_by=[customer], amount_off=500)
    order = ship(pay(place((large, 3), customer=customer, coupon=coupon.code, address=BERLIN)))
    far = ship(exchanged(ship(reshipped(ship(exchanged(order, larger)), larger)), large))
    waiting = reshipped(order, large)
    swap(waiting, larger)
    asked = [ask_return(each)[0] for each in (far, order)]
    cancel_rest(waiting)
    for return_ in asked:
        approve(return_)
    assert (sorted(refunds(order)), order.total) == ([2180, 2180, 2181], 6541)
    assert sum(tax for _amount, tax in refunded_with_tax(order)) == order.tax


def test_a_reship_of_two_lines_keeps_the_price_of_each():
    cheap, dear = make_variant(price=500), make_variant(price=3000)
    order = ship(pay(place(cheap, dear, dear)))
    lines = [services.Line(dear.pk, 2), services.Line(cheap.pk, 1)]
    new, _ = services.replace_units(
        order_id=order.pk, request_id="k", lines=lines, reason="Lost", actor="staff"
    )
    for index, _line in enumerate(new.items):
        cancel_some(new, line=index)
    assert refunds(order) == [3000, 3000, 500]


def test_another_size_does_not_take_the_line_of_a_size_that_is_also_reshipped():
    [large] = sizes(5, price=1000)
    larger, largest = (make_variant(product=large.product, price=price) for price in (2000, 3000))
    order = ship(pay(place(large, larger)))
    lines = [services.Line(largest.pk, 1), services.Line(large.pk, 1)]
    new, _ = services.replace_units(
        order_id=order.pk, request_id="k", lines=lines, reason="Lost", actor="staff"
    )
    cancel_some(new, line=[line.variant_id for line in new.items].index(large.pk))
    assert refunds(order) == [1000]


def test_of_a_lost_unit_and_its_replacement_only_one_can_be_returned():
    [large] = sizes(5, price=4000)
    order = ship(pay(place(large)))
    new = ship(reshipped(order, large))
    with pytest.raises(Invalid, match=r"0 of .* can be returned"):
        ask_return(order)
    send_back(new)
    assert (refunds(order), counters(large)) == ([4000], (5, 0, 1, 1))


def test_reshipping_a_unit_again_needs_its_replacement_to_be_lost():
    [large] = sizes(5)
    order = ship(pay(place(large)))
    new = reshipped(order, large)
    with pytest.raises(Invalid, match=r"0 of .* can be reshipped"):
        reship(order, large)
    with pytest.raises(WrongState, match="no shipped units"):
        reship(new, large)
    reship(ship(new), large)
    assert counters(large) == (5, 0, 3, 2)


def test_only_what_is_with_the_buyer_can_be_reshipped():
    [large] = sizes(9)
    order = pay(place((large, 4)))
    ship_some(order, 3)
    send_back(order)
    ask_return(order)
    for variant, units in [(large, 2), (make_variant(), 1)]:
        with pytest.raises(Invalid, match="can be reshipped"):
            reship(order, variant, units)
    assert reshipped(order, large).items[0].quantity == 1


def test_a_lost_unit_is_outside_the_return_window_too(settings):
    settings.SHOP_RETURN_DAYS = 30
    [large] = sizes(5)
    order = ship(pay(place((large, 2))))
    reship(order, large)
    assert list(services.returnable_units(fresh(order)).values()) == [1]


def test_a_replacements_quote_is_capped_by_the_paid_order_and_its_waiting_returns():
    large, larger = sizes(5, 5, price=4000)
    order = ship(pay(place((large, 2))))
    new = ship(exchanged(order, larger))
    refund(order, 1000)
    ask_return(order)
    body = {"lines": [{"line": new.items[0].pk, "quantity": 1}]}
    quote = post(api_client(order.customer), f"orders/{new.pk}/returns/quote/", body).json()
    assert (quote["amount"], quote["refund"]) == (4000, 3000)


@each_way_back
def test_a_won_dispute_pays_for_the_replacement_that_went_back_meanwhile(give_back):
    large, larger = sizes(5, 5, price=4000)
    order = ship(pay(place((large, 2))))
    new = exchanged(order, larger)
    dispute(order)
    services.clear_flag(order_id=order.pk, actor="staff")
    give_back(new)
    assert refunds(order) == []
    close_dispute(order, DisputeState.WON)
    assert refunds(order) == [4000]


def shirts_and_a_ticket(shirts=1):
    shirt, ticket = make_variant(price=2000), make_variant(price=3000, requires_shipping=False)
    method = ShippingMethod.objects.create(name="Post", price=500)
    return pay(place((shirt, shirts), ticket, address=BERLIN, shipping_method=method.pk))


def test_cancelling_the_only_line_that_ships_refunds_the_postage():
    order = shirts_and_a_ticket()
    cancel_some(order)
    assert refunds(order) == [2500]
    cancel_some(order, line=1)
    assert refunds(order) == [2500, 3000]


def test_the_postage_goes_back_with_the_last_shirt_and_with_its_tax():
    TaxRate.objects.create(country="DE", percent=10)
    order = shirts_and_a_ticket(2)
    ship_some(order, line=1)
    cancel_some(order)
    cancel_rest(order)
    assert sorted(refunded_with_tax(order)) == [(2200, 200), (2750, 250)]


def test_the_postage_stays_while_a_shirt_has_gone_or_is_to_go():
    order = shirts_and_a_ticket(2)
    cancel_some(order, line=1)
    ship_some(order)
    cancel_rest(order)
    assert refunds(order) == [3000, 2000]


def test_a_buyer_cannot_cancel_a_paid_ticket_but_staff_can(api, customer, staff_api):
    ticket = make_variant(requires_shipping=False)
    order = pay(place(ticket, customer=customer))
    refused = post(api, f"orders/{order.pk}/cancel/")
    assert (refused.status_code, refused.json()["code"], refunds(order)) == (409, "wrong_state", [])
    assert post(staff_api, f"staff/orders/{order.pk}/cancel/").json()["refunded"] == 1000
    assert post(api, f"orders/{place(ticket, customer=customer).pk}/cancel/").status_code == 200


def test_nor_once_a_ticket_is_all_that_is_left():
    order = shirts_and_a_ticket()
    cancel_some(order)
    assert post(api_client(order.customer), f"orders/{order.pk}/cancel/").status_code == 409
