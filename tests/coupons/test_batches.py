"""Batches of single-use codes."""

from datetime import timedelta
from functools import partial
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from core.errors import Invalid, NotFound
from coupons import batches
from coupons.batches import create_batch
from coupons.codes import MAX_CODES
from coupons.errors import CouponInUse, CouponNotUsable
from coupons.models import Claim, Coupon
from coupons.services import claim_coupon, update_coupon
from orders.limits.per_customer import OneOrderPerCoupon
from orders.models import Order
from shop.testing.factories import api_client, make_customers, make_staff, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, expire, place, post
from tests.storefront.test_checkout import at_checkout
from tests.support.admin import open_form, submit
from tests.support.database import without_constraint
from tests.support.guests import EMAIL

BODY = {"code": "SORRY", "amount_off": 100, "single_use_codes": 3}


def make_codes(count=1):
    batch, _created = create_batch(request_id="k", count=count, code="SORRY", amount_off=100)
    return list(batch.claims.order_by("pk").values_list("single_use_code", flat=True))


def test_the_api_makes_a_batch_once_for_each_key(staff_api):
    send = partial(post, staff_api, "staff/coupons/")
    assert send(BODY).status_code == 400
    first, again = send(BODY, key="k"), send(BODY, key="k")
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert send({**BODY, "amount_off": 5}, key="k").json()["code"] == "idempotency_key_reused"
    for bad in [{"single_use_codes": MAX_CODES + 1}, {"quantity": 5}, {"code": "sorry"}]:
        assert send({**BODY, "code": "B", **bad}, key="j").status_code == 400
    codes = staff_api.get("/api/v1/staff/coupons/SORRY/codes/").json()["results"]
    assert [each["status"] for each in codes] == ["available"] * 3
    assert not set("".join(each["code"] for each in codes)) & set("0O1IL5S8B2Z")
    assert (Coupon.objects.count(), audit()) == (1, [])


def test_a_code_that_comes_up_twice_is_drawn_again(monkeypatch):
    monkeypatch.setattr(batches, "new_code", iter("AAB").__next__)
    assert make_codes(2) == ["A", "B"]


def test_the_name_of_a_batch_is_no_code(customer):
    make_codes()
    with pytest.raises(NotFound):
        claim_coupon(customer_id=customer.pk, code="SORRY")
    with pytest.raises(CouponNotUsable):
        place(make_variant(), customer=customer, coupon="SORRY")


def test_a_code_works_for_the_guest_who_orders_and_for_nobody_after(customer):
    [code] = make_codes()
    at_checkout().press("Apply", email=EMAIL, coupon=code)  # And never orders.
    at_checkout().press("Apply", email=EMAIL, coupon=code.lower()).press("Place order")
    assert Order.objects.get(status="paid", discount=100).coupon_code == code
    assert "in use on another" in at_checkout().press("Apply", email=EMAIL, coupon=code).text
    assert post(api_client(customer), f"coupons/{code}/claim/").status_code == 409
    assert audit() == []


def test_the_page_of_coupons_checks_a_code(client, customer):
    [code] = make_codes()
    client.force_login(customer)
    send = partial(client.post, "/coupons/claim/", {"code": code}, follow=True)
    assert "Type it at checkout" in send().text
    place(make_variant(), coupon=code)
    assert "in use on another" in send().text


def test_one_buyer_may_use_two_codes_and_an_expired_order_frees_its_own(customer):
    variant = make_variant()
    first, second = (place(variant, customer=customer, coupon=each) for each in make_codes(2))
    expire(first)
    assert place(variant, coupon=first.coupon_code).discount == 100
    with pytest.raises(CouponInUse):
        place(variant, coupon=second.coupon_code)


def test_codes_are_edited_and_ended_together(staff_api):
    first, second = make_codes(2)
    change = partial(staff_api.patch, "/api/v1/staff/coupons/SORRY/")
    change({"amount_off": 250})
    assert place(make_variant(), coupon=first).discount == 250
    change({"ends_at": (timezone.now() - timedelta(seconds=1)).isoformat()})
    with pytest.raises(CouponNotUsable, match="expired"):
        place(make_variant(), coupon=second)
    with pytest.raises(Invalid):
        update_coupon(coupon_id=Coupon.objects.get().pk, quantity=9)


def test_the_admin_makes_a_batch_once_and_both_exports_say_which_are_used(client):
    client.force_login(make_staff())
    form = open_form(client, add := "/admin/coupons/coupon/add/")
    for _tap in range(2):
        made = submit(client, add, form, code="SORRY", percent_off="10", single_use_codes="2")
    assert "Download the codes" in client.get(made.url).text
    assert submit(client, made.url, percent_off="20").status_code == 302
    used, unused = (each.code for each in Claim.objects.order_by("pk"))
    order = place(make_variant(), coupon=used)
    expected = ["code,status,order", f"{used},used,{order.pk}", f"{unused},available,"]
    url = f"/admin/coupons/coupon/{Coupon.objects.get().pk}/codes/"
    assert client.get(url).getvalue().decode("utf-8-sig").splitlines() == expected
    call_command("export_coupon_codes", "sorry", bom=False, stdout=(out := StringIO()))
    assert out.getvalue().splitlines() == expected

    client.force_login(viewer := make_staff(["coupons.view_coupon", "coupons.view_claim"]))
    assert client.get(url).status_code == 403
    assert api_client(viewer).get("/api/v1/staff/coupons/SORRY/codes/").status_code == 403
    assert "Download the codes" not in client.get(made.url).text
    assert client.get("/admin/coupons/claim/", {"q": used}).context["cl"].result_list[0].order_id


def test_one_key_sent_eight_times_at_once_makes_one_batch():
    assert tally(race([partial(make_codes, 50)] * 8)) == {"ok": 8}
    assert Claim.objects.count() == 50


def test_control_without_the_lock_a_retry_is_refused(monkeypatch):
    monkeypatch.setattr(batches, "advisory_lock", lambda name: None)
    assert tally(race([partial(make_codes, 2000)] * 8))["ok"] < 8


def race_for_one_code():
    [code], variant = make_codes(), make_variant(stock=20)
    return tally(
        race(partial(place, variant, customer=each, coupon=code) for each in make_customers(12))
    )


def test_one_code_goes_to_one_of_twelve_buyers(strategy, either_way):
    assert (race_for_one_code(), audit()) == ({"ok": 1, "coupon_not_usable": 11}, [])


def test_the_constraint_alone_keeps_a_code_to_one_buyer(either_way, monkeypatch):
    monkeypatch.setattr(OneOrderPerCoupon, "require_room", lambda *_: None)
    assert race_for_one_code() == {"ok": 1, "coupon_not_usable": 11}


def test_control_without_the_count_and_the_constraint_all_get_it(monkeypatch):
    monkeypatch.setattr(OneOrderPerCoupon, "require_room", lambda *_: None)
    with without_constraint(Order, "one_live_order_per_claim"):
        assert race_for_one_code() == {"ok": 12}


@pytest.mark.parametrize("route", ["coupons/AAAAAAAAAAAAAAA/claim/", "orders/quote/"])
def test_guesses_count_against_the_rate_of_writes(settings, customer, route):
    settings.SHOP_RATE_LIMITS = True
    settings.SHOP_REQUEST_RATES = {**settings.SHOP_REQUEST_RATES, "write": 2}
    body = {"lines": [{"variant": make_variant().pk, "quantity": 1}], "coupon": "A" * 15}
    answers = [post(api_client(customer), route, body).status_code for _guess in range(3)]
    assert [each == 429 for each in answers] == [False, False, True]
