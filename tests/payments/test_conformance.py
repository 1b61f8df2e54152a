"""What every gateway must do, seen through the HTTP API and in the gateway's own books."""

from functools import partial

import pytest

from orders import services
from payments.models import Payment, Refund
from payments.selectors import refunds_needing_attention
from tests.support.factories import api_client, counters, make_variant
from tests.support.gateways import impatience, shop_books
from tests.support.racing import race, tally
from tests.support.shopping import audit, fresh, lapse, place, post, ship

hosted = pytest.mark.parametrize("gateway", ["stripe", "toss"], indirect=True)


@pytest.fixture
def variant(gateway):
    return make_variant(stock=3, price=1000)


@pytest.fixture
def order(variant, customer):
    return place((variant, 3), customer=customer)


def agreed_amounts(gateway):
    """What was charged and refunded, once the shop is seen to have the same on record."""
    assert (gateway.books(), audit()) == (shop_books(), [])
    return tuple(sorted(amount for _, amount in entries) for entries in gateway.books())


def ask_return(api, order, quantity):
    body = {"lines": [{"line": order.items[0].pk, "quantity": quantity}]}
    asked = post(api, f"orders/{order.pk}/returns/", body, key=f"return-{quantity}")
    return f"staff/returns/{asked.json()['id']}/approve/"


def test_pay(gateway, api, order, variant):
    response = gateway.pay(api, order)
    assert (response.status_code, response.json()["status"]) == (200, "paid")
    assert (agreed_amounts(gateway), counters(variant)) == (([3000], []), (3, 0, 3, 0))


def test_decline_and_retry(gateway, api, order, variant):
    # Stripe shows a decline on its own page, which stays open.
    expected = 202 if gateway.name == "stripe" else 402
    assert gateway.pay(api, order, "decline").status_code == expected
    assert (agreed_amounts(gateway), counters(variant)) == (([], []), (3, 3, 0, 0))
    assert gateway.pay(api, order).json()["status"] == "paid"
    assert agreed_amounts(gateway) == ([3000], [])


def test_timeout_after_charge(gateway, api, order, settings):
    details = gateway.prepare(api, order)
    with impatience(settings):
        response = gateway.submit_unheard(api, order, details, "hang")
    assert (response.status_code, response.json()["status"]) == (202, "pending")
    gateway.forget_keys()
    services.reconcile_payments()
    assert (fresh(order).status, agreed_amounts(gateway)) == ("paid", ([3000], []))


def test_double_submit(gateway, api, customer, order, variant):
    details = gateway.prepare(api, order)
    route = f"orders/{order.pk}/pay/"
    answers = race(partial(post, api_client(customer), route, details) for _ in range(6))
    assert set(tally(answers)) <= {"ok", "payment_in_progress"}
    assert (fresh(order).status, Payment.objects.count()) == ("paid", 1)
    assert (agreed_amounts(gateway), counters(variant)) == (([3000], []), (3, 0, 3, 0))


@hosted
def test_a_double_click_opens_one_page(gateway, customer, order):
    route = f"orders/{order.pk}/pay/"
    answers = race(partial(post, api_client(customer), route, {}) for _ in range(6))
    pages = {answer.json()["redirect_url"] for answer in answers if answer.status_code == 202}
    assert pages == {Payment.objects.get().redirect_url}


def test_wrong_amount(gateway, api, order, variant):
    gateway.pay_unheard(api, order)
    gateway.change_amount(Payment.objects.get().pk, 2999)
    services.reconcile_payments()
    assert (fresh(order).status, counters(variant)) == ("pending", (3, 3, 0, 0))
    assert agreed_amounts(gateway) == ([2999], [2999])


def test_forged_webhook(gateway, api, order):
    gateway.pay(api, order, "decline")
    answer = gateway.announce(Payment.objects.get().pk, forged=True)
    # Only Stripe signs. The others are asked, and deny it.
    assert answer.status_code == (400 if gateway.name == "stripe" else 200)
    assert (fresh(order).status, agreed_amounts(gateway)) == ("pending", ([], []))
    assert gateway.deliver(b"\xff{", {}).status_code == 400


def test_a_webhook_settles_once_however_often_and_late_it_comes(gateway, api, order, variant):
    gateway.pay_unheard(api, order)
    announce = partial(gateway.announce, Payment.objects.get().pk)
    assert tally(race([announce] * 3)) == {"ok": 3}
    assert (fresh(order).status, counters(variant)) == ("paid", (3, 0, 3, 0))
    post(api, f"orders/{order.pk}/cancel/")
    assert announce().status_code == 200
    assert (fresh(order).status, agreed_amounts(gateway)) == ("cancelled", ([3000], [3000]))


def test_partial_refund(gateway, api, staff_api, order):
    gateway.pay(api, order)
    ship(order)
    post(staff_api, ask_return(api, order, 1))
    assert (fresh(order).refunded, agreed_amounts(gateway)) == (1000, ([3000], [1000]))
    post(staff_api, ask_return(api, order, 2))
    assert (fresh(order).refunded, agreed_amounts(gateway)) == (3000, ([3000], [1000, 2000]))


def test_repeated_refund(gateway, api, staff, staff_api, order):
    gateway.pay(api, order)
    ship(order)
    approve = ask_return(api, order, 1)
    approvals = [partial(post, api_client(staff), approve) for _ in range(3)]
    assert tally(race([*approvals, services.reconcile_payments])) == {"ok": 4}
    gateway.forget_keys()
    post(staff_api, approve)
    services.reconcile_payments()
    assert agreed_amounts(gateway) == ([3000], [1000])


@hosted
def test_an_abandoned_page_is_closed_and_the_stock_goes_back(gateway, api, order, variant):
    post(api, f"orders/{order.pk}/pay/", {})
    lapse(order)
    services.reconcile_payments()
    services.expire_reservations()
    assert (Payment.objects.get().status, fresh(order).status) == ("failed", "expired")
    assert (agreed_amounts(gateway), counters(variant)) == (([], []), (3, 0, 0, 0))


@hosted
@pytest.mark.parametrize("how", ["drop", "error_after", "error_before"])
def test_a_refund_without_an_answer_is_made_once(gateway, api, staff_api, order, how):
    gateway.pay(api, order)
    ship(order)
    gateway.fake.trouble(how, "POST")
    post(staff_api, ask_return(api, order, 1))
    assert Refund.objects.get().status == "processing"
    gateway.forget_keys()
    services.reconcile_payments()
    assert agreed_amounts(gateway) == ([3000], [1000])


@hosted
def test_a_refund_can_wait_then_succeed_then_fail(gateway, api, order):
    gateway.pay(api, order)
    gateway.delay_refunds()
    post(api, f"orders/{order.pk}/cancel/")
    services.reconcile_payments()
    assert (Refund.objects.get().status, fresh(order).refunded) == ("processing", 0)
    gateway.announce_refund(succeeded=True)
    assert agreed_amounts(gateway) == ([3000], [3000])
    gateway.announce_refund(succeeded=False)
    assert agreed_amounts(gateway) == ([3000], [])
    assert refunds_needing_attention().get().failure_reason
