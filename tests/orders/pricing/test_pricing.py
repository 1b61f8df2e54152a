from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.money import percent_of, split, to_minor
from coupons.models import Coupon
from orders.models import ShippingMethod, TaxRate
from payments.models import SandboxCharge
from shop.testing.factories import make_coupon, make_variant
from shop.testing.shopping import ADDRESS, audit, pay, place, post, post_order


def test_yen_reach_the_gateway_whole(settings, customer):
    settings.SHOP_CURRENCY = "JPY"
    coupon = make_coupon(percent_off=10, claimed_by=[customer])
    variant = make_variant(price=to_minor(Decimal("1990")))
    pay(place(variant, customer=customer, coupon=coupon.code))
    assert list(SandboxCharge.objects.values_list("amount", "currency")) == [(1791, "JPY")]
    with pytest.raises(ValueError, match="more decimals"):
        to_minor(Decimal("19.50"))


@pytest.mark.parametrize(("amount", "percent", "part"), [(105, 10, 11), (104, 10, 10), (25, 10, 3)])
def test_a_percentage_is_rounded_half_up(amount, percent, part):
    assert percent_of(amount, percent) == part


@pytest.mark.parametrize(("currency", "places"), [("JPY", 0), ("USD", 2), ("KWD", 3)])
@given(data=st.data())
def test_the_parts_of_a_discount_add_up(currency, places, data):
    money = st.decimals(0, 100_000, places=places).map(lambda major: to_minor(major, currency))
    subtotals = data.draw(st.lists(money, min_size=1, max_size=12))
    coupon = data.draw(
        st.builds(Coupon, amount_off=money)
        | st.builds(Coupon, percent_off=st.decimals("0.01", 100, places=2))
    )
    discount = coupon.discount_on(sum(subtotals))
    parts = split(discount, subtotals)
    assert sum(parts) == discount <= sum(subtotals)
    assert all(0 <= part <= subtotal for part, subtotal in zip(parts, subtotals, strict=True))


@pytest.mark.parametrize(
    ("included", "tax", "total", "line_totals"),
    [(False, 570, 3570, [991, 1984]), (True, 479, 3000, [833, 1667])],
)
def test_a_quote_is_exactly_what_the_order_costs(api, customer, included, tax, total, line_totals):
    method = ShippingMethod.objects.create(name="Post", countries=["DE"], price=500)
    TaxRate.objects.create(country="DE", percent=19, included=included)
    body = {
        "lines": [{"variant": make_variant(price=1000).pk, "quantity": n} for n in (1, 2)],
        "coupon": make_coupon(amount_off=500, claimed_by=[customer]).code,
        "address": {**ADDRESS, "country": "de"},
        "shipping_method": method.pk,
    }
    quote = post(api, "orders/quote/", body).json()
    order = post(api, "orders/", body, key="k").json()
    assert (quote["shipping"], quote["tax"], quote["total"]) == (500, tax, total)
    assert [line["total"] for line in quote["lines"]] == line_totals
    for line in order["lines"]:
        del line["id"]
        places = "shipped", "cancelled", "returned", "lost"
        assert not any(line.pop(f"{place}_quantity") for place in places)
    assert {name: order[name] for name in quote} == quote
    assert post(api, "orders/quote/", body).json()["code"] == "coupon_not_usable"
    assert audit() == []


def test_shipping_is_free_from_its_threshold_after_the_discount(customer):
    method = ShippingMethod.objects.create(name="Post", price=500, free_above=2000)
    variant, coupon = make_variant(price=1000), make_coupon(amount_off=1, claimed_by=[customer])
    terms = {"address": ADDRESS, "shipping_method": method.pk, "customer": customer}
    assert place((variant, 2), **terms).shipping == 0
    assert place((variant, 2), coupon=coupon.code, **terms).shipping == 500


def test_an_order_keeps_its_shipping_and_tax_when_the_rates_change(api):
    method = ShippingMethod.objects.create(name="Post", price=500)
    TaxRate.objects.create(country="DE", percent=10)
    order = post_order(api, make_variant(), address=ADDRESS, shipping_method=method.pk).json()
    method.delete()
    TaxRate.objects.update(percent=50)
    assert (order["total"], order["shipping_method_name"]) == (1650, "Post")
    assert api.get(f"/api/v1/orders/{order['id']}/").json() == order


def test_address_and_method_are_required_once_the_shop_ships(api):
    variant = make_variant()
    method = ShippingMethod.objects.create(name="Post", countries=["FR"], price=500)
    for terms, fields in [
        ({}, ["address", "shipping_method"]),
        ({"address": ADDRESS, "shipping_method": method.pk}, ["shipping_method"]),
        ({"address": ADDRESS, "shipping_method": method.pk + 1}, ["shipping_method"]),
        ({"address": {**ADDRESS, "country": "ZZ"}}, ["address.country"]),
    ]:
        assert list(post_order(api, variant, **terms).json()["errors"]) == fields


def test_shipping_methods_are_listed_by_country(client):
    ShippingMethod.objects.create(name="France", countries=["FR"], price=100)
    ShippingMethod.objects.create(name="Germany", countries=["AT", "DE"], price=300)
    ShippingMethod.objects.create(name="World", price=200)
    methods = client.get("/api/v1/shipping-methods/?country=de").json()["results"]
    assert [method["name"] for method in methods] == ["World", "Germany"]
