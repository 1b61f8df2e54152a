"""The races that every limit which is counted from orders must survive."""

import threading
from functools import partial

from orders import events
from orders.placing import batch
from orders.services import reconcile_payments
from shop.testing.factories import make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import expire, fresh, pay, place
from tests.support.racing import lock_waiters, wait_until


def let_two_count_unlocked(monkeypatch, limit):
    """Without the advisory locks of `limit`, both orders are counted before either is written."""
    both_counted, insert = threading.Barrier(2), batch.insert_orders
    monkeypatch.setattr(limit, "lock_kind", None)
    monkeypatch.setattr(
        batch, "insert_orders", lambda orders: (both_counted.wait(20), insert(orders))
    )


def late_money_against_an_order(monkeypatch, variant, first, second):
    """The statuses, if money for `first`'s lapsed order lands while `second`'s is written."""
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
    return fresh(late).status, new.status
