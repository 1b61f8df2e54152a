from datetime import timedelta

import pytest
from django.utils import timezone

from coupons.models import Coupon
from shop.testing.factories import api_client, make_coupon, make_customer
from shop.testing.shopping import post
from tests.support.admin import submit
from tests.support.database import statements, statements_of


def claim(client, code="drop"):
    return post(client, f"coupons/{code}/claim/")


def test_a_coupon_is_made_claimed_in_any_case_and_listed(staff_api, api):
    made = post(staff_api, "staff/coupons/", {"code": "Drop", "percent_off": 12.5, "quantity": 2})
    assert (made.status_code, made.json()["issued"], made.json()["percent_off"]) == (201, 0, 12.5)
    answer = claim(api, "dROP")
    assert (answer.status_code, answer.json()["status"]) == (201, "available")
    assert api.get("/api/v1/coupons/").json()["results"] == [answer.json()]
    assert staff_api.get("/api/v1/staff/coupons/DROP/").json()["issued"] == 1


@pytest.mark.parametrize(
    "body",
    [
        {"code": "new"},
        {"code": "new", "amount_off": 1, "percent_off": 1},
        {"code": "new", "percent_off": 101},
        {"code": "new", "amount_off": 0},
        {"code": "a/b", "amount_off": 1},
        {"code": "DROP", "amount_off": 1},
    ],
)
def test_a_bad_coupon_is_refused(staff_api, body):
    make_coupon(code="drop")
    assert post(staff_api, "staff/coupons/", body).json()["code"] == "invalid"
    assert Coupon.objects.count() == 1


def test_a_coupon_out_of_date_or_unknown_cannot_be_claimed(api):
    make_coupon(code="early", starts_at=timezone.now() + timedelta(hours=1))
    make_coupon(code="late", ends_at=timezone.now())
    codes = [claim(api, code).json()["code"] for code in ["early", "late", "none", "%00"]]
    assert codes == ["coupon_not_usable"] * 2 + ["not_found"] * 2


def test_the_cache_turns_repeats_and_latecomers_away_before_any_write(api):
    make_coupon(code="drop", quantity=1)
    latecomer = api_client(make_customer())
    assert statements_of(lambda: claim(api)) <= 7
    claim(latecomer)
    with statements() as repeat:
        assert claim(api).json()["code"] == "coupon_already_claimed"
    with statements() as late:
        assert claim(latecomer).json()["code"] == "coupon_exhausted"
    assert (len(repeat), len(late)) == (1, 2)
    assert all(sql.startswith("SELECT") for sql in late)


def test_a_holder_whom_the_cache_forgot_is_not_told_exhausted(api, customer):
    make_coupon(code="drop", quantity=1, claimed_by=[customer])
    assert claim(api_client(make_customer())).json()["code"] == "coupon_exhausted"
    assert claim(api).json()["code"] == "coupon_already_claimed"


def test_a_raised_quantity_counts_at_once_and_cannot_go_below_the_claims(api, staff_api):
    make_coupon(code="drop", quantity=1, claimed_by=[make_customer()])
    assert claim(api).json()["code"] == "coupon_exhausted"
    staff_api.patch("/api/v1/staff/coupons/drop/", {"quantity": 2})
    assert claim(api).status_code == 201
    refusal = staff_api.patch("/api/v1/staff/coupons/drop/", {"quantity": 1}).json()
    assert refusal["errors"] == {"quantity": ["2 have been claimed already."]}


def test_the_admin_takes_amounts_as_people_write_them(admin_client, api):
    submit(admin_client, "/admin/coupons/coupon/add/", code="drop", amount_off="20.00", quantity=1)
    assert claim(api).json()["amount_off"] == 2000
    url = f"/admin/coupons/coupon/{Coupon.objects.get().pk}/change/"
    assert "1 have been claimed already" in submit(admin_client, url, quantity=0).text


@pytest.mark.parametrize("route", ["coupons/", "staff/coupons/"])
def test_a_list_costs_no_more_for_being_longer(staff, staff_api, route):
    costs = set()
    for _ in range(3):
        make_coupon(claimed_by=[staff])
        costs.add(statements_of(lambda: staff_api.get(f"/api/v1/{route}")))
    assert len(costs) == 1
