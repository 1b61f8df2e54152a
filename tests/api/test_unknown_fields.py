"""A staff write that names an unknown field is refused: to ignore it would look like success."""

import pytest

from catalog.photos import upload_photo
from coupons.models import Coupon
from shop.testing.factories import make_variant
from shop.testing.shopping import pay, place, post
from tests.api.test_every_route import ROUTES, real_ids  # noqa: F401
from tests.support.addresses import BERLIN
from tests.support.candidates import open_raffle
from tests.support.database import all_rows
from tests.support.pictures import picture_file

WRITES = [(m, path) for m, path in ROUTES if "/staff/" in path and m in {"POST", "PATCH", "PUT"}]
PRODUCT = {
    "title": "Hoodie",
    "brand": "Acme",
    "images": [{"url": "https://example.com/hoodie.png"}],
    "variants": [{"sku": "H", "price": 4000, "stock": 5}],
}
METHOD = {"name": "Post", "price": 400, "weight_bands": [{"up_to_grams": 500, "price": 300}]}


def test_a_coupon_is_not_made_wider_than_was_asked(staff_api):
    answer = post(staff_api, "staff/coupons/", {"code": "X", "percent_off": 10, "max_uses": 5})
    assert (answer.status_code, list(answer.json()["errors"])) == (400, ["max_uses"])
    assert not Coupon.objects.exists()


def test_every_staff_write_names_the_field_and_changes_nothing(staff_api, real_ids):  # noqa: F811
    before, missed = all_rows(), []
    for method, path in WRITES:
        send = getattr(staff_api, method.lower())
        answer = send(
            path.format(**real_ids(path)),
            {"restok": False},
            format="multipart" if path.endswith("/images/") else "json",
            headers={"Idempotency-Key": "k"},
        )
        if answer.status_code != 400 or "restok" not in answer.json()["errors"]:
            missed.append(f"{method} {path}")
    assert (missed, len(WRITES) > 30) == ([], True)
    assert all_rows() == before


def test_one_inside_a_list_is_named_with_its_place(staff_api):
    variants = [*PRODUCT["variants"], {"price": 1, "stock": 1, "weight": 300}]
    answer = post(staff_api, "staff/products/", PRODUCT | {"variants": variants})
    assert list(answer.json()["errors"]) == ["variants.1.weight"]


def test_a_flood_of_them_gets_a_short_answer(staff_api):
    answer = post(staff_api, "staff/coupons/", {"x" * 500 + str(n): 1 for n in range(1000)})
    assert (answer.status_code, len(answer.content) < 10_000) == (400, True)


def test_a_buyers_write_may_still_carry_more(api):
    answer = api.put("/api/v1/address/", BERLIN | {"nickname": "Home"})
    assert answer.status_code == 200


@pytest.mark.parametrize(
    ("route", "body", "key"),
    [
        ("products", PRODUCT, "id"),
        ("coupons", {"code": "TEN", "percent_off": 10, "quantity": 5}, "code"),
        ("collections", {"title": "Winter", "slug": "winter"}, "id"),
        ("shipping-methods", METHOD, "id"),
        ("tax-rates", {"country": "DE", "percent": 19}, "id"),
    ],
)
def test_an_answer_can_be_sent_back(staff_api, route, body, key):
    made = post(staff_api, f"staff/{route}/", body).json()
    assert staff_api.patch(f"/api/v1/staff/{route}/{made[key]}/", made).json() == made


def test_so_can_a_variant_a_raffle_an_order_and_a_product_with_an_upload(staff_api):
    variant = make_variant()
    order, raffle = pay(place(variant, address=BERLIN)), open_raffle(make_variant())
    photo = upload_photo(product_id=variant.product_id, file=picture_file())
    for route in [f"orders/{order.pk}", f"raffles/{raffle.pk}", f"products/{variant.product_id}"]:
        shown = staff_api.get(url := f"/api/v1/staff/{route}/").json()
        assert staff_api.patch(url, shown).status_code == 200, route
    [sent] = shown["variants"]
    assert staff_api.patch(f"/api/v1/staff/variants/{variant.pk}/", sent).json() == sent
    assert variant.product.images.get().url == photo.url


def test_an_edited_variant_inside_a_product_is_refused_but_a_sale_meanwhile_is_not(staff_api):
    variant = make_variant()
    shown = staff_api.get(url := f"/api/v1/staff/products/{variant.product_id}/").json()
    place(variant)
    assert staff_api.patch(url, shown).status_code == 200
    shown["variants"][0]["price"] += 1
    assert "staff/variants/" in staff_api.patch(url, shown).json()["errors"]["variants"][0]


def test_a_limit_added_to_an_answer_still_asks_buyers_for_an_account(staff_api):
    shown = staff_api.get(url := f"/api/v1/staff/products/{make_variant().product_id}/").json()
    changed = staff_api.patch(url, shown | {"limit_per_customer": 1}).json()
    assert (shown["buyers"], changed["buyers"]) == ("anyone", "account")
