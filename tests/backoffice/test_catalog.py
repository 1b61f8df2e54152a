import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from catalog.models import Product, Variant
from catalog.services import update_product, update_variant
from inventory.models import LedgerEntry
from likes.services import like
from shop.testing.factories import counters, make_customers, make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, pay, place, post_order
from tests.support.admin import act, form_on, in_two_tabs, open_form, said, submit


def page_of(variant):
    return f"/admin/catalog/product/{variant.product_id}/change/"


def add_likes(product, how_many):
    for customer in make_customers(how_many):
        like(user_id=customer.pk, target_type="product", target_id=product.pk)


def test_saving_an_old_form_keeps_the_sales_and_likes_made_since(admin_client):
    variant = make_variant(stock=50)
    add_likes(variant.product, 3)
    form = open_form(admin_client, page_of(variant))
    pay(place((variant, 12)))
    add_likes(variant.product, 4)
    submit(admin_client, page_of(variant), form, title="Renamed")
    product = Product.objects.get()
    assert (product.title, product.like_count) == ("Renamed", 7)
    assert Variant.objects.get().available == 38


def test_a_product_is_added_with_prices_options_and_stock(admin_client):
    variant = {"price": "179.90", "options": "Size: 42; Colour: Red", "opening_stock": "7"}
    fields = {f"variants-0-{name}": value for name, value in variant.items()}
    submit(admin_client, "/admin/catalog/product/add/", title="Shoe", handle="shoe", **fields)
    made = Variant.objects.get()
    assert (made.price, made.label, made.available) == (17990, "42 / Red", 7)
    assert made.product.lowest_price == 17990
    assert audit() == []


def test_a_price_that_the_currency_cannot_express_is_refused(admin_client, settings):
    settings.SHOP_CURRENCY = "JPY"
    variant = make_variant(price=1990)
    page = submit(admin_client, page_of(variant), **{"variants-0-price": "19.50"})
    assert "more decimals than the 0 of JPY" in page.text
    assert Variant.objects.get().price == 1990


def test_a_variant_that_was_ordered_cannot_be_deleted(admin_client):
    variant = make_variant()
    make_variant(product=variant.product)
    place(variant)
    assert submit(admin_client, page_of(variant), **{"variants-0-DELETE": "on"}).status_code == 200
    assert Variant.objects.count() == 2


@pytest.mark.parametrize(
    ("day", "time", "in_utc"),
    [
        ("2027-03-27", "10:00", datetime(2027, 3, 27, 9, tzinfo=UTC)),
        ("2027-03-28", "10:00", datetime(2027, 3, 28, 8, tzinfo=UTC)),
        ("2027-03-28", "02:30", None),
        ("2027-10-31", "02:30", None),
    ],
)
def test_sale_times_are_in_the_shops_zone(admin_client, staff_api, settings, day, time, in_utc):
    settings.TIME_ZONE = "Europe/Berlin"
    by_form, by_api = make_variant(), make_variant()
    page = submit(admin_client, page_of(by_form), sale_starts_at_0=day, sale_starts_at_1=time)
    answer = staff_api.patch(
        f"/api/v1/staff/products/{by_api.product_id}/", {"sale_starts_at": f"{day}T{time}"}
    )
    assert [product.sale_starts_at for product in Product.objects.all()] == [in_utc] * 2
    assert (page.status_code, answer.status_code) == ((302, 200) if in_utc else (200, 400))


def test_pausing_stops_orders_until_it_is_resumed(admin_client, api):
    variant = make_variant()
    assert act(admin_client, "/admin/catalog/product/", "pause", variant.product) == ["Paused: 1."]
    assert post_order(api, variant).json()["code"] == "not_on_sale"
    act(admin_client, "/admin/catalog/product/", "resume", variant.product)
    assert post_order(api, variant).status_code == 201


def test_an_adjustment_sent_twice_is_made_once_with_who_and_why(admin_client, staff):
    variant = make_variant(stock=10)
    url = f"/admin/catalog/variant/{variant.pk}/change/"
    form = open_form(admin_client, url)
    for _ in range(2):
        submit(admin_client, url, form, delta=-1, reason="Torn box")
    assert counters(variant) == (9, 0, 0, 0)
    assert LedgerEntry.objects.get(quantity=-1).actor == staff.email
    assert "Torn box" in admin_client.get(url).text


def test_an_adjustment_below_what_is_held_is_explained(admin_client):
    variant = make_variant(stock=3)
    place((variant, 3))
    url = f"/admin/catalog/variant/{variant.pk}/change/"
    assert "3 are held" in said(submit(admin_client, url, delta=-2, reason="Lost"))[0]
    assert counters(variant) == (3, 3, 0, 0)


def test_counting_can_start_after_uncounted_sales(admin_client):
    variant = make_variant(stock=None)
    order = place(variant)
    submit(admin_client, f"/admin/catalog/variant/{variant.pk}/change/", delta=5, reason="Count")
    pay(order)
    assert Variant.objects.get().available == 5
    assert audit() == []


def test_a_stale_form_saves_only_what_was_edited_in_it(admin_client):
    variant = make_variant(price=1000, options={"Size": "41"})
    form = open_form(admin_client, page_of(variant))
    closing = datetime(2040, 1, 1, tzinfo=UTC)
    update_product(product_id=variant.product_id, paused=True, sale_ends_at=closing)
    update_variant(variant_id=variant.pk, price=5000, options={"Size": "42"})
    submit(admin_client, page_of(variant), form, title="Typo mended", **{"variants-0-sku": "A1"})
    product, variant = Product.objects.get(), Variant.objects.get()
    assert (product.title, product.paused, product.sale_ends_at) == ("Typo mended", True, closing)
    assert (variant.sku, variant.price, variant.options) == ("A1", 5000, {"Size": "42"})


