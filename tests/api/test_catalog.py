import pytest
from django.utils import timezone

from catalog.cache import cached
from catalog.models import Brand, Product
from likes.services import like
from shop.testing.factories import counters, make_customer, make_product, make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, cancel, place, post
from tests.support.database import statements, statements_of

SHOE = {
    "title": "Ember Runner",
    "brand": "Emberline",
    "variants": [
        {"price": 18000, "stock": 4, "sku": "ER-42", "options": {"Width": "D", "Size": "42"}},
        {"price": 17000, "stock": None, "options": {"Width": "D", "Size": "43"}},
    ],
}


def titles(client, query=""):
    return [each["title"] for each in client.get(f"/api/v1/products/?{query}").json()["results"]]


def test_a_new_product_is_published_with_its_stock_in_the_ledger(staff_api, client):
    made = post(staff_api, "staff/products/", SHOE)
    assert made.status_code == 201
    shown = client.get(f"/api/v1/products/{made.json()['id']}/").json()
    assert (shown["handle"], shown["option_names"]) == ("ember-runner", ["Width", "Size"])
    assert [(v["price"], v["available"]) for v in shown["variants"]] == [(18000, 4), (17000, None)]
    assert post(staff_api, "staff/products/", SHOE).json()["handle"].startswith("ember-runner-")
    assert audit() == []


def test_only_staff_see_a_draft(staff_api, client):
    draft = post(staff_api, "staff/products/", {**SHOE, "published": False}).json()
    assert client.get(f"/api/v1/products/{draft['id']}/").json()["code"] == "not_found"
    assert titles(client) == []
    assert staff_api.get("/api/v1/staff/products/").json()["results"] == [draft]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"variants": []}, "variants"),
        ({"variants": [{"price": -1, "stock": 1}]}, "variants.0.price"),
        ({"variants": [{"price": 1.5, "stock": 1}]}, "variants.0.price"),
        ({"variants": [{"price": 1, "stock": 1, "options": {"\0": "x"}}]}, "variants.0.options"),
        ({"images": [{"url": "javascript:alert(1)"}]}, "images.0.url"),
        ({"limit_per_customer": 0}, "limit_per_customer"),
        ({"handle": "taken"}, "handle"),
        ({"published": True, "status": "draft"}, "published"),
        ({"sale_starts_at": "0001-01-01T00:00:00+14:00"}, "sale_starts_at"),
        ({"sale_starts_at": "2027-01-02T00:00Z", "sale_ends_at": "2027-01-01T00:00Z"}, "body"),
    ],
)
def test_a_bad_product_names_its_field_and_leaves_nothing(staff_api, change, field):
    make_product(handle="taken")
    assert list(post(staff_api, "staff/products/", SHOE | change).json()["errors"]) == [field]
    assert (Product.objects.count(), Brand.objects.count()) == (1, 0)


