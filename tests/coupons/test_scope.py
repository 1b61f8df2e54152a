"""Coupons for some products or collections."""

import pytest

from catalog.collections import delete_collection, save_collection
from catalog.services import delete_product
from core.errors import Invalid
from coupons.errors import CouponNotUsable
from coupons.models import Coupon
from coupons.services import claim_coupon, create_coupon, update_coupon
from orders.selectors import claims_of
from shop.testing.factories import api_client, make_product, make_set, make_staff, make_variant
from shop.testing.shopping import audit, pay, place, post
from tests.support.admin import open_form, said, submit
from tests.support.database import statements
from tests.support.drops import days
from tests.support.order_changes import cancel_some


@pytest.fixture
def tee():
    return make_variant(price=3000)


@pytest.fixture
def cap():
    return make_variant(price=2000)


@pytest.fixture
def give(customer):
    def give(**terms):
        terms = terms if "amount_off" in terms else {"percent_off": 10, **terms}
        coupon = create_coupon(code="TEES", **terms)
        claim_coupon(customer_id=customer.pk, code="TEES")
        return coupon

    return give


@pytest.fixture
def buy(customer):
    return lambda *wanted: place(*wanted, customer=customer, coupon="tees")


def collect(*variants, slug="tees"):
    return save_collection(title=slug, slug=slug, products=[each.product_id for each in variants])


def discounts(order):
    return [line.discount for line in order.items]


@pytest.mark.parametrize("by", ["products", "collections", "both"])
def test_ten_percent_off_tees_is_all_on_the_tee(staff_api, customer, buy, tee, cap, by):
    lists = {"products": [tee.product_id], "collections": [collect(tee).pk]}
    lists = lists if by == "both" else {by: lists[by]}
    made = post(staff_api, "staff/coupons/", {"code": "TEES", "percent_off": 10, **lists})
    assert made.json().items() >= {**lists, "covers_everything": False}.items()
    claim_coupon(customer_id=customer.pk, code="TEES")
    order = pay(buy(tee, cap))
    assert (discounts(order), order.total) == ([300, 0], 4700)
    cancel_some(order, line=1)
    assert [each.amount for each in order.payments[0].refunds.all()] == [2000]
    assert audit() == []


def test_an_amount_stops_at_the_price_of_what_is_covered(give, buy, tee, cap):
    give(amount_off=4000, products=[tee.product_id])
    assert discounts(buy(cap, tee)) == [0, 3000]


def test_the_minimum_counts_only_what_is_covered(give, buy, tee, cap):
    give(products=[tee.product_id], min_subtotal=5000)
    with pytest.raises(CouponNotUsable, match="in the products that it covers"):
        buy(tee, cap)
    assert buy((tee, 2)).discount == 600


def test_one_that_covers_nothing_here_is_refused_and_kept(customer, give, buy, tee, cap):
    give(products=[tee.product_id])
    with pytest.raises(CouponNotUsable, match="other products"):
        buy(cap)
    assert claims_of(customer).get().status == "available"


def test_a_set_is_covered_by_its_own_product_and_not_by_a_part(give, buy, tee, cap):
    both = make_set(tee, cap, price=4000)
    coupon = give(products=[tee.product_id])
    with pytest.raises(CouponNotUsable, match="other products"):
        buy(both)
    update_coupon(coupon_id=coupon.pk, products=[both.product_id])
    assert discounts(buy(both, tee)) == [240, 160, 0]
    assert audit() == []


@pytest.mark.parametrize("by", ["products", "collections"])
def test_losing_its_last_product_does_not_widen_it(client, staff_api, give, buy, tee, cap, by):
    collection = collect(tee)
    coupon = give(**{by: [tee.product_id if by == "products" else collection.pk]})
    delete_collection(collection.pk)
    delete_product(product_id=tee.product_id)
    route = "/api/v1/staff/coupons/TEES/"
    assert staff_api.patch(route, staff_api.get(route).json()).status_code == 200
    client.force_login(make_staff())
    url = f"/admin/coupons/coupon/{coupon.pk}/change/"
    assert "Nothing, because" in client.get(url).text
    assert submit(client, url, percent_off="20").status_code == 302
    with pytest.raises(CouponNotUsable, match="other products"):
        buy(cap)


def test_staff_narrow_and_widen_it_in_the_admin(client, tee, cap):
    client.force_login(make_staff())
    both = [tee.product_id, cap.product_id]
    submit(client, "/admin/coupons/coupon/add/", code="TEES", percent_off="10", products=both)
    url = f"/admin/coupons/coupon/{Coupon.objects.get(covers_everything=False).pk}/change/"
    stale = open_form(client, url)
    submit(client, url, products=both[:1])
    assert "Somebody changed" in said(submit(client, url, stale, products=both[1:]))[-1]
    assert Coupon.objects.get(covers_everything=False).products.get() == tee.product
    submit(client, url, products=[])
    assert Coupon.objects.get().covers_everything


def test_its_holder_is_told_of_nothing_unannounced(client, customer, give, tee):
    secret = make_variant(product=make_product(title="Hush", announced_at=days(2)))
    shown, hidden = collect(tee), collect(secret, slug="hush")
    give(products=[tee.product_id, secret.product_id], collections=[shown.pk, hidden.pk])
    [own] = api_client(customer).get("/api/v1/coupons/").json()["results"]
    assert (own["products"], own["collections"]) == ([tee.product_id], [shown.pk])
    client.force_login(customer)
    page = client.get("/coupons/").text
    assert tee.product.title in page
    assert "/collections/tees/" in page
    assert "hush" not in page.lower()


@pytest.mark.parametrize("ids", [[999], ["1"], [True], [2**70], None, [1] * 1001])
def test_a_bad_list_makes_no_coupon(ids):
    with pytest.raises(Invalid):
        create_coupon(code="X", percent_off=10, products=ids)
    assert not Coupon.objects.exists()


def test_the_scope_costs_an_order_one_statement(customer, give, buy, tee):
    give(products=[tee.product_id])
    create_coupon(code="ALL", percent_off=10)
    claim_coupon(customer_id=customer.pk, code="ALL")
    place(tee)
    with statements() as plain:
        place(tee, customer=customer, coupon="ALL")
    with statements() as scoped:
        buy(tee)
    assert len(scoped) == len(plain) + 1


def test_the_audit_finds_a_list_that_is_ignored(give, tee):
    give(products=[tee.product_id])
    Coupon.objects.update(covers_everything=True)
    assert ["covers everything" in each for each in audit()] == [True]
