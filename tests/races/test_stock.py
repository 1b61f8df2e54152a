"""Every strategy keeps the same promises, alone and mixed."""

import random
import threading
from functools import partial

import pytest

from inventory import services as inventory
from inventory.models import Stock
from inventory.strategies import BUILT_IN, _load
from orders import services
from orders.models import Order
from orders.placing import batch
from shop.testing.factories import api_client, counters, make_customers, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, cancel, fresh, lapse, pay, place, post_order
from tests.support.database import other_connection, without_constraint
from tests.support.racing import wait_for_lock_waiters, wait_until

LOCK = "SELECT 1 FROM inventory_stock WHERE id = %s FOR NO KEY UPDATE"


def rush(variant, buyers=100):
    return tally(race(partial(place, variant, customer=each) for each in make_customers(buyers)))


def test_ten_units_go_to_ten_of_a_hundred_buyers(strategy, either_way):
    variant = make_variant(stock=10)
    assert rush(variant) == {"ok": 10, "out_of_stock": 90}
    assert counters(variant) == (10, 10, 0, 0)
    assert audit() == []


def test_a_hundred_units_go_to_a_hundred_buyers(strategy, either_way):
    variant = make_variant(stock=100)
    assert rush(variant) == {"ok": 100}
    assert counters(variant) == (100, 100, 0, 0)


@pytest.mark.parametrize("unsafe", ["NoLock", "EarlyRelease"])
def test_control_without_a_lock_to_the_commit_updates_are_lost_and_the_audit_says_so(
    settings, alone, unsafe
):
    settings.SHOP_STOCK_STRATEGY = f"benchmarks.strategies.{unsafe}"
    variant = make_variant(stock=2)
    with other_connection() as earlier_buyer:
        earlier_buyer.execute("UPDATE inventory_stock SET reserved = reserved + 2")
        late_buyer = in_background(partial(place, variant))
        wait_for_lock_waiters()
    assert late_buyer.result().status == "pending"  # A third unit of two.
    assert counters(variant) == (2, 1, 0, 0)

    crowded = make_variant(stock=100)
    assert rush(crowded) == {"ok": 100}
    assert counters(crowded)[1] < 100
    assert any("ledger adds up to 100" in difference for difference in audit())


def test_the_check_is_the_backstop_when_a_strategy_forgets_to_look(monkeypatch):
    monkeypatch.setattr("inventory.strategies.row_lock.require_available", lambda *_: None)
    variant = make_variant(stock=1)

    def reserve_two():
        with inventory.reserving_transaction([variant.stock_id]):
            inventory.reserve({variant.stock_id: 2}, cause="test", actor="test")

    with pytest.raises(Exception, match="stock_not_oversold"):
        reserve_two()
    with without_constraint(Stock, "stock_not_oversold"):
        reserve_two()
        assert counters(variant) == (1, 2, 0, 0)


def test_strategies_running_side_by_side_sell_exactly(monkeypatch, either_way):
    dice = random.Random(1)
    monkeypatch.setattr(inventory, "current_strategy", lambda: _load(dice.choice(list(BUILT_IN))))
    x, y = make_variant(stock=40), make_variant(stock=40)
    orders = [(x, y), (y, x)] * 50
    assert tally(race(partial(place, *each) for each in orders)) == {"ok": 40, "out_of_stock": 60}
    assert audit() == []


def test_opposite_orders_never_deadlock(strategy, either_way):
    x, y = make_variant(stock=50), make_variant(stock=50)
    assert tally(race(partial(place, *each) for each in [(x, y), (y, x)] * 25)) == {"ok": 50}
    assert counters(x) == counters(y) == (50, 50, 0, 0)


def test_rows_are_locked_by_key_whatever_their_order_in_the_request_or_on_disk(strategy, alone):
    x, y = make_variant(), make_variant()
    place(x)  # Rewrites x's row, which then comes after y's in the table.
    with other_connection() as other:
        other.execute(LOCK, [x.stock_id])
        order = in_background(partial(place, y, x))
        wait_for_lock_waiters()
        other.execute(LOCK + " NOWAIT", [y.stock_id])
    assert order.result().status == "pending"


def test_control_locking_in_the_order_of_the_lines_deadlocks(monkeypatch, alone, caplog):
    each_has_one = threading.Barrier(2)

    def one_by_one(stock_ids):
        rows = []
        for pk in stock_ids:
            rows.append(Stock.objects.select_for_update(no_key=True).get(pk=pk))
            if len(rows) == 1:
                each_has_one.wait(20)
        return rows

    monkeypatch.setattr("inventory.strategies.row_lock.lock_stock", one_by_one)
    x, y = make_variant(), make_variant()
    assert tally(race([partial(place, x, y), partial(place, y, x)])) == {"ok": 1, "busy": 1}
    assert "Deadlock" in caplog.text


