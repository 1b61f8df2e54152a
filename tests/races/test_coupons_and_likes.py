"""Each race runs with Redis up, flushed halfway and down, and has a control without its guard."""

import time
from functools import partial

import pytest
from django.db.models import QuerySet, UniqueConstraint, Value
from django.test import Client
from django_redis import get_redis_connection

from catalog.models import Product
from coupons import services as coupons
from coupons.errors import CouponExhausted
from coupons.models import Claim, Coupon
from likes import services as likes
from likes.models import Like
from orders.limits.per_customer import OneOrderPerCoupon
from orders.models import Order
from shop.testing.factories import make_coupon, make_customers, make_product, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, expire, place
from spreadsheets.catalog import import_products
from tests.support.admin import open_form
from tests.support.database import without_constraint


@pytest.fixture(params=["up", "flushed", "down"])
def run(request):
    if request.param == "down":
        request.getfixturevalue("redis_down")

    def flush_then(call):
        get_redis_connection().flushdb()
        return call()

    def run(calls):
        calls = list(calls)
        if request.param == "flushed":
            calls[len(calls) // 2] = partial(flush_then, calls[len(calls) // 2])
        return race(calls)

    return run


def claim(customer, coupon):
    return partial(coupons.claim_coupon, customer_id=customer.pk, code=coupon.code)


def like(customer, product, change=likes.like):
    return partial(change, user_id=customer.pk, target_type="product", target_id=product.pk)


def like_count():
    return Product.objects.get().like_count


def test_one_customer_claiming_a_hundred_times_gets_one(run, customer):
    coupon = make_coupon(quantity=1)
    assert tally(run([claim(customer, coupon)] * 100)) == {"ok": 1, "coupon_already_claimed": 99}
    assert Coupon.objects.get().issued == Claim.objects.count() == 1


def test_control_without_the_constraint_one_customer_gets_many(customer, redis_down):
    with without_constraint(Claim, "one_claim_per_customer"):
        assert tally(race([claim(customer, make_coupon())] * 10)) == {"ok": 10}


def test_a_hundred_coupons_go_to_a_hundred_of_three_hundred(run):
    coupon = make_coupon(quantity=100)
    results = run(claim(customer, coupon) for customer in make_customers(300))
    assert tally(results) == {"ok": 100, "coupon_exhausted": 200}
    assert Coupon.objects.get().issued == Claim.objects.count() == 100


def test_control_reading_then_writing_the_count_issues_too_many(monkeypatch):
    def read_then_write(coupon):
        coupon.refresh_from_db()
        if coupon.issued >= coupon.quantity:
            raise CouponExhausted
        time.sleep(0.05)
        Coupon.objects.update(issued=coupon.issued + 1)

    monkeypatch.setattr(coupons, "_issue_one", read_then_write)
    coupon = make_coupon(quantity=10)
    assert tally(race(claim(customer, coupon) for customer in make_customers(60)))["ok"] > 10
    assert "claims" in audit()[0]


def two_orders_with_one_coupon(customer):
    code = make_coupon(claimed_by=[customer]).code
    return [partial(place, make_variant(), customer=customer, coupon=code) for _ in range(2)]


def test_one_coupon_on_two_orders_discounts_one_and_refuses_the_other(run, either_way, customer):
    assert tally(run(two_orders_with_one_coupon(customer))) == {"ok": 1, "coupon_not_usable": 1}
    assert Order.objects.get().discount == 500


def test_the_constraint_alone_keeps_a_coupon_to_one_order(either_way, customer, monkeypatch):
    monkeypatch.setattr(OneOrderPerCoupon, "require_room", lambda *_: None)
    assert tally(race(two_orders_with_one_coupon(customer))) == {"ok": 1, "coupon_not_usable": 1}


def test_control_without_the_count_and_the_constraint_one_coupon_discounts_both(
    customer, monkeypatch
):
    monkeypatch.setattr(OneOrderPerCoupon, "require_room", lambda *_: None)
    with without_constraint(Order, "one_live_order_per_claim"):
        assert tally(race(two_orders_with_one_coupon(customer))) == {"ok": 2}


def spend_again_after_refusal_and_expiry(run):
    customers = make_customers(10)
    code, last_unit = make_coupon(claimed_by=customers).code, make_variant(stock=1)
    first = run(partial(place, last_unit, customer=each, coupon=code) for each in customers)
    assert tally(first) == {"ok": 1, "out_of_stock": 9}
    expire(Order.objects.get())
    other = make_variant(stock=20)
    return tally(run(partial(place, other, customer=each, coupon=code) for each in customers * 2))


def test_a_coupon_comes_back_once_from_a_refused_or_expired_order(run):
    assert spend_again_after_refusal_and_expiry(run) == {"ok": 10, "coupon_not_usable": 10}


def test_control_if_dead_orders_counted_the_coupon_would_not_come_back():
    on_every_order = UniqueConstraint(name="one_live_order_per_claim", fields=["coupon_claim"])
    with without_constraint(Order, "one_live_order_per_claim", instead=on_every_order):
        assert spend_again_after_refusal_and_expiry(race)["ok"] == 9


def test_a_hundred_customers_like_at_once(run):
    product = make_product()
    assert tally(run(like(each, product) for each in make_customers(100))) == {"ok": 100}
    assert like_count() == 100


def test_control_without_f_likes_are_lost(monkeypatch):
    def stale_count(name):
        count = like_count()
        time.sleep(0.05)
        return Value(count)

    monkeypatch.setattr(likes, "F", stale_count)
    product = make_product()
    race(like(each, product) for each in make_customers(30))
    assert like_count() < 30


def test_one_customer_liking_twenty_times_counts_once(run, customer):
    assert run([like(customer, make_product())] * 20) == [1] * 20


def test_control_without_the_constraint_each_like_counts(customer):
    with without_constraint(Like, "one_like_per_target"):
        race([like(customer, make_product())] * 20)
        assert like_count() == 20


@pytest.mark.parametrize("others", [0, 3])
def test_unliking_twice_counts_once(run, customer, others):
    product = make_product()
    race(like(each, product) for each in [customer, *make_customers(others)])
    assert run([like(customer, product, likes.unlike)] * 2) == [others] * 2


def test_control_counting_without_a_removed_row_takes_others_likes(monkeypatch, customer):
    product, delete = make_product(), QuerySet.delete
    race(like(each, product) for each in [customer, *make_customers(3)])
    monkeypatch.setattr(QuerySet, "delete", lambda rows: (1, delete(rows)))
    race([like(customer, product, likes.unlike)] * 2)
    assert like_count() == 2


def test_admin_saves_and_imports_during_a_burst_lose_no_count(staff, tmp_path):
    product, coupon = make_variant().product, make_coupon(quantity=500)

    def save(url, **changes):
        client = Client()
        client.force_login(staff)
        form = open_form(client, url)
        return lambda: client.post(url, {**form, **changes})

    def import_title(title):
        file = tmp_path / f"{title}.csv"
        file.write_text(f"Handle,Title,Variant Price\n{product.handle},{title},10.00\n")
        return partial(import_products, file, actor="test")

    calls = []
    for number, customer in enumerate(make_customers(80)):
        calls += [like(customer, product), claim(customer, coupon)]
        if number % 20 == 5:
            calls += [
                save(f"/admin/catalog/product/{product.pk}/change/", title=f"Saved {number}"),
                save(f"/admin/coupons/coupon/{coupon.pk}/change/", quantity=500 + number),
                import_title(f"Imported {number}"),
            ]
    assert tally(race(calls, at_once=12)) == {"ok": 172}
    coupon.refresh_from_db()
    assert (like_count(), coupon.issued) == (80, 80)
    assert coupon.quantity > 500
    assert Product.objects.get().title != product.title
