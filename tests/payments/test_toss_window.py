from uuid import uuid4

import pytest
from django.contrib.staticfiles import finders
from django.utils import timezone

from payments.models import Payment
from shop.testing.factories import make_variant
from shop.testing.shopping import fresh, lapse, pay, place
from tests.support.gateways import toss_window_of


@pytest.fixture
def order(fake_toss, settings):
    settings.SHOP_NAME = "</script><b>Shop"
    return pay(place(make_variant(price=15000)))


@pytest.fixture
def payment(order):
    return order.payments[0]


def test_the_page_opens_the_window_for_the_stored_charge(client, fake_toss, payment):
    page = client.get(payment.redirect_url, {"amount": 100})
    window = toss_window_of(page)
    assert window["clientKey"] == fake_toss.client_key
    assert window["request"]["amount"] == {"currency": "KRW", "value": 15000}
    assert window["request"]["orderName"] == payment.description
    assert "<b>" not in page.text
    assert fake_toss.secret_key not in page.text
    assert "tosspayments.com" in page["Content-Security-Policy"]
    assert finders.find("payments/toss_window.js")


@pytest.mark.parametrize("change", [{"status": "failed"}, {"deadline": timezone.now()}])
def test_a_payment_that_is_over_leads_back(client, payment, change):
    Payment.objects.update(**change)
    assert client.get(payment.redirect_url).url == payment.return_url


def test_only_a_toss_payment_has_the_page(client, payment):
    Payment.objects.update(gateway="sandbox")
    assert client.get(payment.redirect_url).status_code == 404
    assert client.get(f"/payments/{uuid4()}/toss/").status_code == 404


def test_the_return_url_confirms_only_the_right_amount(client, fake_toss, order, payment):
    assert client.get(payment.return_url, fake_toss.submit(payment.pk, 100)).status_code == 400
    assert fresh(order).status == "pending"
    assert client.get(payment.return_url, fake_toss.submit(payment.pk, 15000)).status_code == 302
    assert fresh(order).status == "paid"


def test_a_buyer_who_returns_after_the_hold_is_not_charged(client, fake_toss, order, payment):
    details = fake_toss.submit(payment.pk, 15000)
    lapse(order)
    client.get(payment.return_url, details)
    assert fake_toss.payment_of(payment.pk)["status"] == "IN_PROGRESS"
    assert Payment.objects.get().status == "failed"
