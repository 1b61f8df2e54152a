import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from orders import services
from orders.models import ShippingMethod, TaxRate
from orders.placing.batch import place_orders
from orders.placing.requests import OrderRequest
from orders.pricing.totals import reprice_order
from orders.services import Line, Terms
from shop.testing.factories import api_client, make_coupon, make_customers, make_staff, make_variant
from shop.testing.shopping import audit, fresh, place, post, post_order
from tests.support.addresses import BERLIN, JEJU, NEW_YORK, OREGON, SEOUL

BANDS = [{"up_to_grams": 3000, "price": 1200}, {"up_to_grams": 500, "price": 500}]
ISLAND = {"country": "KR", "postal_from": "63000", "postal_to": "63644", "amount": 3000}


@pytest.fixture
def add_method(staff_api):
    return _adder(staff_api, "staff/shipping-methods/", name="Post", price=500)


@pytest.fixture
def add_rate(staff_api):
    return _adder(staff_api, "staff/tax-rates/", country="US")


def _adder(client, route, **defaults):
    def add(**body):
        response = post(client, route, defaults | body)
        assert response.status_code == 201, response.json()
        return response.json()["id"]

    return add


def offered(variant, quantity=1, address=NEW_YORK, **terms):
    lines = [Line(variant.pk, quantity)]
    options = services.shipping_options(lines=lines, address=address, **terms)
    return [(option.name, option.price) for option in options]


def test_new_york_pays_its_tax_and_oregon_none(api, add_method, add_rate):
    variant, method = make_variant(price=3500), add_method()
    add_rate(region="NY", percent=8.875)

    def total(address):
        return post_order(api, variant, address=address, shipping_method=method).json()["total"]

    assert [total(NEW_YORK), total(OREGON)] == [4355, 4000]
    assert {total({**NEW_YORK, "region": each}) for each in ["ny", "New York"]} == {4355}
    assert audit() == []


def test_the_most_specific_rate_wins(add_rate):
    add_rate(percent=1)
    add_rate(region="New York", percent=2)
    add_rate(postal_prefix="10", percent=3)
    add_rate(postal_prefix="100", percent=4)
    add_rate(postal_prefix="100", region="NY", percent=5)
    add_rate(postal_prefix="10002", percent=0)
    add_rate(country="GB", postal_prefix="e1", percent=7)
    variant = make_variant(price=100, stock=None)
    for address, tax in [
        (OREGON, 1),
        ({**NEW_YORK, "postal_code": "14201"}, 2),
        ({**NEW_YORK, "postal_code": "10301"}, 3),
        ({**NEW_YORK, "region": "OR"}, 4),
        (NEW_YORK, 5),
        ({**NEW_YORK, "postal_code": "10002-1234"}, 0),
        (BERLIN, 0),
        ({**BERLIN, "country": "GB", "postal_code": "E1 4NS"}, 7),
        ({**BERLIN, "country": "GB", "postal_code": "E14 5AB"}, 0),
    ]:
        assert place(variant, address=address).tax == tax, address


@pytest.mark.parametrize(
    ("rate", "line_taxes", "tax", "total"),
    [
        ({}, [110, 0], 165, 3815),
        ({"on_shipping": False}, [110, 0], 110, 3760),
        ({"included": True}, [100, 0], 150, 3650),
        ({"included": True, "on_shipping": False}, [100, 0], 100, 3650),
    ],
)
def test_only_taxable_goods_are_taxed(add_method, add_rate, rate, line_taxes, tax, total):
    add_rate(percent=10, **rate)
    goods = make_variant(price=1100), make_variant(price=2000, taxable=False)
    order = place(*goods, address=NEW_YORK, shipping_method=add_method(price=550))
    assert ([line.tax for line in order.items], order.tax, order.total) == (line_taxes, tax, total)
    assert audit() == []


def test_weight_bands_replace_the_price_and_include_their_limit(api, add_method):
    method = add_method(price=99, weight_bands=BANDS)
    record = make_variant(weight_grams=280, stock=99)
    assert [offered(record, n) for n in (1, 10, 11)] == [[("Post", 500)], [("Post", 1200)], []]
    terms = {"address": NEW_YORK, "shipping_method": method}
    assert post_order(api, (record, 10), **terms).json()["shipping"] == 1200
    refused = post_order(api, (record, 11), **terms)
    assert (refused.status_code, list(refused.json()["errors"])) == (400, ["shipping_method"])
    for grams, price in [(500, 500), (501, 1200), (None, 1200)]:
        assert offered(make_variant(weight_grams=grams)) == [("Post", price)]
    unshipped = make_variant(weight_grams=9000, requires_shipping=False)
    assert place(record, unshipped, **terms).shipping == 500