def test_a_loser_under_the_lock_hears_of_every_short_line(strategy, either_way):
    x, y, z = (make_variant(stock=3) for _ in range(3))
    with other_connection() as other:
        other.execute("UPDATE inventory_stock SET reserved = 2 WHERE id <> %s", [y.stock_id])
        order = in_background(partial(place, (x, 2), (y, 2), (z, 3)))
        wait_for_lock_waiters()
    assert order.result().extra["lines"] == [
        {"variant": x.pk, "requested": 2, "available": 1},
        {"variant": z.pk, "requested": 3, "available": 1},
    ]
    assert counters(y) == (3, 0, 0, 0)


def send_one_key_ten_times(customer, variant):
    return race([lambda: post_order(api_client(customer), variant, key="k")] * 10)


def test_one_key_sent_ten_times_for_the_last_unit_makes_one_order(strategy, either_way, customer):
    answers = send_one_key_ten_times(customer, make_variant(stock=1))
    assert sorted(answer.status_code for answer in answers) == [200] * 9 + [201]
    assert {answer.json()["id"] for answer in answers} == {Order.objects.get().pk}


class Forgetful(dict):
    def get(self, key):
        return None


def test_control_only_without_both_the_lookup_and_the_constraint_does_one_key_make_ten_orders(
    monkeypatch, either_way, customer
):
    monkeypatch.setattr(batch, "find_earlier_orders", lambda requests, **how: Forgetful())
    answers = send_one_key_ten_times(customer, make_variant(stock=10))
    assert sorted(answer.status_code for answer in answers) == [200] * 9 + [201]
    Order.objects.update(request_id="earlier", status="expired")
    with without_constraint(Order, "one_order_per_request"):
        send_one_key_ten_times(customer, make_variant(stock=10))
        assert Order.objects.filter(request_id="k").count() == 10


def test_a_row_that_stays_locked_answers_busy_and_other_variants_sell(
    strategy, either_way, settings, api
):
    settings.SHOP_LOCK_WAIT_SECONDS = 1
    stuck, free = make_variant(), make_variant()
    with other_connection() as other:
        other.execute(LOCK, [stuck.stock_id])
        waiting = in_background(lambda: post_order(api, stuck))
        wait_for_lock_waiters()
        assert place(free).status == "pending"
        refusal = waiting.result()
    assert (refusal.status_code, refusal.json()["code"]) == (409, "busy")
    assert refusal["Retry-After"] == "1"
    assert counters(stuck) == (10, 0, 0, 0)


def test_a_crowd_at_a_locked_row_leaves_the_pool_to_others(settings):
    settings.SHOP_LOCK_WAIT_SECONDS, settings.SHOP_ORDER_BATCH = 2, 1
    stuck, free = make_variant(stock=100), make_variant()
    buyers = [partial(place, stuck, customer=each) for each in make_customers(60)]  # Pool: 20.
    with other_connection() as other:
        other.execute(LOCK, [stuck.stock_id])
        crowd = in_background(lambda: race(buyers, at_once=60))
        wait_for_lock_waiters(2)
        assert place(free).status == "pending"
        assert other.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0] <= 2
        assert tally(crowd.result()) == {"busy": 60}
    assert place(stuck).status == "pending"


def test_buyers_past_the_longest_line_are_refused_without_waiting(settings):
    settings.SHOP_LOCK_WAIT_SECONDS = settings.SHOP_POOL_WAIT_SECONDS = 30
    settings.SHOP_ORDER_BATCH, settings.SHOP_POOL_QUEUE = 1, 3
    stuck, customers = make_variant(), make_customers(9)
    with other_connection() as other:
        other.execute(LOCK, [stuck.stock_id])
        buyers = [in_background(partial(place, stuck, customer=each)) for each in customers]
        wait_until(lambda: sum(each.done() for each in buyers) == 4)
    assert tally(each.result() for each in buyers) == {"unavailable": 4, "ok": 5}


def test_paying_cancelling_and_expiring_at_once_leave_one_outcome(strategy, either_way):
    variant = make_variant(stock=20)
    orders = [place(variant) for _ in range(20)]
    lapse(*orders[:10])
    calls = [partial(act, order) for order in orders for act in (pay, cancel, cancel)]
    race([services.expire_reservations, services.expire_reservations, *calls])
    services.reconcile_payments()
    assert {fresh(order).status for order in orders} == {"cancelled"}
    assert counters(variant) == (20, 0, 0, 0)
    assert audit() == []


def test_many_sweepers_release_each_hold_once():
    variant = make_variant(stock=50)
    lapse(*(place(variant) for _ in range(50)))
    sweeps = race([services.expire_reservations] * 4)
    assert (sum(sweep.done for sweep in sweeps), [s.failures for s in sweeps]) == (50, [[]] * 4)
    assert counters(variant) == (50, 0, 0, 0)
