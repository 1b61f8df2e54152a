import json
from datetime import timedelta
from functools import partial

import pytest
import time_machine
from django.utils import timezone

from branding.selectors import current_brand
from core.db import bounded_transaction
from core.errors import Busy
from core.models import Event
from orders import events, services
from orders.paying import pay as paying
from payments.gateways.base import NoAnswer, Outcome, State
from payments.gateways.sandbox import SandboxGateway
from payments.models import MoneyEntry, Payment, Refund, SandboxCharge, SandboxRefund
from payments.selectors import payments_needing_attention, refunds_needing_attention
from shop.testing.factories import counters, make_coupon, make_product, make_variant
from shop.testing.shopping import audit, cancel, expire, fresh, lapse, pay, place, post
from tests.support.database import statements


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def send_window():
    return SandboxGateway().send_window.total_seconds()


def webhook(client, payment):
    body = json.dumps({"charge": str(payment.pk)})
    return client.post("/webhooks/sandbox/", body, content_type="application/json")


def unanswered(*args):
    raise NoAnswer


@pytest.fixture
def variant():
    return make_variant(stock=1, price=1000)


@pytest.fixture
def order(variant, customer):
    return place(variant, customer=customer)


@pytest.fixture
def pay_with(api, order):
    return lambda token: post(api, f"orders/{order.pk}/pay/", {"token": token})


def test_paying_confirms_the_stock_and_paying_again_charges_nothing(pay_with, variant):
    first, second = pay_with("ok"), pay_with("ok")
    assert (first.status_code, second.status_code, first.json()["status"]) == (200, 200, "paid")
    assert [(p["status"], p["amount"]) for p in second.json()["payments"]] == [("succeeded", 1000)]
    assert (counters(variant), SandboxCharge.objects.count()) == ((1, 0, 1, 0), 1)
    assert audit() == []


def test_a_decline_keeps_the_hold_for_another_card(pay_with, variant):
    declined = pay_with("decline")
    assert (declined.status_code, declined.json()["code"]) == (402, "payment_declined")
    assert counters(variant) == (1, 1, 0, 0)
    assert [p["status"] for p in pay_with("ok").json()["payments"]] == ["failed", "succeeded"]


@pytest.mark.parametrize("token", ["nonsense", None, ["ok"]])
def test_a_bad_token_stores_no_attempt(pay_with, token):
    assert list(pay_with(token).json()["errors"]) == ["token"]
    assert not Payment.objects.exists()


def test_attempts_are_capped(pay_with, settings):
    settings.SHOP_RATE_LIMITS, settings.SHOP_MAX_PAYMENT_ATTEMPTS = True, 2
    assert [pay_with("decline").status_code for _ in range(3)] == [402, 402, 429]


def test_an_overdue_or_cancelled_order_cannot_be_paid(pay_with, order):
    lapse(order)
    assert pay_with("ok").json()["code"] == "order_expired"
    cancel(order)
    assert pay_with("ok").json()["code"] == "wrong_state"
    assert not SandboxCharge.objects.exists()


def test_a_lost_answer_is_found_by_reconciliation(pay_with, order):
    lost = pay_with("lost")
    assert (lost.status_code, lost.json()["status"]) == (202, "pending")
    assert [p["status"] for p in lost.json()["payments"]] == ["processing"]
    assert pay_with("ok").json()["code"] == "payment_in_progress"
    assert audit() == []
    assert services.reconcile_payments(only_due=True).done == 0
    with later(seconds=6):
        assert services.reconcile_payments(only_due=True).done == 1
    assert fresh(order).status == "paid"


def test_the_buyer_never_hears_busy_once_the_gateway_was_called(pay_with, order, monkeypatch):
    def busy(**arguments):
        raise Busy

    monkeypatch.setattr(paying, "settle_payment", busy)
    assert pay_with("ok").status_code == 202
    services.reconcile_payments()
    assert fresh(order).status == "paid"


def test_not_found_means_failed_only_once_the_charge_cannot_arrive(order, monkeypatch):
    monkeypatch.setattr(SandboxGateway, "charge", unanswered)
    pay(order)
    services.reconcile_payments()
    assert Payment.objects.get().status == "processing"
    with later(seconds=send_window() + 1):
        services.reconcile_payments()
    assert (Payment.objects.get().status, fresh(order).status) == ("failed", "pending")
    with later(seconds=3 * send_window()):
        services.reconcile_payments()
    assert Payment.objects.get().ask_at is None


def test_an_open_attempt_keeps_its_stock_until_the_grace_period_ends(order, variant):
    pay(order, "late")
    lapse(order)
    assert services.expire_reservations().done == 0
    assert expire(order).done == 1
    assert counters(variant) == (1, 0, 0, 0)
    assert Payment.objects.get().status == "processing"


def test_late_money_takes_the_stock_again_if_it_is_still_there(order, variant):
    pay(order, "late")
    expire(order)
    assert services.reconcile_payments().done == 0
    with later(seconds=11):
        services.reconcile_payments()
    assert (fresh(order).status, counters(variant)) == ("paid", (1, 0, 1, 0))
    assert cancel(order).refunded == 1000
    assert audit() == []


