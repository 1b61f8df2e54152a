import json
import random
import re
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from catalog import audit, price_history, promotion_periods
from catalog.collections import delete_collection, save_collection
from catalog.models import Promotion, SalePrice, Variant
from catalog.promotions import delete_promotions, save_promotion
from catalog.selectors import narrow, published_products
from catalog.services import delete_product, update_variant
from core.money import MAX_AMOUNT, format_money
from operations.drop_check import check_drop
from orders import services
from orders.errors import PriceChanged
from orders.order_items import read_listings
from shop.testing.factories import (
    api_client,
    make_coupon,
    make_customer,
    make_product,
    make_set,
    make_staff,
    make_variant,
)
from shop.testing.racing import race
from shop.testing.shopping import pay, place
from tests.support.candidates import open_raffle
from tests.support.database import statements
from tests.support.drops import drop_of
from tests.support.promotions import make_promotion

DAY = datetime(2031, 5, 5, tzinfo=UTC)
URL = "/api/v1/staff/promotions/"


def at(hour=0, minute=0, second=0, *, days=0):
    return DAY + timedelta(days=days, hours=hour, minutes=minute, seconds=second)


@pytest.fixture
def clock():
    with time_machine.travel(at(days=-60), tick=False) as traveller:
        yield traveller.move_to


@pytest.fixture
def tee(clock):
    tee = make_variant(price=5000, stock=100)
    make_promotion(tee, starts_at=at(18), ends_at=at(20))
    make_promotion(amount_off=500, starts_at=at(0), ends_at=at(24))
    return tee


def price(variant):
    return read_listings([variant.pk])[variant.pk].price


def public(variant):
    return api_client().get(f"/api/v1/products/{variant.product_id}/").json()["variants"][0]


def test_the_lowest_wins_and_starts_on_its_second(tee, clock):
    clock(at(17, 59, 59))
    assert place(tee).total == 4500
    clock(at(18))
    assert place(tee).total == 4000


def test_an_order_keeps_its_price_and_a_late_one_is_told(tee, clock):
    clock(at(19, 59))
    order = place(tee)
    clock(at(20, 1))
    with pytest.raises(PriceChanged):
        place(tee, expected_total=order.total)
    clock(at(20, 5))
    assert (pay(order).status, pay(order).total) == ("paid", 4000)


@pytest.mark.parametrize("edge", [18, 20])
def test_everything_agrees_at_each_second_around_a_start_and_an_end(tee, clock, client, edge):
    customer, lines = make_customer(), [services.Line(tee.pk, 1)]
    services.set_cart_line(customer=customer, variant_id=tee.pk, quantity=1)
    drop = drop_of(tee, starts_at=at(1))
    page = f"/products/{tee.product.handle}/"
    for second in [-2, -1, -0.001, 0, 1, 2]:
        clock(now := at(edge, 0, second))
        due = 4000 if at(18) <= now < at(20) else 4500
        shown = f'{format_money(due)} <s class="was">{format_money(5000)}</s>'
        for address in [page, "/", "/?ordering=price", f"/drops/{drop.slug}/"]:
            assert shown in client.get(address).text, (address, second)
        html = client.get(page).text
        data = json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])
        parts = client.get(re.search(r'data-follow="(.*?)"', html)[1]).json()["parts"]
        assert (shown in parts["price"], "countdown" in parts["price_ends"]) == (True, True)
        listed = api_client().get("/api/v1/products/").json()["results"][0]["variants"][0]
        assert {
            int(Decimal(data["offers"][0]["price"]) * 100),
            public(tee)["price"],
            listed["price"],
            services.get_cart(customer=customer).total,
            services.quote_order(customer=customer, lines=lines).total,
            place(tee).total,
        } == {due}


def test_a_promotion_that_has_not_started_changes_nothing_in_public(clock, client):
    variant = make_variant(price=5000)
    make_promotion(variant, starts_at=at(0), ends_at=at(20))
    clock(at(1))

    def seen():
        return public(variant), client.get(f"/products/{variant.product.handle}/").text

    before = seen()
    make_promotion(variant, percent_off=50, starts_at=at(1, 0, 5), ends_at=at(22))
    assert seen() == before
    assert before[0]["price_ends_at"] == "2031-05-05T20:00:00Z"


def test_raffle_and_waitlist_pages_show_the_price_in_force(client, customer):
    prize, gone = (
        make_variant(price=5000),
        make_variant(price=5000, product=make_product(waitlist=True), stock=1),
    )
    place(gone)
    make_promotion()
    client.force_login(customer)
    pages = [
        reverse("storefront:raffle", args=[open_raffle(prize).pk]),
        reverse("storefront:waitlist", args=[gone.product_id]),
    ]
    for page in pages:
        assert f"<small>{format_money(4000)}</small>" in client.get(page).text