def test_an_edit_shows_at_once_though_reads_are_cached(staff_api, client, settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 60
    variant = make_variant(price=1000)
    url = f"/api/v1/products/{variant.product_id}/"
    client.get(url)
    with statements() as sql:
        assert client.get(url).json()["variants"][0]["price"] == 1000
    assert sql == []
    staff_api.patch(f"/api/v1/staff/variants/{variant.pk}/", {"price": 1200})
    assert client.get(url).json()["variants"][0]["price"] == 1200
    staff_api.patch(f"/api/v1/staff/products/{variant.product_id}/", {"published": False})
    assert client.get(url).status_code == 404


def test_one_reader_renews_an_ageing_entry_while_the_rest_make_do(settings, time_machine):
    settings.SHOP_CATALOG_CACHE_SECONDS, meanwhile = 60, []
    time_machine.move_to(timezone.now())
    cached("name", lambda: "old")

    def read_slowly():
        meanwhile.append(cached("name", lambda: "doubled"))
        return "new"

    time_machine.shift(61)
    assert (cached("name", read_slowly), meanwhile) == ("new", ["old"])
    time_machine.shift(121)
    assert cached("name", lambda: "newer") == "newer"


def test_products_are_read_with_redis_down(client, redis_down):
    assert titles(client) == []
    title = make_variant().product.title
    assert titles(client) == [title]


def test_stock_cannot_be_patched(staff_api):
    variant = make_variant()
    refusal = staff_api.patch(f"/api/v1/staff/variants/{variant.pk}/", {"stock": 5, "price": 1})
    assert list(refusal.json()["errors"]) == ["stock"]


def test_search_filters_and_orderings(staff_api, client):
    shoe = post(staff_api, "staff/products/", SHOE).json()
    make_variant(product=make_product(title="100% Wool Sock", handle="sock"), price=900)
    like(user_id=make_customer().pk, target_type="product", target_id=shoe["id"])
    shoe_first = ["Ember Runner", "100% Wool Sock"]
    assert (
        titles(client, "search=RUNNER+emberl") == titles(client, "search=er-42") == shoe_first[:1]
    )
    assert titles(client, "search=%25") == titles(client, "handle=sock") == shoe_first[1:]
    assert titles(client, "brand=emberline") == titles(client, f"brand={shoe['brand']['id']}")
    assert titles(client, "brand=emberline") == shoe_first[:1]
    assert titles(client, "ordering=-price") == titles(client, "ordering=-like_count") == shoe_first
    assert titles(client, "ordering=price") == titles(client) == shoe_first[::-1]
    assert client.get("/api/v1/products/?ordering=id").status_code == 400


def test_paging_through_equal_prices_repeats_and_skips_nothing(client):
    expected = [make_variant(price=500).product_id for _ in range(7)]
    seen, url = [], "/api/v1/products/?ordering=price&page_size=3"
    while url:
        page = client.get(url).json()
        seen, url = seen + [each["id"] for each in page["results"]], page["next"]
        make_variant(price=100)  # Would push the rest down, were pages counted from the top.
    assert seen == expected
    assert [each["id"] for each in client.get(page["previous"]).json()["results"]] == expected[3:6]


@pytest.mark.parametrize("route", ["products/", "staff/products/", "brands/"])
def test_a_list_costs_no_more_for_being_longer(staff_api, route):
    costs = set()
    for number in range(3):
        post(staff_api, "staff/products/", {**SHOE, "brand": f"Brand {number}"})
        costs.add(statements_of(lambda: staff_api.get(f"/api/v1/{route}")))
    assert len(costs) == 1


def adjust(client, variant, delta, key="k"):
    body = {"delta": delta, "reason": "Counted"}
    return post(client, f"staff/stock/{variant.pk}/adjustments/", body, key=key)


def test_an_adjustment_is_made_once_for_its_key(staff_api):
    variant = make_variant(stock=10)
    answers = race([lambda: adjust(staff_api, variant, -10)] * 5)
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 200, 201]
    assert adjust(staff_api, variant, 3).json()["code"] == "idempotency_key_reused"
    assert adjust(staff_api, make_variant(), -10).json()["code"] == "idempotency_key_reused"
    assert staff_api.get(f"/api/v1/staff/stock/{variant.pk}/").json() == dict.fromkeys(
        ["total", "reserved", "sold", "shipped", "available", "on_shelf"], 0
    )


def test_held_units_cannot_be_adjusted_away_and_cancel_still_works(staff_api):
    variant = make_variant(stock=5)
    order = place((variant, 3))
    refusal = adjust(staff_api, variant, -4).json()
    assert (refusal["code"], "3 are held" in refusal["detail"]) == ("out_of_stock", True)
    assert refusal["lines"] == [{"variant": variant.pk, "requested": 4, "available": 2}]
    cancel(order)
    assert adjust(staff_api, variant, -4).status_code == 201
    assert counters(variant) == (1, 0, 0, 0)
