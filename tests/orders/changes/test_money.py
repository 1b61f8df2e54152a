"""Refunds of any amount and cancelled units."""

import pytest

from core.errors import Invalid, WrongState
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import counters, make_coupon, make_variant
from shop.testing.shopping import cancel, fresh, pay, place, ship
from tests.support.addresses import BERLIN
from tests.support.order_changes import (
    ask_return,
    cancel_rest,
    cancel_some,
    line_counters,
    refund,
    refunds,
    send_back,
    ship_some,
)


def taxed_order(customer, *, included=False):
    """Three units, with a discount and a tax that do not divide by three."""
    TaxRate.objects.create(country="DE", percent=19, included=included)
    post = ShippingMethod.objects.create(name="Post", price=490)
    coupon = make_coupon(claimed_by=[customer], amount_off=500)
    terms = {"coupon": coupon.code, "address": BERLIN, "shipping_method": post.pk}
    return pay(place((make_variant(price=1999), 3), customer=customer, **terms))


@pytest.mark.parametrize("end", [cancel, cancel_rest, cancel_some])
def test_cancelling_after_goodwill_refunds_only_the_rest(end):
    order = pay(place(make_variant(price=9500)))
    refund(order, 1000)
    end(order)
    assert (refunds(order), fresh(order).status) == ([1000, 8500], "cancelled")


def test_a_return_after_a_full_refund_moves_only_the_stock():
    variant = make_variant()
    order = ship(pay(place(variant)))
    refund(order, 1000)
    send_back(order)
    assert (refunds(order), counters(variant)) == ([1000], (10, 0, 0, 0))


@pytest.mark.parametrize("cancel_two", [cancel_rest, lambda order: cancel_some(order, 2)])
def test_of_three_units_one_ships_and_two_are_cancelled(cancel_two):
    variant = make_variant()
    order = pay(place((variant, 3)))
    ship_some(order)
    cancel_two(order)
    assert (fresh(order).status, refunds(order)) == ("shipped", [2000])
    assert counters(variant) == (10, 0, 1, 1)
    with pytest.raises(Invalid, match=r"1 of .* can be returned"):
        ask_return(order, 2)
    send_back(order)
    assert (refunds(order), line_counters(order)) == ([2000, 1000], [(1, 2, 1)])


def test_cancelling_the_rest_again_changes_nothing():
    order = pay(place((make_variant(), 3)))
    ship_some(order)
    for _ in range(2):
        cancel_rest(order)
    assert refunds(order) == [2000]


@pytest.mark.parametrize("included", [False, True])
@pytest.mark.parametrize("currency", ["USD", "KRW"])
def test_unit_after_unit_gives_back_exactly_what_was_paid(customer, settings, currency, included):
    settings.SHOP_CURRENCY = currency
    order = taxed_order(customer, included=included)
    refund(order, 7)
    for _ in range(3):
        cancel_some(order)
    order = fresh(order)
    assert (order.currency, order.status, order.refunded) == (currency, "cancelled", order.total)
    assert sum(each.tax for each in order.refunds) == order.tax


def test_shipping_is_kept_once_a_parcel_has_gone(customer):
    order = taxed_order(customer)
    cancel_some(order)
    ship(order)
    send_back(order, 2)
    assert fresh(order).refunded == order.items[0].total < order.total


def test_won_are_named_without_decimals(settings):
    settings.SHOP_CURRENCY = "KRW"
    order = pay(place(make_variant(price=95000)))
    refund(order, 10000)
    with pytest.raises(Invalid, match="85,000 is left"):
        refund(order, 85001)


@pytest.mark.parametrize(
    ("amount", "reason", "field"),
    [
        *((amount, "Late", "amount") for amount in (0, -1, 1001, 10**30, 1.5, "5", True, None)),
        *((1, reason, "reason") for reason in ("", " ", "x" * 501, "a\0b", None)),
    ],
)
def test_a_bad_refund_names_its_field(amount, reason, field):
    order = pay(place(make_variant()))
    with pytest.raises(Invalid) as refusal:
        refund(order, amount, reason=reason)
    assert (list(refusal.value.extra["errors"]), refunds(order)) == ([field], [])


def test_only_money_that_was_paid_can_be_refunded():
    with pytest.raises(WrongState):
        refund(place(make_variant()), 1)
    for order in (place(make_variant(price=0)), cancel(pay(place(make_variant())))):
        with pytest.raises(Invalid, match=r"0\.00 is left"):
            refund(order, 1)
