"""A paid order and its replacements share one payment and one flag, and so one lock."""

import threading
from functools import partial

import pytest

from orders.changes import replacements, return_requests
from orders.locks import lock_order
from orders.models import Order
from shop.testing.factories import make_coupon
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.support import order_changes as changes
from tests.support.addresses import BERLIN
from tests.support.racing import queue_behind
from tests.support.reversals import dispute

held_and_control = pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])


@pytest.fixture
def large():
    return changes.sizes(20)[0]


@held_and_control
def test_a_unit_is_reshipped_or_returned_but_not_both(monkeypatch, large, guarded):
    order = ship(pay(place(large)))
    if not guarded:
        monkeypatch.setattr(
            replacements, "lock_with_paid_order", lambda pk: Order.objects.get(pk=pk)
        )
    results = queue_behind(
        order, partial(changes.ask_return, order), partial(changes.reship, order, large)
    )
    assert (tally(results)["ok"], audit() == []) == ((1, True) if guarded else (2, False))


@held_and_control
def test_an_odd_cent_goes_back_once_from_two_replacements(monkeypatch, customer, large, guarded):
    code = make_coupon(claimed_by=[customer], amount_off=1).code
    order = ship(pay(place((large, 2), customer=customer, coupon=code)))
    both = [ship(changes.reship(order, large)[0]) for _ in range(2)]
    if not guarded:
        monkeypatch.setattr(return_requests, "lock_with_paid_order", lock_order)
        # Both have their price before either is stored.
        priced, store = threading.Barrier(2), return_requests.save_return
        monkeypatch.setattr(return_requests, "save_return", lambda *a: (priced.wait(30), store(*a)))
    calls = [partial(changes.ask_return, each) for each in both]
    results = queue_behind(order, *calls) if guarded else race(calls)
    assert sum(return_.amount for return_, _made in results) == (1999 if guarded else 2000)


def test_a_replacement_that_is_made_as_a_dispute_opens_is_flagged(large):
    for step in (1, -1):
        order = ship(pay(place(large)))
        queue_behind(
            order, *[partial(changes.reship, order, large), partial(dispute, order)][::step]
        )
        assert order.replacements.get().new_order.flag == "disputed"


def test_changes_all_along_a_chain_do_not_deadlock(large):
    order = pay(place((large, 6), address=BERLIN))
    changes.ship_some(order, 4)
    first, _ = changes.reship(order, large, 4)
    changes.ship_some(first, 2)
    second, _ = changes.reship(first, large, 2)
    calls = [partial(changes.refund, order, 1)]
    for number, each in enumerate([order, first, second]):
        moved = BERLIN | {"line1": f"Torstraße {number + 2}"}
        calls.append(partial(changes.redirect, each, moved, by_staff=True))
        calls.append(partial(changes.cancel_some, each))
    assert (tally(race(calls)), fresh(order).refunded, audit()) == ({"ok": 7}, 3001, [])
