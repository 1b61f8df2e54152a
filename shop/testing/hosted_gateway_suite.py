"""What a gateway must also do if it has a page of its own. Import * from this as well."""

import shop.testing.needs_django  # noqa: F401

# isort: split
from functools import partial

import pytest
from rest_framework.test import APIClient

from accounts.models import User
from catalog.models import Variant
from orders import services
from orders.models import Order
from payments.models import Payment, Refund
from payments.selectors import refunds_needing_attention
from shop.testing.factories import api_client, counters
from shop.testing.gateway_suite import only_gateway, order, variant  # noqa: F401
from shop.testing.gateways import Driver, agreed_amounts, ask_return
from shop.testing.racing import race
from shop.testing.shopping import fresh, lapse, post, ship


def test_a_double_click_opens_one_page(gateway: Driver, customer: User, order: Order) -> None:
    route = f"orders/{order.pk}/pay/"
    answers = race(partial(post, api_client(customer), route, {}) for _ in range(6))
    pages = {answer.json()["redirect_url"] for answer in answers if answer.status_code == 202}
    assert pages == {Payment.objects.get().redirect_url}


def test_an_abandoned_page_is_closed_and_the_stock_goes_back(
    gateway: Driver, api: APIClient, order: Order, variant: Variant
) -> None:
    post(api, f"orders/{order.pk}/pay/", {})
    lapse(order)
    services.reconcile_payments()
    services.expire_reservations()
    assert (Payment.objects.get().status, fresh(order).status) == ("failed", "expired")
    assert (agreed_amounts(gateway), counters(variant)) == (([], []), (3, 0, 0, 0))


@pytest.mark.parametrize("how", ["drop", "error_after", "error_before"])
def test_a_refund_without_an_answer_is_made_once(
    gateway: Driver, api: APIClient, staff_api: APIClient, order: Order, how: str
) -> None:
    gateway.pay(api, order)
    ship(order)
    gateway.trouble(how, "POST")
    post(staff_api, ask_return(api, order, 1))
    assert Refund.objects.get().status == "processing"
    gateway.forget_keys()
    services.reconcile_payments()
    assert agreed_amounts(gateway) == ([3000], [1000])


def test_a_refund_can_wait_then_succeed_then_fail(
    gateway: Driver, api: APIClient, order: Order
) -> None:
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
