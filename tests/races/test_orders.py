import threading
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest
from django.core import mail
from django.test import Client

from accounts.models import User
from accounts.token_stamps import open_accounts
from core.outbox.delivering import deliver_to_handlers
from core.outbox.dispatching import dispatch_events
from orders import events, services
from orders.models import Order
from orders.paying import outcomes
from orders.placing import batch as placing
from payments.models import Payment, Refund
from shop.testing.factories import counters, make_coupon, make_customers, make_product, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place, ship
from tests.support.batching import request_for
from tests.support.database import other_connection
from tests.support.racing import lock_waiters, wait_for_lock_waiters, wait_until


def twenty_orders_across_sizes(customer):
    product = make_product(limit_per_customer=2)
    sizes = [make_variant(product=product, options={"Size": str(size)}) for size in range(5)]
    return [partial(place, size, customer=customer) for size in sizes * 4]


def test_a_limit_of_two_holds_against_twenty_parallel_orders(strategy, either_way, customer):
    orders = twenty_orders_across_sizes(customer)
    assert tally(race(orders)) == {"ok": 2, "limit_reached": 18}
    first, second = Order.objects.all()
    cancel(first)
    expire(second)
    assert tally(race(orders)) == {"ok": 2, "limit_reached": 18}


def without_locking(customer_ids):
    return open_accounts(User.objects.filter(pk__in=customer_ids))


def test_control_without_the_customers_lock_parallel_orders_all_pass(monkeypatch, alone, customer):
    monkeypatch.setattr(placing, "lock_customers", without_locking)
    orders = twenty_orders_across_sizes(customer)[:5]
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock FOR NO KEY UPDATE")
        results = in_background(lambda: race(orders))
        wait_for_lock_waiters(5)
    assert tally(results.result()) == {"ok": 5}


def cross_customers():
    """Another batch holds A and wants B, while this one has B's request before A's."""
    a, b = make_customers(2)
    variant = make_variant()
    User.objects.filter(pk=a.pk).update(is_staff=False)  # A's row now comes after B's on disk.
    lock = "SELECT 1 FROM accounts_user WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED"
    with other_connection() as other:
        other.execute(lock, [a.pk])
        requests = [request_for(variant, customer=each) for each in (b, a)]
        batch = in_background(partial(placing.place_orders, requests))
        wait_for_lock_waiters()
        got_b = bool(other.execute(lock, [b.pk]).fetchall())
    assert [answer.created for answer in batch.result()] == [True, True]
    return got_b


def test_customers_are_locked_by_key_so_that_batches_cannot_deadlock():
    assert cross_customers()


def test_control_customers_locked_in_another_order_hold_what_the_other_wants(monkeypatch):
    def backwards(customer_ids):
        customers = User.objects.filter(pk__in=customer_ids).order_by("-pk")
        return open_accounts(customers.select_for_update(no_key=True))

    monkeypatch.setattr(placing, "lock_customers", backwards)
    assert not cross_customers()


def late_money_meets_a_new_order(monkeypatch, customer, first, second, **terms):
    """The money is recorded while the new order is written but not yet committed."""
    late = place(first, customer=customer, **terms)
    pay(late, "lost")
    expire(late)
    reconciling = []
    record_placed = events.record_placed

    def reconcile_meanwhile(orders):
        record_placed(orders)
        reconciling.append(in_background(services.reconcile_payments))
        wait_until(lambda: reconciling[0].done() or lock_waiters())

    monkeypatch.setattr(events, "record_placed", reconcile_meanwhile)
    new = in_background(partial(place, second, customer=customer, **terms)).result()
    reconciling[0].result()
    return fresh(late), new


def test_late_money_and_a_new_order_for_its_coupon_do_not_deadlock(monkeypatch, customer, caplog):
    variant, code = make_variant(), make_coupon(claimed_by=[customer]).code
    late, new = late_money_meets_a_new_order(monkeypatch, customer, variant, variant, coupon=code)
    assert (late.status, late.refunded, new.discount) == ("expired", 500, 500)
    assert "Deadlock" not in caplog.text
    assert audit() == []


