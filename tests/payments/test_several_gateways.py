"""Buyers choose among gateways, change their minds, and are charged once."""

from contextlib import nullcontext
from functools import partial
from threading import Event

import pytest

from operations.readiness import has_real_gateway
from orders import services
from orders.paying import pay as paying
from orders.paying import switching
from payments.gateways import toss as toss_adapter
from payments.gateways.base import Gateway
from payments.gateways.stripe import StripeGateway
from payments.models import Payment
from payments.refusals import standing_refusal
from shop.testing.factories import api_client, make_variant
from shop.testing.gateways import shop_books
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, cancel, fresh, place, post
from tests.payments.test_checks import found
from tests.storefront.test_checkout import at_checkout
from tests.support.fake_stripe import error
from tests.support.gateways import SandboxDriver, StripeDriver, TossDriver
from tests.support.guests import EMAIL


@pytest.fixture(autouse=True)
def drivers(fake_stripe, fake_toss, settings):
    settings.SHOP_GATEWAY = "stripe, toss,sandbox"
    return [StripeDriver(fake_stripe), TossDriver(fake_toss), SandboxDriver()]


@pytest.fixture
def order(drivers, customer):
    return place(make_variant(price=3000), customer=customer)


@pytest.fixture
def pay(api, order):
    return lambda **body: post(api, f"orders/{order.pk}/pay/", body)


def taken(drivers):
    """The gateway of each charge and the number of refunds, once the shop's books agree."""
    books = [driver.books() for driver in drivers]
    charges, refunds = (sorted(e for each in books for e in each[side]) for side in (0, 1))
    assert ((charges, refunds), audit()) == (shop_books(), [])
    names = [d.name for d, each in zip(drivers, books, strict=True) for _charge in each[0]]
    return names, len(refunds)


def authenticated_at_toss(pay, fake_toss):
    return fake_toss.submit(pay(gateway="toss").json()["payments"][-1]["id"], 3000)


def test_they_are_listed_in_order_with_the_methods_that_suit_the_currency(client, settings):
    settings.STRIPE_PAYMENT_METHODS, settings.TOSS_PAYMENT_METHODS = "card,ideal", "card,transfer"
    listed = client.get("/api/v1/payment-methods/").json()
    assert [(each["gateway"], list(each["methods"])) for each in listed["results"]] == [
        ("stripe", ["card"]),
        ("toss", ["card", "transfer"]),
        ("sandbox", []),
    ]
    assert listed["next"] is None


def test_the_first_is_the_default(pay):
    assert [each["gateway"] for each in pay().json()["payments"]] == ["stripe"]


@pytest.mark.parametrize(
    "name", ["sandbox", "payments.gateways.sandbox.SandboxGateway", "", ["toss"], 1]
)
def test_one_that_is_not_listed_is_refused(pay, settings, name):
    settings.SHOP_GATEWAY = "stripe,toss"
    answer = pay(gateway=name, token="ok")
    assert (answer.status_code, list(answer.json()["errors"])) == (400, ["gateway"])
    assert not Payment.objects.exists()


def test_an_open_attempt_goes_on_without_being_named(pay, fake_toss, drivers):
    assert pay(**authenticated_at_toss(pay, fake_toss)).json()["status"] == "paid"
    assert taken(drivers) == (["toss"], 0)


def test_the_pages_that_a_buyer_left_take_no_money(pay, client, fake_stripe, fake_toss, drivers):
    stripes_page = pay().json()["redirect_url"]
    from_toss = authenticated_at_toss(pay, fake_toss)
    assert pay(gateway="sandbox", token="ok").json()["status"] == "paid"
    fake_stripe.submit(stripes_page)
    client.get(Payment.objects.get(gateway="toss").return_url, from_toss)
    services.reconcile_payments()
    assert taken(drivers) == (["sandbox"], 0)


def test_a_buyer_who_had_paid_after_all_is_not_charged_again(pay, fake_stripe, drivers):
    fake_stripe.submit(pay().json()["redirect_url"])
    assert pay(gateway="sandbox", token="ok").json()["status"] == "paid"
    assert taken(drivers) == (["stripe"], 0)


def test_nothing_else_starts_until_the_first_is_known_to_be_closed(pay, fake_stripe, drivers):
    pay()
    fake_stripe.trouble("drop", "POST")
    assert pay(gateway="sandbox", token="ok").json()["code"] == "payment_in_progress"
    assert pay(gateway="sandbox", token="ok").json()["status"] == "paid"
    assert taken(drivers) == (["sandbox"], 0)


def test_a_gateway_that_cannot_close_its_page_keeps_its_buyer(pay, monkeypatch):
    monkeypatch.setattr(StripeGateway, "void", Gateway.void)
    page = pay().json()["redirect_url"]
    assert "Finish that one" in pay(gateway="sandbox", token="ok").json()["detail"]
    assert pay().json()["redirect_url"] == page