def test_an_opening_count_sent_twice_is_booked_once(admin_client):
    url = f"/admin/catalog/variant/{make_variant(stock=None).pk}/change/"
    form = open_form(admin_client, url)
    for _ in range(2):
        submit(admin_client, url, form, delta=10, reason="Counted")
    assert Variant.objects.get().stock.total == 10


def test_a_variant_is_deleted_only_through_its_product(admin_client):
    url = f"/admin/catalog/variant/{make_variant().pk}/delete/"
    assert admin_client.post(url, {"post": "yes"}).status_code == 403
    assert Variant.objects.exists()


def with_a_new_size(form, options):
    row = {"options": options, "price": "10", "opening_stock": "5", "position": "0"}
    number = int(form["variants-TOTAL_FORMS"])
    added = {f"variants-{number}-{name}": value for name, value in row.items()}
    return {**form, **added, "variants-TOTAL_FORMS": number + 1}


@pytest.mark.parametrize("typed", ["Size: M; Colour: Red", "colour:red ; size: m"])
def test_the_form_refuses_a_second_variant_with_the_same_options(admin_client, typed):
    url = page_of(make_variant(options={"Size": "M", "Colour": "Red"}))
    page = submit(admin_client, url, with_a_new_size(open_form(admin_client, url), typed))
    assert "the same options" in page.text
    assert (Variant.objects.count(), form_on(page)["variants-1-options"]) == (1, typed)
    submit(admin_client, url, form_on(page), **{"variants-1-options": "Size: L; Colour: Red"})
    assert [variant.available for variant in Variant.objects.all()] == [10, 5]


def test_two_tabs_cannot_add_the_same_size(admin_client, staff):
    url = page_of(make_variant())
    forms = [with_a_new_size(open_form(admin_client, url), "Size: L") for _ in range(2)]
    answers = race(in_two_tabs(staff, url, *forms))
    assert sorted(answer.status_code for answer in answers) == [200, 302]
    assert Variant.objects.count() == 2


def test_variants_that_already_share_their_options_can_still_be_edited(admin_client):
    first = make_variant(options={"Size": "M"})
    make_variant(product=first.product, options={"Size": "M"})
    submit(admin_client, page_of(first), **{"variants-1-price": "7"})
    assert Product.objects.get().lowest_price == 700


def test_pictures_and_variants_are_edited_and_deleted_on_the_products_page(admin_client):
    cheap = make_variant(price=100)
    make_variant(product=cheap.product, price=900)
    update_product(product_id=cheap.product_id, images=[{"url": "/a.png"}, {"url": "/b.png"}])
    edits = {"variants-0-DELETE": "on", "images-0-DELETE": "on", "images-1-alt": "Side"}
    submit(admin_client, page_of(cheap), **edits)
    product = Product.objects.get()
    assert (product.lowest_price, product.images.values_list("alt").get()) == (900, ("Side",))


def test_products_deleted_together_leave_the_catalogue_at_once(admin_client, api, settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 600
    product = make_variant().product
    assert api.get(f"/api/v1/products/{product.pk}/").status_code == 200
    chosen = {"action": "delete_selected", "_selected_action": product.pk, "post": "yes"}
    admin_client.post("/admin/catalog/product/", chosen)
    assert api.get(f"/api/v1/products/{product.pk}/").status_code == 404


def test_resuming_a_sale_that_was_not_paused_says_so(admin_client):
    product = make_variant().product
    told = act(admin_client, "/admin/catalog/product/", "resume", product)
    assert told == [f"{product} is not paused."]


def test_the_list_says_how_each_sale_stands(admin_client):
    tomorrow, yesterday = (timezone.now() + timedelta(days=days) for days in (1, -1))

    def product(stock=1, **rules):
        variant = make_variant(stock=stock)
        update_product(product_id=variant.product_id, **rules)
        return variant

    def newest_is(label):
        page = admin_client.get("/admin/catalog/product/").text
        return re.search(r"field-sale[^>]*>([^<]*)<", page)[1].strip() == label

    variant = product()
    assert newest_is("Open")
    order = place(variant)
    assert newest_is("All held")
    pay(order)
    assert newest_is("Sold out")
    for label, rules in [
        ("Open", {"stock": None}),
        ("Paused", {"paused": True}),
        ("Paused", {"paused": True, "sale_starts_at": tomorrow}),
        ("Upcoming", {"sale_starts_at": tomorrow}),
        ("Upcoming, no stock", {"stock": 0, "sale_starts_at": tomorrow}),
        ("Ended", {"paused": True, "sale_ends_at": yesterday}),
        ("Unpublished", {"stock": 0, "status": "draft"}),
    ]:
        product(**rules)
        assert newest_is(label), label


def test_the_dashboard_marks_a_drop_that_is_paused_before_its_opening(admin_client):
    tomorrow = timezone.now() + timedelta(days=1)
    update_product(product_id=make_variant().product_id, paused=True, sale_starts_at=tomorrow)
    assert 'shop-badge paused">Paused<' in admin_client.get("/admin/").text
