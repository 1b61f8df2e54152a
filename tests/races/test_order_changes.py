"""Changes to a paid order that meet each other, or a buyer."""

import threading
from functools import partial

import pytest
from django.db import IntegrityError

from core.errors import Busy
from inventory import services as inventory
from inventory.models import Stock
from orders.changes import cancel_units, goodwill, new_address
from orders.fulfilment import parcels
from orders.models import Order
from orders.refunds import send
from payments.models import Refund
from shop.testing.factories import counters, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.support import order_changes as changes
from tests.support.addresses import NEW_YORK, OREGON
from tests.support.racing import queue_behind

held_and_control = pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])


def without_the_orders_lock(monkeypatch, *modules):
    for module in modules:
        lock = "lock_order" if hasattr(module, "lock_order") else "lock_with_paid_order"
        monkeypatch.setattr(module, lock, lambda pk, **_: Order.objects.get(pk=pk))


@held_and_control
def test_of_two_refunds_that_do_not_both_fit_one_is_refused(monkeypatch, guarded):
    order = pay(place(make_variant(price=9500)))
    if not guarded:
        without_the_orders_lock(monkeypatch, goodwill)
    results = queue_behind(order, *[partial(changes.refund, order, 6000)] * 2)
    assert tally(results) == ({"ok": 1, "invalid": 1} if guarded else {"ok": 2})
    # A third may follow, of what is left, once the gateway has refused the second.
    assert [each.amount for each in Refund.objects.all()[:2]] == [6000] * (1 if guarded else 2)


def test_goodwill_and_cancellations_at_once_give_back_no_more_than_was_paid():
    order = pay(place((make_variant(), 3)))
    calls = [partial(changes.refund, order, 700), partial(changes.cancel_some, order)] * 4
    race(calls)
    changes.cancel_rest(order)
    assert (fresh(order).refunded, send.left_to_refund(order), audit()) == (3000, 0, [])


def swap_and_order(first):
    large, larger = changes.sizes(1, 1)
    calls = {
        "swap": partial(changes.swap, pay(place(large)), larger),
        "buyer": partial(place, larger),
    }
    return large, larger, queue_behind(larger.stock, calls.pop(first), *calls.values())


@pytest.mark.parametrize("first", ["swap", "buyer"])
def test_a_swap_or_a_buyer_gets_the_last_unit(strategy, either_way, first):
    large, larger, results = swap_and_order(first)
    assert tally(results) == {"ok": 1, "out_of_stock": 1}
    swapped = tally([results[first != "swap"]]) == {"ok": 1}
    assert counters(larger) == ((1, 0, 1, 0) if swapped else (1, 1, 0, 0))
    assert (counters(large), audit()) == ((1, 0, 0 if swapped else 1, 0), [])


def test_control_without_the_stock_lock_the_swap_runs_into_the_constraint(monkeypatch):
    large, larger = changes.sizes(1, 1)
    order = pay(place(large))

    def read_and_be_overtaken(ids):
        rows = list(Stock.objects.filter(pk__in=ids))
        assert tally([in_background(partial(place, larger)).result(20)]) == {"ok": 1}
        return rows

    monkeypatch.setattr(inventory, "lock_stock", read_and_be_overtaken)
    with pytest.raises(IntegrityError, match="inventory_stock"):
        changes.swap(order, larger)


@held_and_control
def test_opposite_swaps_do_not_deadlock(monkeypatch, guarded):
    large, larger = changes.sizes(2, 2)
    up, down = pay(place(large)), pay(place(larger))
    calls = [partial(changes.swap, up, larger), partial(changes.swap, down, large)]
    if guarded:
        results = queue_behind(large.stock, *calls)
        assert (tally(results), counters(large)) == ({"ok": 2}, (2, 0, 1, 0))
    else:
        both_gave_back = threading.Barrier(2)

        def old_size_first(moves, *, waiting):
            for operation, quantities in moves.items():
                inventory.apply_delta(operation, quantities)
                if operation == "unsell":
                    both_gave_back.wait(20)

        monkeypatch.setattr(inventory, "lock_stock", lambda ids: [])
        monkeypatch.setattr(inventory, "apply_together", old_size_first)
        assert tally(race(calls)) == {"ok": 1, Busy.code: 1}
    assert audit() == []


@pytest.mark.parametrize("cancel", [changes.cancel_some, changes.cancel_rest])
@pytest.mark.parametrize("ships_first", [True, False])
def test_a_unit_is_shipped_or_cancelled(cancel, ships_first):
    variant = make_variant()
    order = pay(place(variant))
    calls = [partial(changes.ship_some, order), partial(cancel, order)]
    results = queue_behind(order, *(calls if ships_first else reversed(calls)))
    assert tally(results) == {"ok": 1, "wrong_state": 1}
    expected = ((10, 0, 1, 1), []) if ships_first else ((10, 0, 0, 0), [1000])
    assert (counters(variant), changes.refunds(order), audit()) == (*expected, [])


def test_control_without_the_orders_lock_a_unit_is_shipped_and_cancelled(monkeypatch):
    order = pay(place(make_variant()))
    without_the_orders_lock(monkeypatch, parcels, cancel_units)
    with pytest.raises(IntegrityError, match="line_units_add_up"):
        queue_behind(order, partial(changes.ship_some, order), partial(changes.cancel_some, order))


@pytest.mark.parametrize(
    "name", ["refund", "cancel_some", "ship_some", "swap", "reship", "ask_return"]
)
def test_one_key_twice_at_once_makes_one_change(name):
    large, larger = changes.sizes(5, 5)
    order = pay(place((large, 3)))
    if name in {"ask_return", "reship"}:
        ship(order)
    what = larger if name in {"swap", "reship"} else 1
    first, second = queue_behind(
        order, *[partial(getattr(changes, name), order, what, key="k")] * 2
    )
    assert (first[1], second, audit()) == (True, (first[0], False), [])


def test_control_without_the_orders_lock_the_repeat_runs_into_the_constraint(monkeypatch):
    order = pay(place(make_variant()))
    without_the_orders_lock(monkeypatch, goodwill)
    with pytest.raises(IntegrityError, match="one_goodwillrefund_per_request"):
        queue_behind(order, *[partial(changes.refund, order, 1, key="k")] * 2)


def test_an_exchange_that_is_approved_twice_at_once_holds_one_unit():
    large, larger = changes.sizes(5, 5)
    order = ship(pay(place(large)))
    return_, _ = changes.ask_return(order, exchange_for=larger)
    assert tally(queue_behind(order, *[partial(changes.approve, return_)] * 2)) == {"ok": 2}
    assert (counters(large), counters(larger), audit()) == ((5, 0, 0, 0), (5, 0, 1, 0), [])


@held_and_control
def test_a_buyer_cannot_move_an_order_that_packing_has_just_taken(monkeypatch, guarded):
    order = pay(place(make_variant(), address=OREGON))
    if not guarded:
        monkeypatch.setattr(
            new_address, "lock_with_paid_order", lambda pk, **_: Order.objects.get(pk=pk)
        )
    calls = partial(changes.pack, order), partial(changes.redirect, order, NEW_YORK)
    assert tally(queue_behind(order, *calls))["wrong_state"] == guarded
    assert (fresh(order).status, fresh(order).address) == (
        "packing",
        OREGON if guarded else NEW_YORK,
    )
