"""Buyers who wait for a batch, and batches that meet each other."""

import threading
import time
from functools import partial

import pytest
from django.db import transaction

from core.batching import Batcher
from orders.models import Order
from orders.placing import batch as placing
from orders.placing import submit
from orders.placing.batch import place_orders
from shop.testing.factories import counters, make_customers, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, place
from tests.support.batching import request_for
from tests.support.database import other_connection
from tests.support.racing import wait_for_lock_waiters, wait_until

LOCK = "SELECT 1 FROM inventory_stock WHERE id = %s FOR NO KEY UPDATE"


class Gate:
    """Holds the first batch before its transaction, so that others gather behind it."""

    def __init__(self, monkeypatch):
        self.reached, self.opened, self.sizes = threading.Event(), threading.Event(), []
        self._prepare_orders = placing.prepare_orders
        monkeypatch.setattr(placing, "prepare_orders", self._pass)

    def _pass(self, requests):
        self.sizes.append(len(requests))
        self.reached.set()
        assert self.opened.wait(30)
        return self._prepare_orders(requests)

    def gather(self, calls):
        """Futures of calls that will share the next batch."""
        self.first = in_background(partial(place, make_variant()))
        assert self.reached.wait(30)
        futures = [in_background(call) for call in calls]
        wait_until(lambda: len(submit._everyone._waiting) == len(futures))
        return futures


@pytest.fixture
def gate(monkeypatch):
    gate = Gate(monkeypatch)
    yield gate
    gate.opened.set()


def test_whoever_finds_nobody_writing_takes_everyone_who_is_waiting(gate):
    variant = make_variant(stock=30)
    customers = make_customers(30)
    futures = gate.gather([partial(place, variant, customer=each) for each in customers])
    gate.opened.set()
    assert [each.result().customer for each in futures] == customers
    assert gate.sizes == [1, 30]


def test_a_stuck_row_delays_only_its_own_buyers(strategy, gate, settings):
    settings.SHOP_LOCK_WAIT_SECONDS = 60
    x, y = make_variant(), make_variant()
    with other_connection() as other:
        other.execute(LOCK, [x.stock_id])
        futures = gate.gather([partial(place, each) for each in [x, y] * 3])
        gate.opened.set()
        assert tally(each.result(20) for each in futures[1::2]) == {"ok": 3}
        assert place(y).status == "pending"
        assert not any(each.done() for each in futures[::2])
    assert tally(each.result() for each in futures[::2]) == {"ok": 3}
    assert audit() == []


def test_the_buyers_of_a_row_that_stays_stuck_hear_busy(gate, settings):
    settings.SHOP_LOCK_WAIT_SECONDS = 1
    x, y = make_variant(), make_variant()
    with other_connection() as other:
        other.execute(LOCK, [x.stock_id])
        futures = gate.gather([partial(place, each) for each in [x, y] * 3])
        gate.opened.set()
        assert [tally([each.result()]) for each in futures] == [{"busy": 1}, {"ok": 1}] * 3


def test_a_stuck_customer_delays_nobody_else(gate, settings, customer):
    settings.SHOP_LOCK_WAIT_SECONDS = 60
    variant = make_variant()
    with other_connection() as other:
        other.execute("SELECT 1 FROM accounts_user WHERE id = %s FOR UPDATE", [customer.pk])
        calls = [partial(place, variant, customer=customer), *[partial(place, variant)] * 3]
        stuck, *others = gate.gather(calls)
        gate.opened.set()
        assert tally(each.result(20) for each in others) == {"ok": 3}
    assert stuck.result().status == "pending"


def test_a_batch_that_finds_less_under_the_lock_goes_again_with_those_who_fit(strategy):
    variant = make_variant(stock=10)
    requests = [request_for(variant, units) for units in (3, 3, 2, 2)]
    with other_connection() as other:
        other.execute("UPDATE inventory_stock SET total = 5")
        batch = in_background(partial(place_orders, requests))
        wait_for_lock_waiters()
    codes = [getattr(answer, "code", "ok") for answer in batch.result()]
    assert codes == ["ok", "out_of_stock", "ok", "out_of_stock"]
    assert counters(variant) == (5, 5, 0, 0)


