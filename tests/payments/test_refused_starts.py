"""A gateway that starts no payments stops every sale, so staff must hear of it."""

import pytest

from backoffice.dashboard.attention import faults
from payments.gateways.base import Outcome, State
from payments.gateways.sandbox import SandboxGateway
from shop.testing.factories import make_variant
from shop.testing.shopping import fresh, place, post
from tests.support.fake_stripe import error

stripe = pytest.mark.parametrize("gateway", ["stripe"], indirect=True)


@pytest.fixture
def order(gateway, customer):
    return place(make_variant(price=9500), customer=customer)


def warnings():
    return [each.text for each in faults() if "gateway" in each.text]


@stripe
def test_an_account_with_managed_payments_takes_a_plain_payment(gateway, api, order):
    gateway.fake.managed_payments = True
    gateway.pay(api, order)
    assert fresh(order).status == "paid"


@stripe
@pytest.mark.parametrize("refusal", [(400, "account_invalid"), (401, "api_key_expired")])
def test_staff_see_stripes_words_until_a_payment_succeeds(gateway, api, order, refusal):
    gateway.fake.trouble(error(*refusal), "POST")
    to_buyer = post(api, f"orders/{order.pk}/pay/", {})
    [warning] = warnings()
    assert (refusal[1] in warning, refusal[1] in to_buyer.text) == (True, False)
    gateway.pay(api, order)
    assert warnings() == []


def test_so_they_do_for_a_gateway_of_the_shops_own(api, customer, monkeypatch):
    refused = Outcome(state=State.FAILED, never_started=True, reason="No such merchant.")
    monkeypatch.setattr(SandboxGateway, "charge", lambda *args: refused)
    post(api, f"orders/{place(make_variant(), customer=customer).pk}/pay/", {"token": "ok"})
    assert "No such merchant." in warnings()[0]


def test_a_declined_card_is_no_fault_of_the_shop(api, customer):
    post(api, f"orders/{place(make_variant(), customer=customer).pk}/pay/", {"token": "decline"})
    assert warnings() == []