def test_staff_routes_keep_the_usual_price(staff_api):
    make_promotion(variant := make_variant(price=5000))
    assert (public(variant)["price"], public(variant)["compare_at_price"]) == (4000, 5000)
    product = staff_api.get(f"/api/v1/staff/products/{variant.product_id}/").json()
    assert product["variants"][0]["price"] == 5000


def test_a_coupon_comes_after_and_no_price_is_below_nothing(customer):
    variant, cheap = make_variant(price=5000), make_variant(price=300)
    make_promotion(amount_off=1000)
    coupon = make_coupon(percent_off=10, claimed_by=[customer])
    order = place(variant, cheap, customer=customer, coupon=coupon.code)
    assert ([line.unit_price for line in order.items], order.total) == ([4000, 0], 3600)


def test_a_set_is_covered_by_its_own_product_and_split_by_usual_prices():
    album, card = make_variant(price=3000), make_variant(price=1000)
    bundle = make_set(album, card, price=2000)
    make_promotion(card, percent_off=90)
    assert price(bundle) == 2000
    make_promotion(bundle)
    assert [line.unit_price for line in place(bundle).items] == [1200, 400]


def test_orders_see_edits_at_once_and_with_no_further_statement():
    variant, other = make_variant(stock=50), make_variant()

    def count():
        with statements() as sql:
            place(variant)
        return len(sql)

    without = [count(), count()][-1]
    tees = save_collection(title="Tees", slug="tees", products=[other.product_id])
    promotion = make_promotion(collections=[tees.pk])
    assert (price(variant), price(other), count()) == (1000, 800, without)
    save_collection(collection_id=tees.pk, products=[variant.product_id])
    assert (place(variant).total, price(other)) == (800, 1000)
    save_promotion(promotion_id=promotion.pk, percent_off=50)
    assert place(variant).total == 500
    delete_promotions([promotion.pk])
    assert place(variant).total == 1000


def test_losing_its_last_product_or_collection_does_not_widen_it(staff_api):
    gone, other = make_variant(stock=None), make_variant()
    tees = save_collection(title="Tees", slug="tees", products=[other.product_id])
    promotions = [make_promotion(gone), make_promotion(collections=[tees.pk])]
    delete_product(product_id=gone.product_id)
    assert list(audit.differences()) == []
    delete_collection(tees.pk)
    for each in promotions:
        body = {"name": "Again", "products": [], "collections": []}
        answer = staff_api.patch(f"{URL}{each.pk}/", body, format="json").json()
        assert (answer["covers_everything"], len(answer["warnings"])) == (False, 1)
    assert price(other) == 1000


def test_the_audit_finds_a_promotion_that_was_written_behind_the_shops_back():
    make_promotion()
    Promotion.objects.update(percent_off=30)
    assert [each.check for each in audit.differences()] == ["promotion_periods"]


@pytest.mark.parametrize("is_guarded", [True, False])
def test_promotions_and_collections_that_are_edited_at_once_agree(is_guarded, monkeypatch):
    if not is_guarded:
        monkeypatch.setattr(promotion_periods, "advisory_lock", lambda name: None)
    ids = [make_variant().product_id for _ in range(2)]
    lists = [save_collection(title="T", slug=f"t{pk}", products=[]).pk for pk in ids]
    make_promotion(collections=lists)
    both_have_read, read = threading.Barrier(2), promotion_periods.wanted_periods

    def read_and_wait(now):
        wanted = read(now)
        with suppress(threading.BrokenBarrierError):  # Under the lock, the other cannot come.
            both_have_read.wait(0.5 if is_guarded else 10)
        return wanted

    monkeypatch.setattr(promotion_periods, "wanted_periods", read_and_wait)
    pairs = zip(lists, ids, strict=True)
    race([partial(save_collection, collection_id=pk, products=[each]) for pk, each in pairs])
    assert bool(list(audit.differences())) != is_guarded


@pytest.mark.parametrize("ordering", ["price", "-price"])
def test_lists_sort_and_page_by_the_price_in_force(ordering):
    dice = random.Random(1)
    variants = [make_variant(price=dice.choice([5, 999, 1001, 2500])) for _ in range(14)]
    variants.append(make_variant(price=MAX_AMOUNT))
    make_promotion(percent_off="12.5")
    for terms in [{"amount_off": 700}, {"percent_off": 50}, {"percent_off": "33.33"}]:
        promotion = make_promotion(*dice.sample(variants, 4), **terms)
    SalePrice.objects.create(promotion=promotion, variant=variants[3], price=1)
    save_promotion(promotion_id=promotion.pk)
    url, found = f"/api/v1/products/?ordering={ordering}&page_size=4", []
    while url:
        page = api_client().get(url).json()
        found += [(each["variants"][0]["price"], each["id"]) for each in page["results"]]
        url = page["next"]
    due = [(price(each), each.product_id) for each in variants]
    assert found == sorted(due, reverse=ordering == "-price")
    keys = narrow(published_products(), ordering=ordering).values_list("lowest_price_now", "id")
    assert list(keys) == found