@pytest.mark.parametrize(("guarded", "status"), [(True, "expired"), (False, "paid")])
def test_late_money_waits_for_the_customers_lock_so_that_the_limit_holds(
    monkeypatch, customer, guarded, status
):
    if not guarded:
        monkeypatch.setattr(outcomes, "lock_customers", without_locking)
    product = make_product(limit_per_customer=1)
    small, large = (make_variant(product=product, options={"Size": size}) for size in "SL")
    late, new = late_money_meets_a_new_order(monkeypatch, customer, small, large)
    assert (late.status, new.status) == (status, "pending")


def test_return_url_and_webhook_together_confirm_once_and_send_one_mail():
    variant = make_variant()
    pay(place(variant), "lost")
    payment = Payment.objects.get()
    come_back = partial(Client().get, f"/payments/{payment.pk}/return/")
    notice = {"charge": str(payment.pk)}
    webhook = partial(Client().post, "/webhooks/sandbox/", notice, "application/json")
    assert tally(race([come_back, webhook] * 5)) == {"ok": 10}
    race([dispatch_events] * 3)
    race([deliver_to_handlers] * 3)
    assert counters(variant) == (10, 0, 1, 0)
    assert [message.subject for message in mail.outbox] == [
        f"Rushcart: Order {payment.subject} is confirmed"
    ]


def test_a_return_approved_ten_times_at_once_refunds_and_restocks_once(customer):
    variant = make_variant()
    order = ship(pay(place((variant, 2), customer=customer)))
    lines = [services.ReturnedUnits(order.items[0].pk, 1)]
    return_, _ = services.request_return(
        customer=customer, order_id=order.pk, request_id="k", lines=lines
    )
    approve = partial(services.approve_return, return_id=return_.pk, restock=True, actor="staff")
    assert tally(race([approve] * 10)) == {"ok": 10}
    assert Refund.objects.get().amount == 1000
    assert counters(variant) == (10, 0, 1, 1)


def test_two_tabs_checking_out_one_cart_order_it_once(either_way, customer):
    services.set_cart_line(customer=customer, variant_id=make_variant().pk, quantity=1)
    tabs = [partial(services.check_out, customer=customer, request_id=f"{n}") for n in range(8)]
    assert tally(race(tabs))["ok"] == Order.objects.count() == 1


@pytest.mark.parametrize(("guarded", "accepted"), [(True, 2), (False, 5)], ids=["held", "control"])
def test_the_cap_on_unpaid_orders_holds_against_parallel_ones(
    settings, monkeypatch, alone, customer, guarded, accepted
):
    settings.SHOP_RATE_LIMITS, settings.SHOP_MAX_UNPAID_ORDERS = True, 2
    if not guarded:
        monkeypatch.setattr(placing, "lock_customers", without_locking)
    orders = [partial(place, make_variant(), customer=customer) for _ in range(5)]
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock FOR NO KEY UPDATE")
        results = in_background(lambda: race(orders))
        wait_for_lock_waiters(5)
    assert tally(results.result()) == Counter(ok=accepted, throttled=5 - accepted)


def test_an_order_goes_through_while_slow_payments_wait_on_the_gateway(monkeypatch):
    waiting, answer = [], threading.Event()

    def sleep(seconds):
        waiting.append(seconds)
        answer.wait(60)

    monkeypatch.setattr("payments.gateways.sandbox.time", SimpleNamespace(sleep=sleep))
    variant = make_variant(stock=33)
    payments = [in_background(partial(pay, place(variant), "slow")) for _ in range(32)]
    try:
        wait_until(lambda: waiting == [5] * 32)
        assert place(variant).status == "pending"
    finally:
        answer.set()
    assert {each.result().status for each in payments} == {"paid"}
