"""Making, editing, copying and deleting sets, and how many of them can be made."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import services
from catalog.cache import forget_on_commit
from catalog.copies import duplicate_product
from catalog.models import Product, Variant
from catalog.selectors import all_products, get_variant
from catalog.stock import start_counting
from catalog.supply import supply_among, supply_of, supply_to_order
from core.errors import Invalid, WrongState
from inventory.models import Stock
from shop.testing.factories import api_client, make_product, make_set, make_variant
from shop.testing.shopping import pay, place


def parts(*variants, quantity=1):
    return [{"variant": each.pk, "quantity": quantity} for each in variants]


def made_of(variant):
    return {each.variant_id: each.quantity for each in get_variant(variant.pk).made_of}


def test_the_api_makes_and_edits_a_set(staff_api):
    album, card = make_variant(stock=10, weight_grams=90), make_variant(stock=12, weight_grams=5)
    variant = {"price": 2500, "parts": parts(album) + parts(card, quantity=2)}
    body = {"title": "Box", "variants": [variant]}
    made = staff_api.post("/api/v1/staff/products/", body, format="json").json()
    [shown] = made["variants"]
    assert (shown["available"], shown["weight_grams"]) == (6, 100)
    assert shown["parts"][1] == {"variant": card.pk, "quantity": 2, "title": str(card)}
    url = f"/api/v1/staff/variants/{shown['id']}/"
    assert staff_api.patch(url, shown, format="json").json() == shown
    assert staff_api.patch(url, {"parts": parts(card)}, format="json").json()["available"] == 12
    url = f"/api/v1/staff/products/{made['id']}/variants/"
    assert staff_api.post(url, variant, format="json").json()["available"] == 6
    for wrong in [variant | {"stock": 3}, {"price": 1}, {"price": 1, "parts": []}]:
        assert list(staff_api.post(url, wrong, format="json").json()["errors"]) == ["stock"]


def test_the_public_is_not_told_of_a_draft_part():
    album, secret = make_variant(), make_variant(product=make_product(status="draft"))
    bundle = make_set(album, secret)
    shown = api_client().get(f"/api/v1/products/{bundle.product_id}/").json()
    assert [each["variant"] for each in shown["variants"][0]["parts"]] == [album.pk]


def test_unusable_parts_are_refused():
    card = make_variant(stock=0)
    bundle = make_set(card)
    too_many = [{"variant": pk} for pk in range(1, 52)]
    unusable = [[], parts(bundle), parts(make_set(card)), parts(card, card), too_many, "card"]
    for wrong in [*unusable, parts(card, quantity=0), [{"variant": 10**9}], [{}]]:
        with pytest.raises(Invalid):
            services.update_variant(variant_id=bundle.pk, parts=wrong)
    assert made_of(bundle) == {card.pk: 1}


def test_only_a_variant_without_stock_history_or_sets_becomes_one():
    card, ordered, part = make_variant(), make_variant(stock=None), make_variant(stock=0)
    place(ordered), make_set(part)
    for variant, words in [(make_variant(), "has stock"), (ordered, "ordered"), (part, "a part")]:
        with pytest.raises(Invalid, match=words):
            services.update_variant(variant_id=variant.pk, parts=parts(card))
        assert not made_of(variant)
    for variant in [make_variant(stock=0), make_variant(stock=None)]:
        assert services.update_variant(variant_id=variant.pk, parts=parts(card)).available == 10
        with pytest.raises(WrongState, match="no stock of its own"):
            start_counting(variant_id=variant.pk, delta=1, reason="r", actor="a", request_id="k")


def test_a_part_goes_only_after_its_sets_or_with_them():
    card = make_variant()
    make_set(card, product=card.product)
    other = make_set(card)
    with pytest.raises(WrongState, match=other.product.title):
        services.delete_product(product_id=card.product_id)
    services.delete_variant(variant_id=other.pk)
    with pytest.raises(WrongState, match="Take it out"):
        services.delete_variant(variant_id=card.pk)
    services.delete_product(product_id=card.product_id)
    assert not Variant.objects.exists()


def test_a_copy_of_a_set_uses_the_copies_of_its_own_variants():
    own, other = make_variant(), make_variant()
    make_set(own, (other, 2), product=own.product)
    copy = duplicate_product(product_id=own.product_id, title="Copy", actor="a")
    plain, bundle = copy.variants.order_by("pk")
    assert made_of(bundle) == {plain.pk: 1, other.pk: 2}


def supply(variant):
    """Python, SQL and the waiting room must agree."""
    product = all_products().annotate(supply=supply_of()).get(pk=variant.product_id)
    in_room, left = supply_to_order([product])
    assert supply_among(product.variants.all()) == product.supply == in_room
    assert product.variants.all()[0].available == left
    return product.supply, left


def test_a_set_is_held_and_sold_out_with_its_parts():
    album, card = make_variant(stock=10), make_variant(stock=5)
    bundle = make_set(album, (card, 2), make_variant(stock=None))
    assert supply(bundle) == ("available", 2)
    order = place((card, 4))
    assert supply(bundle) == ("all_held", 0)
    pay(order), place(album), place(card)
    assert supply(bundle) == ("sold_out", 0)
    assert supply(make_set(make_variant(stock=None))) == ("available", None)


def test_parts_that_share_stock_and_units_kept_for_a_waitlist_count():
    one, twin = make_variant(stock=3), make_variant(stock=None)
    Variant.objects.filter(pk=twin.pk).update(stock=one.stock)
    bundle = make_set(one, twin)
    assert supply(bundle) == ("available", 1)
    Stock.objects.update(waiting=2)
    assert supply(bundle) == ("sold_out", 0)


def test_a_room_counts_no_unit_twice():
    album, card = make_variant(stock=10), make_variant(stock=12)
    sets = [make_set(album, card), make_set((card, 2)), make_set((card, 3))]
    assert supply_to_order([each.product for each in (album, *sets)]) == ("available", 16)


def test_sets_cost_a_list_one_query_and_other_shops_none():
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert api_client().get(f"/api/v1/products/?n={Product.objects.count()}").json()
        return len(made)

    cards = [make_variant() for _ in range(3)]
    queries(), make_variant()
    without = queries()
    for card in cards:
        make_set(card, make_variant())
    assert queries() == without + 1


def test_a_public_product_has_the_ship_date_and_the_buyers_of_its_parts(staff_api):
    def read(client, route):
        forget_on_commit()
        shown = client.get(f"/api/v1/{route}/{box.product_id}/").json()
        return shown["ships_on"], shown["buyers"]

    album = make_variant(product=make_product(ships_on=date(2090, 5, 5), buyers="verified"))
    card = make_variant(product=make_product(ships_on=date(2090, 4, 4), limit_per_customer=2))
    box = make_set(album, card, options={"Kind": "Full"})
    assert read(api_client(), "products") == ("2090-05-05", "verified")
    assert read(staff_api, "staff/products") == (None, "anyone")
    Product.objects.filter(pk=album.product_id).update(status="draft")
    assert read(api_client(), "products") == ("2090-04-04", "account")
    make_variant(product=box.product, options={"Kind": "Empty"})
    assert read(api_client(), "products") == (None, "anyone")
