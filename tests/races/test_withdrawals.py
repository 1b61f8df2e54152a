"""A withdrawal that meets a parcel, or another one."""

from functools import partial

import pytest
from django.db import IntegrityError

from orders.changes import returns, withdrawals
from orders.models import ShippingMethod
from shop.testing.factories import make_variant
from shop.testing.racing import tally
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.races.test_order_changes import held_and_control, without_the_orders_lock
from tests.support import order_changes as changes
from tests.support.addresses import BERLIN
from tests.support.racing import queue_behind


@pytest.fixture
def order(settings):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    post = ShippingMethod.objects.create(name="Post", price=490)
    return pay(place((make_variant(price=1950), 2), address=BERLIN, shipping_method=post.pk))


def test_a_withdrawal_just_after_a_parcel_becomes_a_return(order):
    results = queue_behind(order, partial(ship, order), partial(changes.withdraw, order))
    assert (tally(results), order.returns.count()) == ({"ok": 2}, 1)
    assert (changes.line_counters(order), changes.refunds(order), audit()) == ([(2, 0, 0)], [], [])


def test_control_without_the_lock_it_cancels_what_has_just_been_shipped(order, monkeypatch):
    without_the_orders_lock(monkeypatch, withdrawals)
    with pytest.raises(IntegrityError, match="line_units_add_up"):
        queue_behind(order, partial(ship, order), partial(changes.withdraw, order))


def test_a_parcel_just_after_a_withdrawal_is_refused(order):
    results = queue_behind(order, partial(changes.withdraw, order), partial(ship, order))
    assert tally(results) == {"ok": 1, "wrong_state": 1}
    assert (changes.refunds(order), audit()) == ([4390], [])


@held_and_control
def test_two_withdrawals_at_once_open_one_return(order, monkeypatch, guarded):
    ship(order)
    if not guarded:
        without_the_orders_lock(monkeypatch, withdrawals)
    queue_behind(order, *[partial(changes.withdraw, order)] * 2)
    assert (order.returns.count(), audit() == []) == ((1, True) if guarded else (2, False))


@held_and_control
def test_of_two_halves_approved_at_once_one_gets_the_shipping(order, monkeypatch, guarded):
    ship(order)
    halves = [changes.withdraw(order, 1).returns.get() for _ in range(2)]
    if not guarded:
        monkeypatch.setattr(returns, "lock_customer_of", lambda pk: None)
        monkeypatch.setattr(returns, "lock_with_paid_order", lambda pk: fresh(order))
    queue_behind(order, *(partial(changes.approve, each) for each in halves))
    assert (sum(changes.refunds(order)), audit() == []) == (4390 if guarded else 3900, guarded)