def test_free_shipping_does_not_lift_the_weight_limit(add_method):
    add_method(weight_bands=BANDS, free_above=1)
    assert [offered(make_variant(weight_grams=g)) for g in (3000, 3001)] == [[("Post", 0)], []]


def test_a_surcharge_is_added_even_when_shipping_is_free(settings, add_method):
    settings.SHOP_CURRENCY = "KRW"
    method = add_method(price=3000, free_above=100_000, surcharges=[ISLAND])
    variant = make_variant(price=50_000, stock=None)
    for address, quantity, shipping in [
        (JEJU, 1, 6000),
        (JEJU, 2, 3000),
        (SEOUL, 1, 3000),
        (SEOUL, 2, 0),
        ({**JEJU, "postal_code": "63000"}, 1, 6000),
        ({**JEJU, "postal_code": "636-44"}, 1, 6000),
        ({**JEJU, "postal_code": "63645"}, 1, 3000),
        ({**BERLIN, "postal_code": "63309"}, 1, 3000),
    ]:
        order = place((variant, quantity), address=address, shipping_method=method)
        assert order.shipping == shipping, address


def test_british_districts_are_counted_as_numbers(add_method):
    ranges = [("iv2", "IV10", 100), ("BT", "BT", 200), ("IV9", "IV9", 300)]
    add_method(
        price=0,
        surcharges=[
            {"country": "GB", "postal_from": first, "postal_to": last, "amount": amount}
            for first, last, amount in ranges
        ],
    )
    variant = make_variant()
    extras = {"IV1 1AA": 0, "iv31aa": 100, "IV10 8AA": 100, "IV21 2AA": 0, "IV9 8AA": 300}
    for code, extra in (extras | {"BT48 6AA": 200, "B1 1AA": 0}).items():
        address = {**BERLIN, "country": "GB", "postal_code": code}
        assert offered(variant, address=address) == [("Post", extra)], code


def test_an_untaxed_item_with_nothing_to_ship_needs_no_address(api, add_method, add_rate):
    method = add_method()
    add_rate(percent=10)
    card = make_variant(price=5000, taxable=False, requires_shipping=False)
    assert services.delivery_needs(lines=[Line(card.pk, 1)]) == (False, False, None)
    for terms in [{}, {"address": NEW_YORK, "shipping_method": method}]:
        order = post_order(api, card, **terms).json()
        assert (order["total"], order["shipping_method_name"]) == (5000, "")
    assert post_order(api, card, make_variant()).status_code == 400


def test_an_address_is_asked_for_to_ship_or_to_tax(add_method, add_rate):
    parcel, ticket = make_variant(), make_variant(requires_shipping=False)

    def needs():
        return [services.delivery_needs(lines=[Line(each.pk, 1)]) for each in (parcel, ticket)]

    assert needs() == [(False, False, None), (False, False, None)]
    add_method(countries=["us"])
    add_method(countries=["CA"])
    assert needs() == [(True, True, {"US", "CA"}), (False, False, None)]
    add_method()
    add_rate(percent=10)
    assert needs() == [(True, True, None), (True, False, None)]


def test_only_methods_that_apply_are_offered_with_their_prices(api, customer, add_method):
    add_method(name="Germany", countries=["DE"])
    post_id = add_method(price=700, free_above=1000)
    courier = add_method(name="Courier", price=600)
    variant, coupon = make_variant(price=1000), make_coupon(claimed_by=[customer])
    assert offered(variant) == [("Post", 0), ("Courier", 600)]
    body = {"lines": [{"variant": variant.pk, "quantity": 1}], "coupon": coupon.code}
    assert post(api, "orders/delivery/", body).json()["shipping_methods"] == []
    assert post(api, "orders/delivery/", body | {"address": NEW_YORK}).json() == {
        "needs_address": True,
        "needs_shipping_method": True,
        "shipping_methods": [
            {"id": courier, "name": "Courier", "price": 600, "requires_phone": False},
            {"id": post_id, "name": "Post", "price": 700, "requires_phone": False},
        ],
    }


