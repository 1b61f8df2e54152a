"""Each method that Stripe and Toss can offer, from the setting to the refund."""

import pytest

from orders import services
from payments.models import Payment
from shop.testing.factories import counters, make_variant
from shop.testing.gateways import agreed_amounts, ask_return
from shop.testing.shopping import expire, fresh, lapse, place, post, ship
from tests.payments.test_checks import found
from tests.support.gateways import toss_window_of

METHODS = ["stripe:card", "stripe:paypal", "stripe:klarna", "stripe:ideal"]
METHODS += ["toss:card", "toss:transfer"]
each_method = pytest.mark.parametrize("gateway", METHODS, indirect=True)


@pytest.fixture
def variant(gateway):
    return make_variant(stock=3, price=1000)


@pytest.fixture
def order(variant, customer):
    return place((variant, 3), customer=customer)


def method_used(gateway):
    charge_id = Payment.objects.get(applied=True).pk
    if gateway.name == "toss":
        return {"카드": "card", "계좌이체": "transfer"}[
            gateway.fake.payment_of(charge_id)["method"]
        ]
    return gateway.fake.intents[gateway.fake.session_of(charge_id)["payment_intent"]]["method"]


@each_method
def test_decline_pay_and_refund_in_two_parts(gateway, api, staff_api, order, variant):
    gateway.pay(api, order, "decline")
    assert (agreed_amounts(gateway), counters(variant)) == (([], []), (3, 3, 0, 0))
    assert gateway.pay(api, order).json()["status"] == "paid"
    assert method_used(gateway) == gateway.method
    ship(order)
    post(staff_api, ask_return(api, order, 1))
    post(staff_api, ask_return(api, order, 2))
    assert agreed_amounts(gateway) == ([3000], [1000, 2000])


@each_method
def test_a_buyer_who_walks_away_midway_cannot_pay_afterwards(gateway, api, client, order, variant):
    if gateway.name == "toss":
        details = gateway.prepare(api, order)
    else:
        details, page = {}, post(api, f"orders/{order.pk}/pay/", {}).json()["redirect_url"]
        gateway.fake.submit(page, method=gateway.method, result="requires_action")
    lapse(order)
    services.reconcile_payments()
    services.expire_reservations()
    if gateway.name == "stripe":
        gateway.fake.submit(page, method=gateway.method)
    client.get(Payment.objects.get().return_url, details)
    assert (Payment.objects.get().status, fresh(order).status) == ("failed", "expired")
    assert (agreed_amounts(gateway), counters(variant)) == (([], []), (3, 0, 0, 0))


@each_method
@pytest.mark.parametrize(
    ("sold_since", "status", "refunds"), [(False, "paid", []), (True, "expired", [3000])]
)
def test_late_money(gateway, api, order, variant, sold_since, status, refunds):
    gateway.pay_unheard(api, order)
    expire(order)
    assert fresh(order).status == "expired"
    if sold_since:
        place(variant)
    services.reconcile_payments()
    assert (fresh(order).status, agreed_amounts(gateway)) == (status, ([3000], refunds))


@pytest.mark.parametrize("gateway", ["toss:transfer"], indirect=True)
def test_a_card_that_was_left_in_toss_window_is_not_charged_too(gateway, api, client, order):
    page = client.get(post(api, f"orders/{order.pk}/pay/", {}).json()["redirect_url"])
    assert 'data-method="TRANSFER"' in page.text
    by_card = gateway.fake.submit_request(toss_window_of(page)["request"])
    gateway.pay(api, order)
    client.get(Payment.objects.get().return_url, by_card)
    assert (method_used(gateway), agreed_amounts(gateway)) == ("transfer", ([3000], []))


@pytest.mark.parametrize(
    ("fake", "methods", "expected"),
    [
        ("stripe", " card, PayPal ,klarna,", []),
        ("stripe", "card,sepa_debit", [("E004", "days")]),
        ("stripe", "card,paypl", [("E005", "paypl")]),
        ("stripe", "card,ideal", [("W003", "EUR")]),
        ("stripe", "ideal", [("E006", "EUR")]),
        ("toss", "card,transfer", []),
        ("toss", "card,virtual_account", [("E004", "days")]),
        ("toss", "paypal", [("E005", "paypal")]),
    ],
)
def test_the_methods_are_checked_at_start_up(request, settings, fake, methods, expected):
    request.getfixturevalue(f"fake_{fake}")
    setattr(settings, f"{fake.upper()}_PAYMENT_METHODS", methods)
    for (code, message), (wanted, word) in zip(found(), expected, strict=True):
        assert (code, word in message) == (f"payments.{wanted}", True)


@pytest.mark.parametrize("gateway", ["toss:transfer"], indirect=True)
def test_the_cash_receipt_is_chosen_before_the_button_that_leaves(gateway, api, client, order):
    page = client.get(post(api, f"orders/{order.pk}/pay/", {}).json()["redirect_url"]).text
    assert page.index('id="cash-receipt"') < page.index('data-method="TRANSFER"')
