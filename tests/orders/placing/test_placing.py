from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.models import Product, Variant
from core.models import Event
from orders.models import Order, ShippingMethod, TaxRate
from shop.testing.factories import (
    api_client,
    counters,
    make_coupon,
    make_customer,
    make_product,
    make_variant,
)
from shop.testing.shopping import ADDRESS, audit, cancel, expire, place, post, post_order
from tests.support.database import statements


def test_an_order_holds_its_quantity_and_is_priced_on_the_server(api):
    variant = make_variant(stock=10, price=1250)
    response = post_order(api, (variant, 5), key="k1", total=1)
    order = response.json()
    assert response.status_code == 201
    assert (order["request_id"], order["status"], order["currency"]) == ("k1", "pending", "USD")
    assert (order["subtotal"], order["total"], order["refunded"]) == (6250, 6250, 0)
    assert (order["payments"], order["refunds"]) == ([], [])
    assert [(x["variant"], x["quantity"], x["unit_price"]) for x in order["lines"]] == [
        (variant.pk, 5, 1250)
    ]
    assert counters(variant) == (10, 5, 0, 0)
    assert api.get(f"/api/v1/orders/{order['id']}/").json() == order
    assert [event.topic for event in Event.objects.all()] == ["order.placed"]


def test_one_variant_on_two_lines_is_summed(api):
    variant = make_variant(stock=3)
    refusal = post_order(api, (variant, 2), (variant, 2))
    assert refusal.status_code == 409
    assert refusal["Content-Type"] == "application/problem+json"
    assert refusal.json()["lines"] == [{"variant": variant.pk, "requested": 4, "available": 3}]
    assert counters(variant) == (3, 0, 0, 0)
    assert post_order(api, (variant, 2), (variant, 1)).status_code == 201
    assert counters(variant) == (3, 3, 0, 0)


def test_variants_that_share_stock_are_summed(api):
    red = make_variant(stock=3)
    blue = make_variant(stock=red.stock)
    refusal = post_order(api, (red, 2), (blue, 2)).json()
    assert [line["variant"] for line in refusal["lines"]] == [red.pk, blue.pk]


def test_a_short_second_line_leaves_the_first_unheld(api):
    first, second = make_variant(stock=5), make_variant(stock=1)
    refusal = post_order(api, first, (second, 2)).json()
    assert refusal["code"] == "out_of_stock"
    assert refusal["lines"] == [{"variant": second.pk, "requested": 2, "available": 1}]
    assert counters(first) == (5, 0, 0, 0)
    assert not Order.objects.exists()


def test_a_variant_that_is_not_counted_never_runs_out(api):
    assert post_order(api, (make_variant(stock=None), 1_000_000)).status_code == 201


@pytest.mark.parametrize("quantity", [0, -1, 1.5, True, 2147483648, 1_000_001, None, "many", [1]])
def test_a_bad_quantity_names_its_field(api, quantity):
    response = post_order(api, (make_variant(), quantity))
    assert (response.status_code, response.json()["code"]) == (400, "invalid")
    assert list(response.json()["errors"]) == ["lines.0.quantity"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "lines"),
        ([], "body"),
        ({"lines": []}, "lines"),
        ({"lines": [{"variant": 999_999, "quantity": 1}]}, "lines.0.variant"),
        ({"lines": [{"variant": 10**30, "quantity": 1}]}, "lines.0.variant"),
        ({"lines": [{"variant": 1, "quantity": 1}] * 2001}, "lines"),
        ({"lines": [{"variant": 1, "quantity": 1}], "coupon": "a\x00"}, "coupon"),
    ],
)
def test_a_bad_body_names_its_field(api, body, field):
    response = post(api, "orders/", body, key="k")
    assert (response.status_code, list(response.json()["errors"])) == (400, [field])


def test_a_total_that_json_cannot_carry_is_refused(api):
    response = post_order(api, (make_variant(stock=None, price=2**52), 2))
    assert response.json()["errors"] == {"lines": ["The total is too large."]}