def test_a_batch_reads_shipping_and_tax_once(add_method, add_rate):
    methods = [add_method(weight_bands=BANDS, surcharges=[ISLAND]) for _ in range(2)]
    add_rate(region="NY", percent=8)
    variant = make_variant(stock=99)

    def statements(count):
        requests = [
            OrderRequest(
                customer=customer,
                request_id="k",
                lines=[Line(variant.pk, 1)],
                terms=Terms(
                    address={**[NEW_YORK, JEJU][n % 3 % 2], "postal_code": f"100{n:02}"},
                    shipping_method=methods[n % 2],
                ),
            )
            for n, customer in enumerate(make_customers(count))
        ]
        with CaptureQueriesContext(connection) as queries:
            assert all(placed.created for placed in place_orders(requests))
        return len(queries)

    assert statements(20) == statements(1)


def test_an_order_can_be_priced_again_for_another_address(add_method, add_rate):
    add_rate(region="NY", percent=10)
    variant, method = make_variant(price=1000), add_method()
    order = place(variant, address=OREGON, shipping_method=method)
    variant.price, variant.taxable = 9999, False
    variant.save()
    moved = reprice_order(order, address=NEW_YORK)
    assert (moved.tax, moved.total, moved.items[0].total) == (150, 1650, 1100)
    assert (order.total, order.items[0].total, fresh(order).address) == (1500, 1000, OREGON)
    assert reprice_order(moved, address=OREGON, shipping_method=add_method(price=1)).total == 1001


def test_staff_change_and_delete_methods_and_rates(staff_api, add_method, add_rate):
    url = f"/api/v1/staff/shipping-methods/{add_method(weight_bands=BANDS, surcharges=[ISLAND])}/"
    changed = staff_api.patch(url, {"name": "Parcel", "weight_bands": BANDS[1:]}).json()
    assert [changed[name] for name in ["name", "weight_bands", "surcharges"]] == [
        "Parcel",
        BANDS[1:],
        [ISLAND],
    ]
    assert staff_api.get("/api/v1/staff/shipping-methods/").json()["results"] == [changed]
    rate_url = f"/api/v1/staff/tax-rates/{add_rate(region='new york', percent='8.875')}/"
    rate = staff_api.patch(rate_url, {"on_shipping": False}).json()
    assert (rate["region"], rate["percent"], rate["on_shipping"]) == ("NY", "8.875", False)
    accountant = api_client(make_staff(["orders.view_taxrate", "orders.view_shippingmethod"]))
    for each in [url, rate_url]:
        assert accountant.get(each).status_code == 200
        assert [accountant.patch(each, {}).status_code, accountant.delete(each).status_code] == [
            403,
            403,
        ]
        assert [staff_api.delete(each).status_code, staff_api.get(each).status_code] == [204, 404]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"weight_bands": BANDS + BANDS}, "weight_bands"),
        ({"weight_bands": [{"up_to_grams": 1, "price": -1}]}, "weight_bands.0.price"),
        ({"surcharges": [ISLAND | {"postal_to": "62999"}]}, "surcharges.0.postal_to"),
        ({"surcharges": [ISLAND | {"postal_from": "63*"}]}, "surcharges.0.postal_from"),
        ({"countries": ["ZZ"]}, "countries.0"),
    ],
)
def test_a_bad_method_is_refused(staff_api, body, field):
    refused = post(staff_api, "staff/shipping-methods/", {"name": "Post", "price": 1} | body)
    assert list(refused.json()["errors"]) == [field]
    assert not ShippingMethod.objects.exists()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"region": "new york"}, "body"),
        ({"country": "RO", "region": "CLUJ"}, "body"),
        ({"region": "Narnia"}, "region"),
        ({"postal_prefix": "100, 101"}, "postal_prefix"),
        ({"percent": 101}, "percent"),
    ],
)
def test_a_bad_or_second_rate_for_a_place_is_refused(staff_api, add_rate, body, field):
    add_rate(region="NY", percent=8)
    add_rate(country="RO", region="Cluj", percent=8)
    refused = post(staff_api, "staff/tax-rates/", {"country": "US", "percent": 1} | body)
    assert list(refused.json()["errors"]) == [field]
    assert TaxRate.objects.count() == 2
