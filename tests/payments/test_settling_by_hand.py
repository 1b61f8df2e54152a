"""The way out for a payment or refund that stays in `processing`."""

from datetime import timedelta
from functools import partial
from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F
from django.test import Client

from orders import services
from orders.refunds import send
from payments import calls
from payments.gateways.stripe import StripeGateway
from payments.models import MoneyEntry, Payment, Refund
from payments.selectors import (
    payments_needing_attention,
    refundable_amount,
    refunds_needing_attention,
)
from shop.testing.factories import counters, make_staff, make_variant
from shop.testing.gateways import shop_books
from shop.testing.racing import in_background, race
from shop.testing.shopping import audit, expire, fresh, lapse, place, post, ship
from tests.support.admin import act, said
from tests.support.fake_service import Kept
from tests.support.gateways import StripeDriver
from tests.support.racing import wait_for_lock_waiters


@pytest.fixture
def stripe(fake_stripe):
    return StripeDriver(fake_stripe)


@pytest.fixture
def variant(stripe):
    return make_variant(stock=3)


@pytest.fixture
def order(variant, customer):
    return place((variant, 3), customer=customer)


@pytest.fixture
def payment(stripe, api, order):
    """Stripe took the money, and has been silent since."""
    stripe.pay_unheard(api, order)
    go_silent(stripe)
    return aged(Payment)


@pytest.fixture
def refund(stripe, api, order):
    """Of one unit in three. Stripe did nothing, and replays its error."""
    stripe.pay(api, order)
    ship(order)
    lines = [services.ReturnedUnits(order.items[0].pk, 1)]
    return_, _ = services.request_return(
        customer=order.customer, order_id=order.pk, request_id="k", lines=lines
    )
    stripe.fake.trouble(Kept(stripe.fake.server_error), "POST")
    services.approve_return(return_id=return_.pk, restock=False, actor="staff")
    return aged(Refund)


def aged(model, **age):
    model.objects.update(created_at=F("created_at") - timedelta(**age or {"minutes": 6}))
    return model.objects.get()


def go_silent(stripe):
    stripe.fake.trouble("error_before", times=1000)


def url_of(transfer, page):
    return f"/admin/payments/{transfer._meta.model_name}/{transfer.pk}/{page}/"


def settle(client, transfer, decision, **fields):
    form = {"decision": decision, "reason": "Seen in the dashboard", **fields}
    return client.post(url_of(transfer, "settle"), form)


def ask(client, transfer):
    return said(client.post(url_of(transfer, "ask")))[-1]


def reconcile():
    for model in (Payment, Refund):
        model.objects.exclude(ask_at=None).update(ask_at=F("created_at"))
    assert services.reconcile_payments().failures == []


def by_hand(order):
    return list(order.timeline.filter(text__contains="Seen in the dashboard"))


def make_after_all(stripe, refund):
    stripe.forget_keys()
    StripeGateway().refund(calls._as_repayment(refund))


def test_asking_reports_silence_and_then_settles(stripe, admin_client, payment, order):
    assert "did not answer" in ask(admin_client, payment)
    stripe.fake.recover()
    assert "succeeded" in ask(admin_client, payment)
    assert "succeeded" in ask(admin_client, payment)
    assert (fresh(order).status, stripe.books(), audit()) == ("paid", shop_books(), [])


def test_asking_sends_nothing_but_puts_a_forgotten_refund_back_in_line(
    stripe, admin_client, refund
):
    Refund.objects.update(ask_at=None)
    stripe.forget_keys()
    assert "no record" in ask(admin_client, refund)
    assert (stripe.fake.refunds, audit()) == ({}, [])
    services.reconcile_payments(only_due=True)
    assert Refund.objects.get().status == "succeeded"


def test_the_page_names_the_sum_and_needs_a_reason(admin_client, payment):
    assert url_of(payment, "settle") in admin_client.get(url_of(payment, "change")).text
    assert "$30.00" in admin_client.get(url_of(payment, "settle")).text
    assert "required" in settle(admin_client, payment, "taken", reason=" ").text
    assert Payment.objects.get().status == "processing"