def test_the_last_attempt_is_not_closed_for_nothing(pay, settings):
    settings.SHOP_RATE_LIMITS, settings.SHOP_MAX_PAYMENT_ATTEMPTS = True, 1
    page = pay().json()["redirect_url"]
    assert pay(gateway="toss").status_code == 429
    assert pay().json()["redirect_url"] == page


def test_a_second_tap_gets_the_same_page(pay, customer, order):
    page, route = pay().json()["redirect_url"], f"orders/{order.pk}/pay/"
    answers = race(partial(post, api_client(customer), route, {}) for _ in range(6))
    assert {answer.json()["redirect_url"] for answer in answers} == {page}


@pytest.mark.parametrize(
    ("guarded", "expected"), [(True, (["toss"], 0)), (False, (["toss", "sandbox"], 1))]
)
def test_one_tab_confirms_at_toss_while_another_pays_elsewhere(
    pay, customer, order, fake_toss, drivers, monkeypatch, guarded, expected
):
    """The control charges twice, and is left with the refund that late money gets."""
    if not guarded:
        for module in (paying, switching):
            monkeypatch.setattr(module, "sole_use_of", nullcontext)
    details = authenticated_at_toss(pay, fake_toss)
    on_its_way, arrives, request = Event(), Event(), toss_adapter._request

    def slow_to_confirm(method, path, *args, **kwargs):
        if path == "confirm":
            on_its_way.set()
            assert arrives.wait(30)
        return request(method, path, *args, **kwargs)

    monkeypatch.setattr(toss_adapter, "_request", slow_to_confirm)
    first = in_background(partial(post, api_client(customer), f"orders/{order.pk}/pay/", details))
    assert on_its_way.wait(30)
    second = pay(gateway="sandbox", token="ok")
    arrives.set()
    assert (first.result().json()["status"], second.status_code) == (
        "paid",
        409 if guarded else 200,
    )
    assert taken(drivers) == expected


def test_a_crowd_of_tabs_pays_each_order_once(customer, fake_stripe, drivers, settings):
    variant = make_variant(price=3000)
    for _round in range(5):
        route = f"orders/{place(variant, customer=customer).pk}/pay/"
        page = post(api_client(customer), route, {}).json()["redirect_url"]
        bodies = [{"gateway": "sandbox", "token": "ok"}] * 3 + [{"gateway": "stripe"}]
        tabs = [partial(post, api_client(customer), route, body) for body in bodies]
        answers = race([*tabs, partial(fake_stripe.submit, page)])
        assert set(tally(answers)) <= {"ok", "payment_in_progress", "payment_declined"}
        assert post(api_client(customer), route, bodies[0]).json()["status"] == "paid"
    charged, refunds = taken(drivers)
    assert (len(charged), refunds) == (5, 0)


@pytest.mark.parametrize("index", [0, 1])
def test_a_gateway_that_was_taken_off_the_list_settles_and_refunds(
    api, order, drivers, settings, index
):
    driver = drivers[index]
    settings.SHOP_GATEWAY = driver.name
    driver.pay_unheard(api, order)
    settings.SHOP_GATEWAY = "sandbox"
    assert driver.announce(Payment.objects.get().pk).status_code == 200
    assert fresh(order).status == "paid"
    cancel(order)
    assert taken(drivers) == ([driver.name], 1)


def test_a_sale_elsewhere_does_not_hide_that_one_gateway_refuses(pay, fake_stripe):
    fake_stripe.trouble(error(401, "api_key_expired"), "POST")
    assert pay().status_code == 503
    assert pay(gateway="sandbox", token="ok").status_code == 200
    assert "api_key_expired" in standing_refusal().problem


def test_each_is_checked_and_one_that_takes_no_money_spoils_the_rest(settings):
    settings.STRIPE_SECRET_KEY, settings.TOSS_SECRET_KEY = "sk_live_1", "live_1"
    assert ([code for code, _text in found()], has_real_gateway()) == (["payments.W002"], False)
    settings.SHOP_GATEWAY = "stripe,toss"
    assert (found(), has_real_gateway()) == ([], True)
    settings.TOSS_SECRET_KEY, settings.TOSS_CLIENT_KEY = "test_1", ""
    assert ([code for code, _text in found()], has_real_gateway()) == (["payments.E002"], False)


def test_a_buyer_chooses_at_checkout_and_again_on_the_orders_page(drivers):
    tab = at_checkout(make_variant(price=3000, taxable=False, requires_shipping=False))
    assert tab.fields["gateway"] == "stripe"
    assert "This field is required" in tab.press("Place order", gateway="toss").text
    assert tab.fields["gateway"] == "toss"
    assert tab.press("Place order", email=EMAIL).path.endswith("/toss/")
    assert tab.open(f"/orders/{Payment.objects.get().subject}/").fields["gateway"] == "toss"
    assert "does not offer this way" in tab.press("Pay", gateway="cash").text
    tab.press("Pay", gateway="sandbox")
    assert taken(drivers) == (["sandbox"], 0)
