from catalog.models import Product, Variant
from shop.testing.factories import counters, make_product, make_variant
from shop.testing.shopping import place, post
from tests.support.database import other_connection, statements


def put(api, variant, quantity):
    return api.put(f"/api/v1/cart/lines/{variant.pk}/", {"quantity": quantity})


def lines(cart):
    return [(line["variant"], line["quantity"], line["problem"]) for line in cart.json()["lines"]]


def test_lines_are_added_changed_and_removed_with_no_lock_and_no_hold(api):
    first, second = make_variant(price=100), make_variant(price=250)
    with statements() as sql:
        put(api, first, 1)
        put(api, second, 2)
        cart = put(api, first, 3)
    assert lines(cart) == [(first.pk, 3, None), (second.pk, 2, None)]
    assert cart.json()["total"] == 800
    assert not [each for each in sql if "FOR " in each]
    assert counters(first) == (10, 0, 0, 0)
    for _ in range(2):
        assert lines(api.delete(f"/api/v1/cart/lines/{first.pk}/")) == [(second.pk, 2, None)]


def test_a_line_that_cannot_be_ordered_is_refused_and_the_cart_stays(api):
    variant = make_variant(stock=2)
    put(api, variant, 2)
    assert put(api, variant, 3).json()["lines"] == [
        {"variant": variant.pk, "requested": 3, "available": 2}
    ]
    assert put(api, variant, 0).status_code == 400
    assert put(api, Variant(pk=999_999), 1).status_code == 400
    assert put(api, make_variant(product=make_product(status="draft")), 1).status_code == 409
    assert lines(api.get("/api/v1/cart/")) == [(variant.pk, 2, None)]


def test_the_cart_shows_current_prices_and_what_went_bad(api):
    gone, paused, limited, dearer = (make_variant(stock=2, price=100) for _ in range(4))
    for variant in (gone, paused, limited, dearer):
        put(api, variant, 2)
    place(gone)
    Product.objects.filter(pk=paused.product_id).update(paused=True)
    Product.objects.filter(pk=limited.product_id).update(limit_per_customer=1)
    Variant.objects.filter(pk=dearer.pk).update(price=150)
    cart = api.get("/api/v1/cart/")
    assert [line[2] for line in lines(cart)] == [
        "out_of_stock",
        "not_on_sale",
        "limit_reached",
        None,
    ]
    assert cart.json()["total"] == 900


def test_checkout_empties_the_cart_and_a_retry_leaves_a_new_cart_alone(api):
    variant = make_variant()
    put(api, variant, 2)
    first = post(api, "cart/checkout/", key="k")
    assert (first.status_code, lines(api.get("/api/v1/cart/"))) == (201, [])
    assert post(api, "cart/checkout/", key="other").status_code == 400
    put(api, variant, 5)
    retry = post(api, "cart/checkout/", {}, key="k")
    assert (retry.status_code, retry.json()) == (200, first.json())
    assert post(api, "cart/checkout/", {"expected_total": 1}, key="k").status_code == 422
    assert lines(api.get("/api/v1/cart/")) == [(variant.pk, 5, None)]
    assert counters(variant) == (10, 2, 0, 0)


def test_a_refused_checkout_keeps_the_cart(api, customer):
    variant = make_variant(product=make_product(limit_per_customer=1))
    put(api, variant, 1)
    place(variant, customer=customer)
    assert post(api, "cart/checkout/", key="k").json()["code"] == "limit_reached"
    assert len(lines(api.get("/api/v1/cart/"))) == 1


def test_a_cart_waits_only_so_long_for_a_lock(api, settings):
    settings.SHOP_LOCK_WAIT_SECONDS, variant = 1, make_variant()
    put(api, variant, 1)
    with other_connection() as other:
        other.execute("SELECT FROM orders_cartline FOR UPDATE")
        answers = [put(api, variant, 2), api.delete(f"/api/v1/cart/lines/{variant.pk}/")]
    assert [each.json()["code"] for each in answers] == ["busy", "busy"]
