import threading
from functools import partial

import pytest

from orders import events
from orders.services import early_access, placing, reconcile_payments, settling
from tests.support.early_access import invite, open_to_all, upcoming_variant
from tests.support.factories import counters, make_variant
from tests.support.racing import in_background, lock_waiters, race, tally, wait_until
from tests.support.shopping import audit, expire, fresh, pay, place


def order_at_once(variant, customers):
    return tally(race(partial(place, variant, customer=each) for each in customers))


@pytest.mark.usefixtures("either_way")
def test_150_invited_get_the_100_under_the_cap_and_200_are_left_for_the_opening():
    variant = upcoming_variant(stock=300)
    invited = invite(variant, 150, units=100)
    assert order_at_once(variant, invited) == {"ok": 100, "not_on_sale": 50}
    open_to_all(variant)
    place((variant, 200))
    assert (counters(variant), audit()) == ((300, 300, 0, 0), [])


@pytest.mark.usefixtures("alone")
def test_control_without_the_lock_the_cap_is_passed(monkeypatch):
    both_counted, insert = threading.Barrier(2), placing._insert
    monkeypatch.setattr(early_access, "lock_keys", lambda kind, keys: None)
    monkeypatch.setattr(placing, "_insert", lambda orders: (both_counted.wait(20), insert(orders)))
    variant = upcoming_variant()
    assert order_at_once(variant, invite(variant, 2, units=1)) == {"ok": 2}


@pytest.mark.parametrize(("guarded", "status"), [(True, "expired"), (False, "paid")])
def test_late_money_waits_for_the_order_that_fills_the_cap(monkeypatch, guarded, status):
    if not guarded:
        monkeypatch.setattr(settling, "lock_early_caps", lambda order: None)
    variant = upcoming_variant()
    first, second = invite(variant, 2, units=1)
    late = pay(place(variant, customer=first), "lost")
    expire(late)
    reconciling, record_placed = [], events.record_placed

    def reconcile_meanwhile(orders):
        record_placed(orders)
        reconciling.append(in_background(reconcile_payments))
        wait_until(lambda: reconciling[0].done() or lock_waiters())

    monkeypatch.setattr(events, "record_placed", reconcile_meanwhile)
    other_size = make_variant(product=variant.product)
    new = in_background(partial(place, other_size, customer=second)).result()
    reconciling[0].result()
    assert (fresh(late).status, new.status) == (status, "pending")
