"""The public functions refuse what the API would, in the same way."""

from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

import pytest
from django.db.models import F

from catalog.models import Brand, Product, Variant
from catalog.services import add_variant, create_product, update_product, update_variant
from catalog.stock import adjust_stock
from core.errors import Invalid
from coupons.models import Coupon
from coupons.services import create_coupon
from inventory.models import Stock
from shop.testing.factories import counters, make_variant

BAD_PRODUCTS = [
    {"like_count": 99},
    {"id": 99},
    {"lowest_price": 1},
    {"search_text": "x"},
    {"colour": "red"},
    {"title": ""},
    {"title": None},
    {"title": "x" * 256},
    {"title": "a\0b"},
    {"title": "\ud800"},
    {"handle": "a/b"},
    {"status": "live"},
    {"paused": "maybe"},
    {"tags": ["a", "b"]},
    {"brand": "x" * 256},
    {"brand_id": 99999},
    {"limit_per_customer": 1.5},
    {"limit_per_customer": 2**31},
    {"sale_starts_at": "soon"},
    {"sale_starts_at": 5},
    {"option_names": "Size"},
    {"images": "/a.png"},
    {"images": ["/a.png"]},
    {"images": [{"alt": "No address"}]},
    {"images": [{"url": "/a.png", "size": 1}]},
]
BAD_VARIANTS = [
    *({"price": price} for price in [-1, 19.99, Decimal("19.99"), None, True, "x", 2**53]),
    {"price": float("inf")},
    {"compare_at_price": -1},
    {"weight_grams": -1},
    {"sku": None},
    {"sku": "x" * 256},
    *({"options": options} for options in ["Size", None, {"Size": 42}, {"Size": "\0"}]),
    {"stock": -1},
    {"stock": "5"},
    {"stock_id": 1},
    {"imported_quantity": 1},
    {"id": 99},
    {"product": 1},
    {"colour": "red"},
]


def refused(service, **arguments):
    """The fields that the refusal names. Nothing may have been written."""

    def stored():
        return [list(m.objects.values()) for m in [Product, Variant, Brand, Stock, Coupon]]

    before = stored()
    with pytest.raises(Invalid) as refusal:
        service(**arguments)
    assert stored() == before
    return " ".join(refusal.value.extra["errors"])


@pytest.mark.parametrize("bad", BAD_PRODUCTS, ids=lambda bad: ascii(bad)[:40])
def test_a_bad_product_field_is_refused_by_name(bad):
    [name] = bad
    assert name in refused(update_product, product_id=make_variant().product_id, **bad)
    assert name in refused(create_product, **{"title": "Shoe", **bad}, variants=[], actor="test")


@pytest.mark.parametrize("bad", BAD_VARIANTS, ids=lambda bad: ascii(bad)[:40])
def test_a_bad_variant_field_is_refused_by_name(bad):
    [name], variant, new = bad, make_variant(), {"price": 1, "stock": 1, **bad}
    assert name in refused(update_variant, variant_id=variant.pk, **bad)
    assert name in refused(add_variant, product_id=variant.product_id, actor="test", **new)
    assert f"variants.0.{name}" in refused(create_product, title="A", variants=[new], actor="test")


def test_stock_is_neither_guessed_nor_overwritten():
    variant = make_variant()
    assert refused(update_variant, variant_id=variant.pk, stock=None) == "stock"
    assert refused(add_variant, product_id=variant.product_id, actor="a", price=1) == "stock"
    assert refused(add_variant, product_id=variant.product_id, actor="a", stock=1) == "price"


def test_arguments_of_the_wrong_shape_are_refused():
    assert refused(update_product, product_id="shoe", title="A") == "product_id"
    assert refused(update_variant, variant_id="shoe", price=1) == "variant_id"
    assert refused(create_product, title="A", variants=None, actor="a") == "variants"
    assert refused(create_product, title="A", variants=[1], actor="a") == "variants"
    assert refused(create_product, title="A", variants=[], actor="a" * 255) == "actor"


@pytest.mark.parametrize(
    "bad",
    [
        *({"delta": delta} for delta in [0, 1.5, None, 10**13]),
        *({"reason": reason} for reason in [None, "x" * 501, "\0"]),
        {"actor": None},
        {"request_id": ""},
        {"request_id": None},
        {"variant_id": "shoe"},
    ],
    ids=lambda bad: ascii(bad)[:40],
)
def test_a_bad_adjustment_is_refused_by_name(bad):
    fine = {"variant_id": make_variant().pk, "delta": 1, "reason": "", "actor": "a"}
    assert [refused(adjust_stock, **{**fine, "request_id": "k", **bad})] == list(bad)


@pytest.mark.parametrize(
    "bad",
    [
        {"issued": 5},
        {"id": 99},
        {"colour": "red"},
        *({"code": code} for code in ["", "a/b", "x" * 65, None]),
        *({"amount_off": amount} for amount in [4.99, "x", 2**63]),
        {"percent_off": 12.345},
        {"min_subtotal": -1},
        {"quantity": -1},
        {"ends_at": "soon"},
    ],
    ids=lambda bad: ascii(bad)[:40],
)
def test_a_bad_coupon_field_is_refused_by_name(bad):
    assert [refused(create_coupon, **{"code": "TEN", "amount_off": 500, **bad})] == list(bad)


def test_a_coupon_needs_a_code():
    assert refused(create_coupon, amount_off=500) == "code"


def test_values_with_one_meaning_are_taken_in_any_type():
    brand, made = Brand.objects.create(name="Ember"), datetime(2020, 1, 1, tzinfo=UTC)
    size = {"price": Decimal(1000), "stock": 0, "sku": 42, "weight_grams": "300"}
    product = create_product(
        title="Shoe", handle=None, brand=brand, created_at=made, variants=(size,), actor="a"
    )
    assert (product.handle, product.brand, product.created_at) == ("shoe", brand, made)
    other = Brand.objects.create(name="Other")
    update_product(product_id=str(product.pk), brand_id=other.pk, sale_ends_at="2040-01-01T00:00Z")
    assert Product.objects.filter(brand=other, sale_ends_at__year=2040).exists()
    variant = update_variant(variant_id=product.variants.get().pk, price=F("price") + 1)
    assert (variant.price, variant.sku, variant.weight_grams) == (1001, "42", 300)
    assert refused(update_variant, variant_id=variant.pk, price=F("price") - 2000) == "price"
    again = {"variant_id": variant.pk, "delta": 2, "reason": "", "actor": "a"}
    key = uuid4()
    assert [adjust_stock(**again, request_id=each) for each in [key, str(key)]] == [True, False]
    assert counters(variant) == (2, 0, 0, 0)
    assert create_coupon(code="THIRD", percent_off=33.3).percent_off == Decimal("33.3")