def test_a_cursor_outlives_the_start_of_a_sale():
    variants = [make_variant(price=each) for each in (100, 200)]
    following = api_client().get("/api/v1/products/?ordering=price&page_size=1").json()["next"]
    make_promotion(variants[1])
    assert api_client().get(following).json()["results"][0]["variants"][0]["price"] == 160


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"percent_off": None}, "percent_off"),
        ({"percent_off": 101}, "percent_off"),
        ({"amount_off": 5}, "amount_off"),
        ({"percent_off": None, "amount_off": 0}, "amount_off"),
        ({"ends_at": at(1)}, "ends_at"),
        ({"products": [0xFFFFFF]}, "products"),
        ({"collections": [0xFFFFFF]}, "collections"),
    ],
)
def test_the_api_names_what_is_wrong(staff_api, change, field):
    body = {"name": "Sale", "percent_off": 20, "starts_at": at(1), "ends_at": at(2), **change}
    response = staff_api.post(URL, body, format="json")
    assert (response.status_code, list(response.json()["errors"])) == (400, [field])


def test_the_api_warns_of_free_goods_and_asks_for_permission(staff_api):
    sticker = make_variant(price=300)
    body = {"name": "Sale", "amount_off": 300, "starts_at": at(1), "ends_at": at(2)}
    viewer = api_client(make_staff(["catalog.view_promotion"]))
    assert viewer.post(URL, body, format="json").status_code == 403
    made = staff_api.post(URL, body, format="json").json()
    assert made["warnings"] == [f"1 variant would be free: {sticker}."]
    assert [each["id"] for each in viewer.get(URL).json()["results"]] == [made["id"]]
    url = f"{URL}{made['id']}/"
    assert staff_api.patch(url, {"amount_off": 299}, format="json").json()["warnings"] == []
    assert (staff_api.delete(url).status_code, staff_api.get(url).status_code) == (204, 404)


def test_the_drop_check_warns_of_goods_that_are_free_during_the_drop():
    variant, now = make_variant(price=300), timezone.now()
    drop = drop_of(variant, starts_at=now + timedelta(days=1))

    def is_warned():
        return any("free" in each.problem for each in check_drop(drop, mail_was_tested=True))

    promotion = make_promotion(amount_off=300)
    assert not is_warned()
    save_promotion(promotion_id=promotion.pk, ends_at=now + timedelta(days=2))
    assert is_warned()


@pytest.mark.parametrize(("days_ago", "lowest"), [(29, 3000), (31, 5000)])
def test_the_lowest_price_looks_back_30_days_from_the_reduction(clock, days_ago, lowest):
    variant = make_variant(price=3000)
    clock(at(days=-days_ago))
    update_variant(variant_id=variant.pk, price=5000)
    assert public(variant)["lowest_prior_price"] is None
    promotion = make_promotion(variant, starts_at=at(), ends_at=at(days=10))
    clock(at(days=5))
    save_promotion(promotion_id=promotion.pk, ends_at=at(days=50))
    clock(at(days=45))
    assert public(variant)["lowest_prior_price"] == lowest


@pytest.mark.parametrize("end", ["delete", "edit", "leave the collection"])
def test_a_promotion_that_was_cut_short_stays_in_the_history(clock, end):
    variant = make_variant(price=5000)
    tees = save_collection(title="Tees", slug="tees", products=[variant.product_id])
    times = {"starts_at": at(days=-9), "ends_at": at(days=9)}
    promotion = make_promotion(collections=[tees.pk], percent_off=50, **times)
    delete_promotions([make_promotion(percent_off=90, **times).pk])  # Nobody ever got this one.
    clock(at(days=-8))
    if end == "delete":
        delete_promotions([promotion.pk])
    elif end == "edit":
        save_promotion(promotion_id=promotion.pk, percent_off=1)
    else:
        save_collection(collection_id=tees.pk, products=[])
    clock(at())
    make_promotion(variant)
    assert (public(variant)["price"], public(variant)["lowest_prior_price"]) == (4000, 2500)


@pytest.mark.parametrize("is_on", [True, False])
def test_pages_tell_the_lowest_price_of_any_reduction_if_asked(clock, client, settings, is_on):
    settings.SHOP_SHOW_LOWEST_PRICE, variant = is_on, make_variant(price=4500)
    clock(at())
    update_variant(variant_id=variant.pk, price=4000, compare_at_price=5000)
    assert (f"30 days before: {format_money(4500)}" in client.get("/").text) == is_on


def test_a_full_history_keeps_its_lowest_price(clock, monkeypatch):
    monkeypatch.setattr(price_history, "MOST_ENTRIES", 3)
    variant = make_variant(price=900)
    for hour, amount in enumerate([100, 800, 700, 600]):
        clock(at(hour))
        update_variant(variant_id=variant.pk, price=amount)
    assert [amount for _since, amount in Variant.objects.get().price_history] == [100, 700, 600]
