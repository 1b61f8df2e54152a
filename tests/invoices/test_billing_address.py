import pytest

from addresses.billing import tidy_vat_id
from orders.models import Order
from shop.testing.factories import api_client, make_variant
from shop.testing.shopping import post_order
from tests.storefront.test_checkout import at_checkout
from tests.support.addresses import BERLIN
from tests.support.guests import EMAIL
from tests.support.invoices import papers


@pytest.mark.parametrize(
    ("typed", "country", "stored"),
    [
        ("de 136 695 976", "DE", "DE136695976"),
        ("136695976", "DE", "DE136695976"),
        ("ATU13585627", "DE", "ATU13585627"),
        ("1168200276", "KR", "116-82-00276"),
        ("DE136695977", "DE", None),
        ("DE136695977", "HK", None),
        ("12345678", "HK", "12345678"),
        ("=1+1", "HK", None),
    ],
)
def test_a_vat_id_is_checked_by_its_digits(typed, country, stored):
    assert tidy_vat_id(typed, country) == stored


def test_the_api_stores_it_and_a_retry_must_repeat_it(customer):
    client, variant = api_client(customer), make_variant()
    billing = {**BERLIN, "name": "", "company": "Roth GmbH", "vat_id": "de136695976"}
    order = post_order(client, variant, key="a", billing_address=billing).json()
    assert order["billing_address"].items() >= {**billing, "vat_id": "DE136695976"}.items()
    assert post_order(client, variant, key="a", billing_address=billing).status_code == 200
    assert post_order(client, variant, key="a").json()["code"] == "idempotency_key_reused"
    refused = post_order(client, variant, billing_address={**billing, "vat_id": "DE1"}).json()
    assert list(refused["errors"]) == ["billing_address.vat_id"]


def test_a_company_at_checkout_is_at_the_delivery_address(goods):
    tab = at_checkout(goods[0])
    tab.press("Review order", email=EMAIL, **BERLIN, billing_company="Roth", billing_vat_id="DE1")
    assert "not a valid VAT id" in tab.text
    tab.press("Place order", billing_vat_id="136695976")
    lines = ["Roth", "Jo Roth", "Torstraße 1", "10119 Berlin", "Germany"]
    assert papers()[0].buyer == {"lines": lines, "vat_id": "DE136695976"}


def test_an_order_with_nothing_to_ship_can_have_one():
    tab = at_checkout(make_variant(requires_shipping=False, taxable=False))
    tab.press("Place order", email=EMAIL, billing_company="Roth")
    assert not Order.objects.exists()
    tab.press("Place order", **{f"billing_{name}": text for name, text in BERLIN.items()})
    assert Order.objects.get().billing_address == {**BERLIN, "company": "Roth"}


def test_checkout_does_not_ask_while_invoices_are_off(settings):
    settings.SHOP_INVOICES = False
    assert "billing_company" not in at_checkout().fields