@pytest.mark.parametrize("gone", ["stock", "coupon", "purchase limit"])
def test_late_money_is_refunded_when_something_is_gone_and_staff_see_it(customer, gone):
    product = make_product(limit_per_customer=1)
    variant, coupon = make_variant(stock=1, product=product), make_coupon(claimed_by=[customer])
    late = pay(place(variant, customer=customer, coupon=coupon.code), "lost")
    expire(late)
    other = {
        "stock": partial(place, variant),
        "coupon": partial(place, make_variant(), customer=customer, coupon=coupon.code),
        "purchase limit": partial(place, make_variant(product=product), customer=customer),
    }[gone]()
    services.reconcile_payments()
    assert (fresh(late).status, fresh(late).refunded) == ("expired", 500)
    assert pay(other).status == "paid"
    assert gone in payments_needing_attention().get().attention
    assert not Event.objects.filter(topic="order.paid", payload__order=late.pk).exists()
    assert audit() == []


def test_money_on_a_cancelled_order_is_always_refunded(order, variant):
    pay(order, "lost")
    expire(order)
    assert cancel(order).status == "cancelled"
    services.reconcile_payments()
    assert (fresh(order).status, fresh(order).refunded) == ("cancelled", 1000)
    assert counters(variant) == (1, 0, 0, 0)


@pytest.mark.parametrize("second_token", ["ok", "lost"])
def test_money_for_an_attempt_that_was_given_up_is_refunded(
    client, order, variant, monkeypatch, second_token
):
    delayed = []
    with monkeypatch.context() as patch:
        patch.setattr(SandboxGateway, "charge", lambda *args: unanswered(delayed.append(args)))
        first = pay(order).payments[0]
    with later(seconds=send_window() + 1):
        services.reconcile_payments()
        pay(order, second_token)
        SandboxGateway.charge(*delayed[0])
        assert webhook(client, first).status_code == 200
        services.reconcile_payments()
    assert [(p.status, p.applied) for p in fresh(order).payments] == [
        ("succeeded", False),
        ("succeeded", True),
    ]
    assert (fresh(order).status, fresh(order).refunded) == ("paid", 1000)
    assert (SandboxRefund.objects.get().charge_id, counters(variant)) == (first.pk, (1, 0, 1, 0))
    assert audit() == []


def test_a_paid_webhook_after_cancel_and_refund_changes_nothing(client, order, variant):
    payment = pay(order).payments[0]
    cancel(order)
    assert webhook(client, payment).status_code == 200
    assert (fresh(order).status, SandboxRefund.objects.count()) == ("cancelled", 1)
    assert counters(variant) == (1, 0, 0, 0)


def test_a_webhook_that_cannot_be_confirmed_is_asked_for_again(client, order, monkeypatch):
    payment = pay(order, "lost").payments[0]
    monkeypatch.setattr(SandboxGateway, "find_charge", unanswered)
    assert webhook(client, payment).status_code == 503


@pytest.mark.parametrize("name", ["stripe", "os.system"])
def test_only_a_gateway_in_use_takes_webhooks(client, name):
    assert client.post(f"/webhooks/{name}/", "{}", content_type="text/plain").status_code == 404


def test_the_return_url_settles_the_payment_and_leads_to_the_order(client, order):
    response = client.get(pay(order, "lost").payments[0].return_url)
    assert response.url.endswith(f"/orders/{order.pk}/")
    assert fresh(order).status == "paid"


def test_a_refund_that_fails_later_is_a_new_entry_and_can_be_sent_again(client, order, monkeypatch):
    payment = pay(order).payments[0]
    cancel(order)
    with monkeypatch.context() as patch:
        bounced = Outcome(state=State.FAILED, reason="The card was closed.")
        patch.setattr(SandboxGateway, "find_refund", lambda *args: bounced)
        SandboxRefund.objects.all().delete()
        webhook(client, payment)
    assert list(MoneyEntry.objects.order_by("pk").values_list("kind", "amount")) == [
        ("charge", 1000),
        ("refund", -1000),
        ("refund_reversed", 1000),
    ]
    assert (fresh(order).refunded, audit()) == (0, [])

    failed = refunds_needing_attention().get()
    services.retry_refund(refund_id=failed.pk, actor="staff")
    with pytest.raises(Exception, match="nobody has dealt with"):
        services.retry_refund(refund_id=failed.pk, actor="staff")
    assert (fresh(order).refunded, Refund.objects.count(), audit()) == (1000, 2, [])
    assert not refunds_needing_attention().exists()


def test_an_outcome_that_stays_unknown_is_listed_for_staff(order):
    pay(order, "lost")
    assert not payments_needing_attention().exists()
    with later(seconds=301):
        assert payments_needing_attention().count() == 1


def test_a_payment_reads_its_order_once_for_each_step(api, customer):
    order = place(make_variant(), customer=customer)
    current_brand()  # A process reads this once a second, not once a payment.
    with statements() as sql:
        assert post(api, f"orders/{order.pk}/pay/", {"token": "ok"}).json()["status"] == "paid"
    assert sum('FROM "orders_order" ' in each for each in sql) == 3
    assert len(sql) <= 21  # Two of them are the sandbox gateway's own.


def test_saving_changes_writes_any_column_and_recording_an_event_writes_none():
    order = place(make_variant())
    with bounded_transaction():
        order.save_changes(email="new@example.com")
        order.status = "paid"
        events.record(order, "Noted.", actor="staff")
    assert (fresh(order).email, fresh(order).status) == ("new@example.com", "pending")
    assert fresh(order).updated_at > order.created_at