@pytest.mark.parametrize("key", [None, '""', "k" * 256])
def test_a_key_is_required_and_bounded(api, key):
    body = {"lines": [{"variant": make_variant().pk, "quantity": 1}]}
    assert list(post(api, "orders/", body, key=key).json()["errors"]) == ["Idempotency-Key"]


def test_a_retry_gets_the_order_as_it_now_stands_before_any_other_check(api):
    variant = make_variant(stock=1)
    order = post_order(api, variant, key="abc").json()
    post(api, f"orders/{order['id']}/pay/", {"token": "ok"})
    Product.objects.update(status="draft")
    retry = post_order(api, variant, key='"abc"')
    assert retry.status_code == 200
    assert (retry.json()["id"], retry.json()["status"]) == (order["id"], "paid")


def test_a_key_cannot_be_reused_for_another_request(api):
    variant = make_variant()
    post_order(api, variant, key="abc")
    response = post_order(api, (variant, 2), key="abc")
    assert (response.status_code, response.json()["code"]) == (422, "idempotency_key_reused")
    assert counters(variant) == (10, 1, 0, 0)


def test_a_refusal_does_not_use_the_key_up(api):
    variant = make_variant(stock=1)
    assert post_order(api, (variant, 2), key="abc").status_code == 409
    assert post_order(api, variant, key="abc").status_code == 201


def test_the_same_key_from_two_customers_makes_two_orders(api):
    variant = make_variant()
    answers = [
        post_order(client, variant, key="abc") for client in (api, api_client(make_customer()))
    ]
    assert [answer.status_code for answer in answers] == [201, 201]
    assert Order.objects.count() == 2


def test_a_raised_price_is_refused_and_earlier_orders_keep_theirs(api):
    variant = make_variant(price=18000)
    earlier = post_order(api, variant, expected_total=18000).json()
    Variant.objects.update(price=20000)
    refusal = post_order(api, variant, expected_total=18000).json()
    assert (refusal["code"], refusal["total"]) == ("price_changed", 20000)
    assert api.get(f"/api/v1/orders/{earlier['id']}/").json()["total"] == 18000


@pytest.mark.parametrize(
    "rules",
    [
        lambda now: {"status": "draft"},
        lambda now: {"status": "archived"},
        lambda now: {"paused": True},
        lambda now: {"sale_starts_at": now + timedelta(minutes=1)},
        lambda now: {"sale_ends_at": now},
    ],
)
def test_a_product_that_is_not_on_sale_is_refused(api, rules):
    variant = make_variant(product=make_product(**rules(timezone.now())))
    assert post_order(api, variant).json()["code"] == "not_on_sale"


def test_a_limit_counts_orders_from_before_it_was_set(api, customer):
    variant = make_variant()
    place((variant, 2), customer=customer)
    Product.objects.update(limit_per_customer=2)
    assert post_order(api, variant).json()["code"] == "limit_reached"
    assert counters(variant) == (10, 2, 0, 0)


@pytest.mark.parametrize("give_back", [cancel, expire])
def test_cancel_and_expiry_give_back_the_limit_and_the_coupon(api, customer, give_back):
    variant = make_variant(product=make_product(limit_per_customer=1))
    make_coupon(code="Launch", claimed_by=[customer])
    first = place(variant, customer=customer, coupon="LAUNCH")
    assert api.get("/api/v1/coupons/").json()["results"][0]["status"] == "used"
    assert post_order(api, make_variant(), coupon="launch").json()["code"] == "coupon_not_usable"
    give_back(first)
    assert api.get("/api/v1/coupons/").json()["results"][0]["status"] == "available"
    assert post_order(api, variant, coupon="launch").json()["discount"] == 500


def test_a_refused_order_leaves_its_coupon_usable(api, customer):
    variant, coupon = make_variant(stock=1), make_coupon(claimed_by=[customer])
    assert post_order(api, (variant, 2), coupon=coupon.code).status_code == 409
    assert post_order(api, variant, coupon=coupon.code).json()["total"] == 500