def test_only_staff_who_may_change_it_can_act(client, stripe, refund):
    client.force_login(make_staff(["payments.view_refund", "payments.change_payment"]))
    assert url_of(refund, "settle") not in client.get(url_of(refund, "change")).text
    answers = [settle(client, refund, "paid_back"), client.post(url_of(refund, "ask"))]
    assert [answer.status_code for answer in answers] == [403, 403]
    client.force_login(make_staff(["payments.change_refund"]))
    assert client.get(url_of(refund, "ask")).status_code == 405
    assert client.get("/admin/payments/refund/nonsense/settle/").status_code == 404
    assert settle(client, refund, "paid_back").status_code == 302


def test_money_seen_at_the_gateway_pays_the_order_once(stripe, staff, payment, order, variant):
    clients = [Client() for _ in range(4)]
    for client in clients:
        client.force_login(staff)
    answers = race(partial(settle, client, payment, "taken") for client in clients)
    assert sum("Nothing was changed" in said(answer)[0] for answer in answers) == 3
    assert (fresh(order).status, counters(variant)) == ("paid", (3, 0, 3, 0))
    [entry] = by_hand(order)
    assert (entry.actor, "$30.00" in entry.text) == (str(staff), True)
    assert (stripe.books(), audit(), payments_needing_attention().count()) == (shop_books(), [], 0)


def test_money_taken_for_stock_that_is_gone_is_refunded(
    stripe, admin_client, payment, order, variant
):
    expire(order)
    place(variant)
    settle(admin_client, payment, "taken")
    stripe.fake.recover()
    reconcile()
    assert (fresh(order).refunded, stripe.books(), audit()) == (3000, shop_books(), [])


def test_a_payment_needs_a_reference_of_its_own_to_be_refunded_by(
    stripe, admin_client, api, payment, customer
):
    post(api, f"orders/{place(make_variant(), customer=customer).pk}/pay/", {})
    Payment.objects.update(created_at=payment.created_at)
    lost = Payment.objects.get(reference="")
    assert "Enter the gateway" in settle(admin_client, lost, "taken").text
    page = settle(admin_client, lost, "taken", reference=payment.reference).text
    assert "Another payment has" in page
    assert "Seen in the dashboard" in page
    settle(admin_client, lost, "taken", reference="cs_other")
    assert Payment.objects.get(status="succeeded").reference == "cs_other"


def test_the_gateways_answer_outranks_staff(stripe, admin_client, payment, order):
    stripe.fake.recover()
    assert "Nothing was changed" in said(settle(admin_client, payment, "not_taken"))[0]
    assert (fresh(order).status, by_hand(order)) == ("paid", [])


def test_a_charge_wrongly_given_up_is_found_and_refunded(stripe, admin_client, api, payment, order):
    settle(admin_client, payment, "not_taken")
    assert "Nothing was changed" in said(settle(admin_client, payment, "taken"))[-1]
    reconcile()
    stripe.fake.recover()
    assert stripe.pay(api, order).json()["status"] == "paid"
    reconcile()
    assert (fresh(order).refunded, stripe.books(), audit()) == (3000, shop_books(), [])


def test_a_charge_still_open_at_the_gateway_is_given_up_only_with_its_order(
    stripe, admin_client, api, order
):
    url = post(api, f"orders/{order.pk}/pay/", {}).json()["redirect_url"]
    stripe.fake.submit(url, result="processing")
    reconcile()
    payment = aged(Payment)
    for decision in ["taken", "not_taken"]:
        assert "still" in settle(admin_client, payment, decision).text
    lapse(order)
    assert settle(admin_client, payment, "not_taken").status_code == 302
    reconcile()
    stripe.fake.session_of(payment.pk)["payment_status"] = "paid"
    reconcile()
    assert (Payment.objects.get().status, stripe.books(), audit()) == (
        "succeeded",
        shop_books(),
        [],
    )


def test_what_has_only_just_begun_cannot_be_settled(stripe, admin_client, api, order):
    stripe.pay_unheard(api, order)
    go_silent(stripe)
    assert "too early" in said(settle(admin_client, Payment.objects.get(), "not_taken"))[0]
    assert Payment.objects.get().status == "processing"


def test_a_refund_paid_back_by_hand_is_never_sent_and_counts_against_the_cap(
    stripe, admin_client, client, refund, order
):
    settle(admin_client, refund, "paid_back")
    assert "Nothing was changed" in said(settle(admin_client, refund, "paid_back"))[-1]
    act(admin_client, "/admin/payments/refund/", "send_again", refund)
    stripe.forget_keys()
    reconcile()
    assert (stripe.fake.refunds, len(by_hand(order)), audit()) == ({}, 1, [])
    assert refundable_amount(refund.payment) == 2000
    assert not refunds_needing_attention().exists()
    assert (
        ">Settled by hand</td>" in admin_client.get(f"/admin/orders/order/{order.pk}/change/").text
    )
    client.force_login(order.customer)
    assert "Paid back" in client.get(f"/orders/{order.pk}/").text