def test_one_key_in_the_batches_of_two_processes_makes_one_order(customer):
    variant = make_variant(stock=1)
    batches = [[request_for(variant, customer=customer) for _ in range(3)] for _ in range(2)]
    with other_connection() as other:
        other.execute(LOCK, [variant.stock_id])
        futures = [in_background(partial(place_orders, batch)) for batch in batches]
        wait_for_lock_waiters(2)
    answers = [answer for each in futures for answer in each.result()]
    assert {answer.order for answer in answers} == {Order.objects.get()}
    assert sum(answer.created for answer in answers) == 1


def test_a_buyer_who_gives_up_is_withdrawn_and_one_being_written_is_answered(settings):
    settings.SHOP_POOL_WAIT_SECONDS = 0.3
    served, may_finish = [], threading.Semaphore(0)

    def serve(requests):
        served.append(requests)
        may_finish.acquire(timeout=30)
        return requests

    batcher = Batcher(serve)
    first = in_background(partial(batcher.submit, "first"))
    wait_until(lambda: served)
    assert in_background(partial(batcher.submit, "withdrawn")).result().code == "unavailable"

    settings.SHOP_POOL_WAIT_SECONDS = 2
    taken = [in_background(partial(batcher.submit, "taken")) for _ in range(2)]
    wait_until(lambda: len(batcher._waiting) == 2)
    may_finish.release()
    wait_until(lambda: len(served) == 2)
    # This one began to wait later, so by its refusal the others' patience has run out too.
    assert in_background(partial(batcher.submit, "withdrawn")).result().code == "unavailable"
    may_finish.release()
    assert [each.result() for each in [first, *taken]] == ["first", "taken", "taken"]
    assert served == [["first"], ["taken", "taken"]]


def test_a_batch_whose_leader_crashes_leaves_nobody_waiting(gate, monkeypatch):
    variant = make_variant()
    futures = gate.gather([partial(place, variant)] * 3)
    with monkeypatch.context() as patched:
        patched.setattr(submit, "place_orders", lambda *_, **__: 1 / 0)
        gate.opened.set()
        outcomes = [each.exception() or each.result() for each in futures]
    assert sorted(type(each).__name__ for each in outcomes) == [
        *["Unavailable"] * 2,
        "ZeroDivisionError",
    ]
    assert place(variant).status == "pending"


def test_buyers_past_the_longest_queue_are_refused_without_waiting(gate, settings):
    settings.SHOP_POOL_QUEUE = 3
    variant = make_variant()
    futures = gate.gather([partial(place, variant)] * 3)
    assert in_background(partial(place, variant)).result().code == "unavailable"
    gate.opened.set()
    assert tally(each.result() for each in futures) == {"ok": 3}


def test_orders_inside_callers_transactions_sell_exactly_under_contention(strategy):
    def place_in_own_transaction(customer):
        with transaction.atomic():
            return place(variant, customer=customer)

    variant = make_variant(stock=10)
    buyers = [partial(place_in_own_transaction, each) for each in make_customers(30)]
    assert tally(race(buyers, at_once=15)) == {"ok": 10, "out_of_stock": 20}
    assert audit() == []


def slow_rule(draft):
    if draft.total == 1:
        slow_rule.entered.set()
        assert slow_rule.may_end.wait(30)


def test_a_slow_rule_holds_up_only_its_own_buyer(settings):
    settings.SHOP_ORDER_RULES = [f"{__name__}.slow_rule"]
    slow_rule.entered, slow_rule.may_end = threading.Event(), threading.Event()
    slow = in_background(partial(place, make_variant(price=1)))
    assert slow_rule.entered.wait(30)
    try:
        assert place(make_variant()).status == "pending"
    finally:
        slow_rule.may_end.set()
    assert slow.result().status == "pending"


def test_time_in_a_line_that_moves_is_not_taken_from_the_wait_for_a_lock(gate, settings):
    def has_waited_alone():
        waited = "SELECT 1 FROM pg_locks WHERE waitstart < now() - interval '0.6 s'"
        with other_connection() as observer:
            return observer.execute(waited).fetchone()

    variant = make_variant()
    with other_connection() as other:
        other.execute(LOCK, [variant.stock_id])
        [buyer] = gate.gather([partial(place, variant)])
        time.sleep(settings.SHOP_LOCK_WAIT_SECONDS)
        gate.opened.set()
        wait_until(lambda: buyer.done() or has_waited_alone())
    assert tally([buyer.result()]) == {"ok": 1}
