"""Errors that pass: the buyer does not pay for them, and no money moves twice."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from orders import services
from payments.gateways.toss import TossGateway
from payments.models import Payment, Refund
from shop.testing.factories import make_variant
from shop.testing.gateways import shop_books
from shop.testing.racing import race
from shop.testing.shopping import audit, cancel, fresh, lapse, place, post, ship
from tests.support import fake_stripe as stripe_api
from tests.support import fake_toss as toss_api
from tests.support.fake_service import Kept
from tests.support.gateways import StripeDriver, TossDriver

THROTTLED = stripe_api.error(429, "rate_limit")
PROVIDER_ERROR = Kept(toss_api.error(400, "PROVIDER_ERROR"))
TOSS_ERRORS = [
    PROVIDER_ERROR,
    Kept(toss_api.FakeToss.server_error),
    Kept(toss_api.error(403, "FORBIDDEN_CONSECUTIVE_REQUEST")),
    toss_api.error(429, "TOO_MANY_REQUESTS"),
]


@pytest.fixture
def stripe(fake_stripe):
    return StripeDriver(fake_stripe)


@pytest.fixture
def toss(fake_toss):
    return TossDriver(fake_toss)


@pytest.fixture
def order(customer):
    """Ask for the gateway first, which sets the currency."""
    return place((make_variant(), 3), customer=customer)


def pay(api, order, details=None):
    return post(api, f"orders/{order.pk}/pay/", details or {})


def posts(fake, ending):
    return [r for r in fake.requests if r.method == "POST" and r.path.endswith(ending)]


def test_a_throttled_session_is_tried_again_after_uneven_pauses(stripe, api, order, pauses):
    stripe.fake.trouble(THROTTLED, times=2)
    assert pay(api, order).json()["redirect_url"]
    assert (len(stripe.fake.sessions), Payment.objects.count(), len(set(pauses))) == (1, 1, 2)


@pytest.mark.parametrize("refusal", [THROTTLED, stripe_api.error(401, "invalid_api_key")])
def test_being_turned_away_is_no_decline_and_uses_no_attempt(
    stripe, api, order, settings, pauses, refusal
):
    settings.SHOP_RATE_LIMITS, settings.SHOP_MAX_PAYMENT_ATTEMPTS = True, 2
    stripe.fake.trouble(refusal, times=100)
    for _ in range(3):
        answer = pay(api, order)
        assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
        assert answer["Retry-After"]
    stripe.fake.recover()
    assert stripe.pay(api, order).json()["status"] == "paid"
    assert Payment.objects.count() == 1


def test_the_storefront_says_that_nothing_was_charged(stripe, client, order, pauses):
    client.force_login(order.customer)
    stripe.fake.trouble(THROTTLED, times=100)
    url = f"/orders/{order.pk}/"
    page = client.post(f"{url}pay/", headers={"Referer": url}, follow=True)
    assert "Nothing was charged" in page.text


@pytest.mark.parametrize(("hold", "minutes"), [(10, 32), (120, 120), (3000, 1439)])
def test_a_session_ends_as_near_to_the_hold_as_stripe_allows(
    stripe, api, customer, settings, hold, minutes
):
    settings.SHOP_HOLD_SECONDS = hold * 60
    pay(api, place(make_variant(), customer=customer))
    [session] = stripe.fake.sessions.values()
    assert round((session["expires_at"] - session["created"]) / 60) == minutes


def test_an_abandoned_session_costs_few_requests(stripe, api, order):
    pay(api, order)
    while (payment := Payment.objects.get()).ask_at:
        with time_machine.travel(payment.ask_at):
            services.reconcile_payments(only_due=True)
    assert (payment.status, len(stripe.fake.requests)) == ("failed", 8)


@pytest.mark.parametrize("trouble", TOSS_ERRORS)
@pytest.mark.parametrize("sender", ["worker", "reload", "pay", "webhook"])
def test_a_confirmation_that_met_an_error_is_sent_again(toss, api, client, order, trouble, sender):
    details = toss.prepare(api, order)
    toss.fake.trouble(trouble, "POST")
    assert pay(api, order, details).json()["redirect_url"] is None
    payment = Payment.objects.get()
    {
        "worker": services.reconcile_payments,
        "reload": lambda: client.get(payment.return_url, details),
        "pay": lambda: pay(api, order, details),
        "webhook": lambda: toss.announce(payment.pk),
    }[sender]()
    assert (fresh(order).status, toss.books(), audit()) == ("paid", shop_books(), [])
    assert Payment.objects.get().resume_details is None


@pytest.mark.parametrize("end", [lapse, cancel])
def test_no_confirmation_is_sent_again_once_the_order_is_over(toss, api, order, end):
    details = toss.prepare(api, order)
    toss.fake.trouble(PROVIDER_ERROR, "POST")
    pay(api, order, details)
    end(order)
    services.reconcile_payments()
    assert (Payment.objects.get().status, toss.books()) == ("failed", ([], []))


@pytest.mark.parametrize("cause", ["errors last", "authentication lapses"])
def test_a_confirmation_that_cannot_succeed_frees_the_buyer_to_try_again(toss, api, order, cause):
    details = toss.prepare(api, order)
    toss.fake.trouble(PROVIDER_ERROR, "POST", times=100 if cause == "errors last" else 1)
    pay(api, order, details)
    if cause == "authentication lapses":
        toss.fake.payments.clear()
    for _ in range(11):
        assert services.reconcile_payments().failures == []
    assert fresh(order).redirect_url
    toss.fake.recover()
    assert toss.pay(api, order).json()["status"] == "paid"


def test_the_reason_from_the_fail_url_is_shown_as_text(toss, api, client, order):
    pay(api, order)
    failure = {"code": "REJECT_CARD_COMPANY", "message": "<b>한도 초과</b>\x00" + "!" * 500}
    client.get(Payment.objects.get().return_url, failure)
    services.reconcile_payments()
    client.force_login(order.customer)
    assert "&lt;b&gt;한도 초과" in client.get(f"/orders/{order.pk}/").text
    assert len(Payment.objects.get().failure_reason) == 200
    [payment] = toss.pay(api, order).json()["payments"]
    assert (payment["status"], payment["failure_reason"]) == ("succeeded", "")


@pytest.fixture
def account(toss, api, order):
    pay(api, order)
    payment = Payment.objects.get()
    pay(api, order, toss.fake.submit(payment.pk, payment.amount, virtual_account=True))
    services.reconcile_payments()
    account = toss.fake.payment_of(payment.pk)
    assert account["status"] == "WAITING_FOR_DEPOSIT"
    return account


@pytest.mark.parametrize("end", [lapse, cancel])
def test_a_virtual_account_is_closed_with_its_order(toss, account, order, end):
    end(order)
    toss.fake.trouble(PROVIDER_ERROR, "POST")
    services.reconcile_payments()
    services.reconcile_payments()
    assert (account["status"], Payment.objects.get().status) == ("CANCELED", "failed")


def test_a_deposit_just_before_the_account_closes_pays(toss, account, order, monkeypatch):
    close = toss.fake._cancel

    def deposit_first(payment, body):
        payment.update(status="DONE", approvedAt=timezone.now().isoformat())
        return close(payment, body)

    monkeypatch.setattr(toss.fake, "_cancel", deposit_first)
    lapse(order)
    services.reconcile_payments()
    assert (fresh(order).status, toss.books()) == ("paid", shop_books())


def refund_one_unit(toss, api, order, trouble):
    """A part, since Toss itself refuses to refund the whole twice."""
    toss.pay(api, order)
    ship(order)
    lines = [services.ReturnedUnits(order.items[0].pk, 1)]
    return_, _ = services.request_return(
        customer=order.customer, order_id=order.pk, request_id="k", lines=lines
    )
    toss.fake.trouble(trouble, "POST")
    services.approve_return(return_id=return_.pk, restock=False, actor="staff")
    assert Refund.objects.get().status == "processing"


@pytest.mark.parametrize("trouble", TOSS_ERRORS)
def test_a_refund_that_met_an_error_is_sent_again_and_made_once(toss, api, order, trouble):
    refund_one_unit(toss, api, order, trouble)
    payment_id = Payment.objects.get().pk
    race([services.reconcile_payments, *[lambda: toss.announce(payment_id)] * 4])
    assert (fresh(order).refunded, toss.books(), audit()) == (1000, shop_books(), [])


@pytest.mark.parametrize(
    "silence", [toss_api.error(409, "IDEMPOTENT_REQUEST_PROCESSING"), (504, b"A proxy's page")]
)
def test_a_refund_that_may_be_under_way_keeps_its_key(toss, api, order, silence):
    refund_one_unit(toss, api, order, silence)
    services.reconcile_payments()
    first, second = posts(toss.fake, "/cancel")
    assert first.headers["Idempotency-Key"] == second.headers["Idempotency-Key"]


def test_a_slow_worker_does_not_send_under_a_key_that_was_replaced(toss, api, order, monkeypatch):
    refund_one_unit(toss, api, order, toss_api.error(429, "TOO_MANY_REQUESTS"))
    find_refund = TossGateway.find_refund

    def overtaken(gateway, repayment):
        found = find_refund(gateway, repayment)
        monkeypatch.setattr(TossGateway, "find_refund", find_refund)
        toss.fake.trouble(toss_api.error(400, "PROVIDER_ERROR"), "POST")
        services.reconcile_payments()
        services.reconcile_payments()
        return found

    monkeypatch.setattr(TossGateway, "find_refund", overtaken)
    with time_machine.travel(timezone.now() + timedelta(seconds=10)):
        services.reconcile_payments()
    assert (fresh(order).refunded, toss.books()) == (1000, shop_books())