@pytest.mark.parametrize("made_after_all", [False, True])
def test_a_stopped_refund_that_is_sent_again_is_made_once(
    stripe, admin_client, refund, order, made_after_all
):
    settle(admin_client, refund, "stop")
    stripe.forget_keys()
    reconcile()
    assert (stripe.fake.refunds, refunds_needing_attention().count(), audit()) == ({}, 1, [])
    if made_after_all:
        make_after_all(stripe, refund)
    act(admin_client, "/admin/payments/refund/", "send_again", refund)
    assert "Nothing was changed" in said(settle(admin_client, refund, "paid_back"))[-1]
    assert (fresh(order).refunded, stripe.books(), audit()) == (1000, shop_books(), [])


@pytest.mark.parametrize(("decision", "warnings"), [("stop", 0), ("paid_back", 1)])
def test_a_refund_that_lands_after_it_was_stopped_is_booked(
    stripe, admin_client, refund, decision, warnings
):
    settle(admin_client, refund, decision)
    make_after_all(stripe, refund)
    reconcile()
    assert MoneyEntry.objects.get(kind="refund").amount == -1000
    assert (refunds_needing_attention().count(), audit()) == (warnings, [])


def test_a_stopped_refund_is_not_asked_about_for_ever(admin_client, refund):
    settle(admin_client, refund, "paid_back")
    aged(Refund, days=31)
    reconcile()
    assert Refund.objects.get().ask_at is None


def test_a_refund_stopped_while_a_worker_asks_is_not_sent(
    stripe, admin_client, refund, monkeypatch
):
    find_refund = StripeGateway.find_refund

    def overtaken(gateway, repayment):
        monkeypatch.setattr(StripeGateway, "find_refund", find_refund)
        settle(admin_client, refund, "paid_back")
        return find_refund(gateway, repayment)

    stripe.forget_keys()
    monkeypatch.setattr(StripeGateway, "find_refund", overtaken)
    reconcile()
    assert (Refund.objects.get().settled_by_hand, stripe.fake.refunds) == (True, {})


@pytest.mark.parametrize("decision", ["stop", "paid_back"])
def test_a_refund_that_the_gateway_is_making_cannot_be_settled(
    stripe, admin_client, refund, decision
):
    stripe.delay_refunds()
    make_after_all(stripe, refund)
    assert "still" in settle(admin_client, refund, decision).text
    assert Refund.objects.get().status == "processing"


@pytest.fixture
def failed(stripe, refund):
    stripe.forget_keys()
    stripe.fake.new_refund_status = "failed"
    reconcile()
    stripe.fake.new_refund_status = "succeeded"
    return Refund.objects.get(status="failed")


def test_dealing_with_a_failed_refund_settles_it_by_hand(admin_client, failed, order):
    act(admin_client, "/admin/payments/refund/", "dismiss", failed)
    assert (refundable_amount(failed.payment), audit()) == (2000, [])
    assert "by hand" in order.timeline.last().text


def test_a_refund_is_sent_again_or_paid_back_but_not_both(admin_client, failed, monkeypatch):
    start_refund, settling = send.payments.start_refund, []

    def meet_staff(**terms):
        settling.append(in_background(lambda: settle(admin_client, failed, "paid_back")))
        wait_for_lock_waiters()
        return start_refund(**terms)

    monkeypatch.setattr("payments.services.start_refund", meet_staff)
    services.retry_refund(refund_id=failed.pk, actor="staff")
    assert "Nothing was changed" in said(settling[0].result())[0]
    assert refundable_amount(failed.payment) == 2000


@pytest.mark.parametrize("sent_again", [False, True])
def test_the_upgrade_tells_refunds_dealt_with_from_those_sent_again(failed, sent_again):
    if sent_again:
        services.retry_refund(refund_id=failed.pk, actor="staff")
    Refund.objects.update(attention="")
    import_module("payments.migrations.0003_refunds_dealt_with").mark_settled_by_hand(apps, None)
    booking = import_module("payments.migrations.0008_book_earlier_entries")
    booking.book_refunds_paid_by_hand(apps, None)
    assert (refundable_amount(failed.payment), audit()) == (2000, [])