def test_a_coupon_must_be_claimed_in_date_and_reach_its_minimum(api, customer):
    variant, now = make_variant(price=1000), timezone.now()
    for coupon in [
        make_coupon(claimed_by=[make_customer()]),
        make_coupon(claimed_by=[customer], min_subtotal=1001),
        make_coupon(claimed_by=[customer], starts_at=now + timedelta(days=1)),
        make_coupon(claimed_by=[customer], ends_at=now),
    ]:
        assert post_order(api, variant, coupon=coupon.code).json()["code"] == "coupon_not_usable"
    assert api.get("/api/v1/coupons/").json()["results"][0]["status"] == "expired"


def test_an_order_that_costs_nothing_is_paid_at_once(api, customer):
    variant, coupon = make_variant(price=300), make_coupon(amount_off=500, claimed_by=[customer])
    order = post_order(api, variant, coupon=coupon.code).json()
    assert (order["status"], order["discount"], order["total"]) == ("paid", 300, 0)
    assert counters(variant) == (10, 0, 1, 0)
    assert post(api, f"orders/{order['id']}/cancel/").json()["refunds"] == []
    assert audit() == []


def test_unpaid_orders_are_capped(api, settings):
    settings.SHOP_RATE_LIMITS, settings.SHOP_MAX_UNPAID_ORDERS = True, 2
    variant = make_variant()
    first, _, third = (post_order(api, variant, key=key) for key in "abc")
    assert (third.status_code, third.json()["code"]) == (429, "throttled")
    assert post_order(api, variant, key="a").status_code == 200
    post(api, f"orders/{first.json()['id']}/cancel/")
    assert post_order(api, variant, key="c").status_code == 201


def test_a_retry_is_answered_past_the_request_rate(api, settings):
    settings.SHOP_RATE_LIMITS, settings.SHOP_REQUEST_RATES = True, {"write": 1}
    variant = make_variant()
    assert [post_order(api, variant, key=key).status_code for key in "aba"] == [201, 429, 200]


def test_another_customers_order_is_not_found(api):
    order = place(make_variant())
    assert api.get(f"/api/v1/orders/{order.pk}/").status_code == 404
    assert api.get("/api/v1/orders/").json()["results"] == []
    assert post(api, f"orders/{order.pk}/pay/", {"token": "ok"}).status_code == 404
    assert post(api, f"orders/{order.pk}/cancel/").status_code == 404


def test_orders_go_on_with_redis_down(api, settings, redis_down):
    settings.SHOP_RATE_LIMITS = True
    order = post_order(api, make_variant()).json()
    assert post(api, f"orders/{order['id']}/pay/", {"token": "ok"}).json()["status"] == "paid"


@pytest.mark.parametrize("lines", [1, 100])
def test_an_order_takes_at_most_twelve_statements(api, settings, lines):
    settings.SHOP_RATE_LIMITS = True
    variants = [(make_variant(), 1 + n % 3) for n in range(lines)]
    TaxRate.objects.create(country=ADDRESS["country"], percent=19)
    method = ShippingMethod.objects.create(name="Post", price=490)
    with statements() as sql:
        placed = post_order(api, *variants, address=ADDRESS, shipping_method=method.pk)
    assert placed.status_code == 201
    assert len(sql) <= 12
    # Only the write comes after the lock.
    assert sql[-2].endswith("FOR NO KEY UPDATE")
    assert sql[-1].startswith('UPDATE "inventory_stock"')


def test_a_coupon_adds_at_most_two_statements(api, customer):
    variant, coupon = make_variant(), make_coupon(claimed_by=[customer])
    with statements() as plain:
        post_order(api, variant)
    with statements() as discounted:
        assert post_order(api, variant, coupon=coupon.code).status_code == 201
    assert len(discounted) - len(plain) <= 2


def test_a_sold_out_refusal_takes_three_reads_and_no_lock(api):
    variant = make_variant(stock=0)
    with statements() as sql:
        assert post_order(api, variant).json()["code"] == "out_of_stock"
    assert len(sql) <= 3
    assert all(each.startswith("SELECT") and "FOR " not in each for each in sql)
