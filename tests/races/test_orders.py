import threading
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest
from django.core import mail
from django.test import Client

from core.outbox.delivering import deliver_to_handlers
from core.outbox.dispatching import dispatch_events
from inventory.counters import lock_stock
from orders import services
from orders.models import Order, PurchaseLimit
from orders.services import limits, placing, settling
from payments.models import Payment, Refund
from tests.support.database import other_connection
from tests.support.factories import counters, make_coupon, make_product, make_variant
from tests.support.racing import in_background, race, tally, wait_for_lock_waiters, wait_until
from tests.support.shopping import audit, cancel, expire, fresh, pay, place, ship


def twenty_orders_across_sizes(customer):
    product = make_product(limit_per_customer=2)
    sizes = [make_variant(product=product, options={"Size": str(size)}) for size in range(5)]
    return [partial(place, size, customer=customer) for size in sizes * 4]


def test_a_limit_of_two_holds_against_twenty_parallel_orders(strategy, customer):
    orders = twenty_orders_across_sizes(customer)
    assert tally(race(orders)) == {"ok": 2, "limit_reached": 18}
    first, second = Order.objects.all()
    cancel(first)
    expire(second)
    assert tally(race(orders)) == {"ok": 2, "limit_reached": 18}


def test_control_without_the_limit_row_parallel_orders_all_pass(monkeypatch, customer):
    monkeypatch.setattr(limits, "lock_purchase_limits", lambda *_: None)
    orders = twenty_orders_across_sizes(customer)[:5]
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock FOR NO KEY UPDATE")
        results = in_background(lambda: race(orders))
        wait_for_lock_waiters(5)
    assert tally(results.result()) == {"ok": 5}


def cross_limit_rows(customer):
    """Another order holds P and wants Q, while this one asks for Q,P."""
    p, q = (make_variant(product=make_product(limit_per_customer=5)) for _ in range(2))
    place(p, q, customer=customer)
    lock = "SELECT 1 FROM orders_purchaselimit WHERE product_id = %s FOR NO KEY UPDATE SKIP LOCKED"
    with other_connection() as other:
        other.execute(lock, [p.product_id])
        order = in_background(partial(place, q, p, customer=customer))
        wait_for_lock_waiters()
        got_q = bool(other.execute(lock, [q.product_id]).fetchall())
    assert order.result().status == "pending"
    return got_q


def test_limit_rows_are_taken_by_key_so_they_cannot_deadlock(customer):
    assert cross_limit_rows(customer)


def test_control_limit_rows_in_basket_order_hold_what_the_other_wants(monkeypatch, customer):
    def in_basket_order(customer_id, product_ids):
        for pk in product_ids:
            PurchaseLimit.objects.update_or_create(customer_id=customer_id, product_id=pk)

    monkeypatch.setattr(limits, "lock_purchase_limits", in_basket_order)
    assert not cross_limit_rows(customer)


def late_money_meets_a_new_order_with_its_coupon(monkeypatch, customer):
    variant, code = make_variant(), make_coupon(claimed_by=[customer]).code
    late = place(variant, customer=customer, coupon=code)
    pay(late, "lost")
    expire(late)
    reconciling = []

    def once_the_coupon_is_taken(*_):
        reconciling.append(in_background(services.reconcile_payments))
        wait_for_lock_waiters()

    monkeypatch.setattr(placing, "take_purchase_limits", once_the_coupon_is_taken)
    new = in_background(partial(place, variant, customer=customer, coupon=code)).result()
    reconciling[0].result()
    return fresh(late), new


def test_late_money_and_a_new_order_for_its_coupon_do_not_deadlock(monkeypatch, customer, caplog):
    late, new = late_money_meets_a_new_order_with_its_coupon(monkeypatch, customer)
    assert (late.status, late.refunded, new.discount) == ("expired", 500, 500)
    assert "Deadlock" not in caplog.text
    assert audit() == []


def test_control_writing_the_status_after_the_stock_deadlocks(monkeypatch, customer, caplog):
    mark_paid = settling.mark_paid

    def stock_first(order, *args, **kwargs):
        lock_stock([line.stock_id for line in order.items])
        mark_paid(order, *args, **kwargs)

    monkeypatch.setattr(settling, "mark_paid", stock_first)
    late_money_meets_a_new_order_with_its_coupon(monkeypatch, customer)
    assert "Deadlock" in caplog.text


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


def test_two_tabs_checking_out_one_cart_order_it_once(customer):
    services.set_cart_line(customer=customer, variant_id=make_variant().pk, quantity=1)
    tabs = [partial(services.check_out, customer=customer, request_id=f"{n}") for n in range(8)]
    assert tally(race(tabs))["ok"] == Order.objects.count() == 1


@pytest.mark.parametrize(("guarded", "accepted"), [(True, 2), (False, 5)], ids=["held", "control"])
def test_the_cap_on_unpaid_orders_holds_against_parallel_ones(
    settings, monkeypatch, customer, guarded, accepted
):
    settings.SHOP_RATE_LIMITS, settings.SHOP_MAX_UNPAID_ORDERS = True, 2
    if not guarded:
        monkeypatch.setattr(limits, "lock_new_orders", lambda _: None)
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
