"""A buyer at a phone, in a shop with two gateways, whose pages are stand-ins."""

import pytest

from tests.browser.visitors import PHONE, Visitors, press, shows
from tests.support.chromium import faults_on
from tests.support.fake_stripe import FakeStripe
from tests.support.fake_toss import FakeToss
from tests.support.migrated import cloned_shop

_PRODUCT = """
from shop.testing.factories import make_product, make_variant
make_variant(product=make_product(handle="zine"), price=15000, requires_shipping=False)
"""


@pytest.fixture
def stripe():
    with FakeStripe() as fake:
        yield fake


@pytest.fixture
def toss():
    with FakeToss() as fake:
        yield fake


@pytest.fixture
def page(browser, stripe, toss):
    with cloned_shop(
        SHOP_CURRENCY="KRW",
        SHOP_GATEWAY="stripe,toss",
        STRIPE_API_URL=stripe.url,
        STRIPE_SECRET_KEY=stripe.secret_key,
        STRIPE_WEBHOOK_SECRET=stripe.webhook_secret,
        TOSS_API_URL=toss.url,
        TOSS_CLIENT_KEY=toss.client_key,
        TOSS_SECRET_KEY=toss.secret_key,
        TOSS_PAYMENT_METHODS="card,transfer",
        no_proxy="127.0.0.1",
    ) as shop:
        shop.manage("shell", "--command", _PRODUCT)
        visitors = Visitors(browser, f"http://127.0.0.1:{shop.start_web(workers=1)}")
        page = visitors.arrive("/products/zine/", viewport=PHONE)
        toss.stand_in_for_window(page)
        yield page
        visitors.leave()
        assert [each for each in visitors.faults if not each.startswith("Another origin")] == []


def test_a_buyer_leaves_stripe_for_a_transfer_with_a_business_receipt(page, stripe, toss):
    press(page, "Buy now")
    page.get_by_label("Email").fill("buyer@example.com")
    assert faults_on(page) == []
    press(page, "Place order")
    assert page.get_by_label("Email").input_value() == "buyer@example.com"
    page.get_by_role("link", name="Back").click()
    page.get_by_role("radio", name="Toss Payments").check()
    assert faults_on(page) == []
    press(page, "Pay")
    page.get_by_label("Cash receipt").select_option("지출증빙")
    assert faults_on(page) == []
    press(page, "Bank transfer")
    press(page, "Approve")
    shows(page, "Paid")
    [session], [payment] = stripe.sessions.values(), toss.payments.values()
    assert (session["status"], payment["status"]) == ("expired", "DONE")
    assert payment["cashReceipt"] == {"type": "지출증빙", "amount": 15000}
