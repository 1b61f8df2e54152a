"""No way of ordering gets round tax or a surcharge by leaving out the address, or part of it."""

import pytest

from drops.models import Entry, Place
from orders import services
from orders.models import Order, ShippingMethod, TaxRate
from shop.testing.factories import make_coupon, make_product, make_variant
from shop.testing.shopping import fresh, pay, place, post, post_order
from tests.storefront.test_checkout import at_checkout
from tests.support.addresses import BERLIN, HONG_KONG, JEJU, NEW_YORK, OREGON, without
from tests.support.candidates import close, enter, open_raffle, run
from tests.support.guests import EMAIL

VAGUE = without(NEW_YORK, "region", "postal_code")
BOTH = ["address.region", "address.postal_code"]


def named(answer):
    assert answer.status_code == 400, answer.json()
    return list(answer.json()["errors"])


@pytest.fixture
def method(db):
    """Goods of 100.00 cost 131.25 in New York: 5.00 of shipping, 20.00 extra, and 5% of tax."""
    TaxRate.objects.create(country="US", region="NY", percent=5)
    method = ShippingMethod.objects.create(name="Post", price=500)
    method.surcharges.create(country="US", postal_from="100", postal_to="102", amount=2000)
    return method.pk


@pytest.mark.parametrize("ships", [True, False])
def test_an_order_that_could_owe_tax_needs_an_address_but_a_quote_does_not(api, customer, ships):
    TaxRate.objects.create(country="DE", percent=19)
    variant = make_variant(price=10_000, requires_shipping=ships)
    assert named(post_order(api, variant)) == ["address"]
    services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=1)
    assert named(post(api, "cart/checkout/", {}, key="k")) == ["address"]
    assert not Order.objects.exists()
    quote = post(api, "orders/quote/", {"lines": [{"variant": variant.pk, "quantity": 1}]})
    assert quote.json()["total"] == 10_000
    assert post_order(api, variant, address=BERLIN).json()["total"] == 11_900


def test_a_shops_own_tax_needs_an_address_too(api, settings):
    settings.SHOP_TAX_CALCULATOR = "never.called"
    assert named(post_order(api, make_variant())) == ["address"]


def test_an_order_that_can_owe_no_tax_needs_none(api, customer):
    TaxRate.objects.create(country="DE", percent=19)
    free = make_coupon(claimed_by=[customer], percent_off=100).code
    assert post_order(api, make_variant(taxable=False)).status_code == 201
    assert post_order(api, make_variant(), coupon=free).status_code == 201


def test_a_checkout_page_from_before_the_first_rate_asks_for_the_address():
    tab = at_checkout()
    TaxRate.objects.create(country="DE", percent=19)
    tab.press("Place order", email=EMAIL)
    assert ("country" in tab.fields, Order.objects.exists()) == (True, False)


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        (VAGUE, BOTH),
        (without(NEW_YORK, "region"), ["address.region"]),
        (NEW_YORK | {"region": "Nwe Yrok"}, ["address.region"]),
        (without(NEW_YORK, "postal_code"), ["address.postal_code"]),
        (NEW_YORK | {"postal_code": "1OOO1"}, ["address.postal_code"]),
        (NEW_YORK | {"postal_code": "1OOO1", "confirmed": True}, ["address.postal_code"]),
        (NEW_YORK | {"region": "OR"}, ["address.postal_code"]),
        (NEW_YORK | {"region": "OR", "confirmed": True}, ["address.postal_code"]),
    ],
)
def test_a_region_or_code_that_the_price_depends_on_must_be_usable(api, method, address, fields):
    variant = make_variant(price=10_000)
    assert named(post_order(api, variant, address=address, shipping_method=method)) == fields
    whole = post_order(api, variant, address=NEW_YORK, shipping_method=method)
    assert whole.json()["total"] == 13_125


def test_only_what_the_countrys_prices_depend_on_is_required(api, method):
    TaxRate.objects.create(country="DE", percent=19)
    TaxRate.objects.create(country="KR", postal_prefix="63", percent=5)

    def order(address, **variant):
        return post_order(api, make_variant(**variant), address=address, shipping_method=method)

    assert order(without(BERLIN, "postal_code")).status_code == 201
    assert order(without(JEJU, "region")).status_code == 201
    assert named(order(without(JEJU, "postal_code"))) == ["address.postal_code"]
    assert order(VAGUE, taxable=False, requires_shipping=False).status_code == 201


def test_a_stored_rate_for_a_field_that_the_country_lacks_locks_nobody_out(api):
    TaxRate.objects.create(country="DE", region="Bayern", percent=19)
    TaxRate.objects.create(country="HK", postal_prefix="0", percent=1)
    for address in [BERLIN, HONG_KONG]:
        assert post_order(api, make_variant(), address=address).status_code == 201


@pytest.mark.parametrize("address", [None, VAGUE])
def test_the_retry_of_a_placed_order_still_gets_it(api, address):
    variant = make_variant()
    first = post_order(api, variant, address=address, key="k").json()
    TaxRate.objects.create(country="US", region="NY", percent=5)
    retry = post_order(api, variant, address=address, key="k")
    assert (retry.status_code, retry.json()["id"]) == (200, first["id"])
    assert post_order(api, variant, address=address).status_code == 400


def test_checkout_asks_for_an_optional_field_that_the_tax_depends_on():
    TaxRate.objects.create(country="IE", region="Co. Dublin", percent=10)
    dublin = {"name": "Ann", "line1": "1 Road", "city": "Dublin", "country": "IE"}
    tab = at_checkout().press("Review order", **dublin, email=EMAIL)
    assert ("County (optional)" in tab.text, "Place order" in tab.text) == (False, False)
    assert "Place order and pay $11.00" in tab.press("Review order", region="Co. Dublin").text


def test_a_raffle_entry_and_a_place_on_a_waitlist_are_refused_at_once(api, method):
    variant = make_variant()
    url = f"/api/v1/raffles/{open_raffle(variant).pk}/entry/"
    assert named(api.put(url, {"variant": variant.pk, "address": VAGUE})) == BOTH
    sold_out = make_variant(stock=0, product=make_product(waitlist=True))
    assert named(api.put(f"/api/v1/waitlist/{sold_out.pk}/", {"address": VAGUE})) == BOTH
    assert not Entry.objects.exists()
    assert not Place.objects.exists()


def test_a_winner_whose_address_no_longer_tells_the_tax_completes_it(api, customer):
    variant = make_variant(price=10_000)
    raffle = open_raffle(variant)
    enter(raffle, variant, customer, address=VAGUE)
    TaxRate.objects.create(country="US", region="NY", percent=5)
    close(raffle)
    [entry] = run(raffle)
    assert entry.order.needs_address
    url = f"/api/v1/orders/{entry.order.pk}/"
    assert named(api.patch(url, {"address": VAGUE})) == ["address.region"]
    assert api.patch(url, {"address": NEW_YORK}).json()["total"] == 10_500


def test_a_paid_order_cannot_move_to_such_an_address(api, staff_api, customer, method):
    order = pay(place(make_variant(), customer=customer, address=OREGON, shipping_method=method))
    assert named(api.patch(f"/api/v1/orders/{order.pk}/", {"address": VAGUE})) == BOTH
    for keep_total in [False, True]:
        body = {"address": VAGUE, "keep_total": keep_total}
        assert named(staff_api.patch(f"/api/v1/staff/orders/{order.pk}/", body)) == BOTH
    assert fresh(order).address == OREGON
