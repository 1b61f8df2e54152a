"""What a slow, silent or throttling gateway may not do to the shop and its buyers."""

import threading

from django.utils import timezone

from orders import services
from payments.gateways.stripe import StripeGateway
from payments.models import Payment
from shop.testing.factories import api_client, make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import cancel, fresh, pay, place, post
from tests.support.fake_stripe import error
from tests.support.gateways import StripeDriver, TossDriver


def test_a_slow_refund_keeps_no_buyer_from_the_stock(settings, fake_stripe, monkeypatch):
    settings.SHOP_BUYERS_PER_ROW = 1
    variant = make_variant()
    order = place(variant)
    StripeDriver(fake_stripe).prepare(api_client(order.customer), order)
    cancel(order)
    refunding, finish, refund = threading.Event(), threading.Event(), StripeGateway.refund

    def slowly(gateway, repayment):
        refunding.set()
        finish.wait(30)
        return refund(gateway, repayment)

    monkeypatch.setattr(StripeGateway, "refund", slowly)
    payment = Payment.objects.get()
    back = in_background(lambda: services.return_from_gateway(payment_id=payment.pk, details={}))
    try:
        assert refunding.wait(30)
        assert place(variant).status == "pending"
    finally:
        finish.set()
        back.result()
    assert fresh(order).refunded == order.total


def test_after_a_lost_confirmation_the_buyer_is_not_sent_to_pay_again(
    settings, fake_toss, api, customer
):
    order = place(make_variant(), customer=customer)
    answer = TossDriver(fake_toss).pay_unheard(api, order)
    assert (answer.status_code, answer.json()["redirect_url"]) == (202, None)
    until_asked = Payment.objects.get().ask_at - timezone.now()
    assert until_asked.total_seconds() <= settings.SHOP_SWEEP_SECONDS


def test_a_charge_that_stripe_refused_is_not_searched_for(fake_stripe, api, customer):
    order = place(make_variant(), customer=customer)
    fake_stripe.trouble(error(400, "amount_too_small"))
    assert post(api, f"orders/{order.pk}/pay/", {}).status_code == 402
    assert Payment.objects.get().ask_at is None


def test_one_payment_cannot_make_the_shop_ask_without_end(settings, fake_toss, client):
    [payment] = pay(place(make_variant())).payments
    settings.SHOP_RATE_LIMITS, settings.SHOP_REQUEST_RATES = True, {"write": 2}
    event = {"data": {"orderId": str(payment.pk)}}
    statuses = [
        client.post("/webhooks/toss/", event, "application/json").status_code,
        client.get(payment.return_url).status_code,
        client.post("/webhooks/toss/", event, "application/json").status_code,
        client.get(payment.return_url).status_code,
    ]
    assert statuses == [200, 302, 429, 429]
