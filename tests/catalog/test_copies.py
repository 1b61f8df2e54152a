"""What a copy must not bring along from last week."""

from datetime import timedelta

import pytest
from django.utils import timezone, translation

from branding.models import SizeGuide
from catalog.copies import duplicate_product
from catalog.errors import NotOnSale
from catalog.handles import title_of_copy
from catalog.models import Product
from catalog.sale_edits import FROM_THE_DROP
from catalog.services import update_product
from drops.services import create_drop
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import place
from tests.support.admin import said, submit
from tests.support.candidates import open_raffle

DAY = timedelta(days=1)


def page_of(product, view="change"):
    return f"/admin/catalog/product/{product.pk}/{view}/"


def copy_of(product, title="Again", **more):
    return duplicate_product(product_id=product.pk, title=title, actor="test", **more)


def last_weeks():
    product = make_product(title="Tee", handle="tee", sale_starts_at=timezone.now() - 7 * DAY)
    return make_variant(product=product, stock=None).product


def test_a_copy_gets_the_address_of_its_real_title_and_then_keeps_it(admin_client):
    original = last_weeks()
    for _ in range(2):
        submit(admin_client, page_of(original, "duplicate"))
    first, second = Product.objects.exclude(pk=original.pk).order_by("pk")
    submit(admin_client, page_of(first), title="Night Tee", status="published")
    assert update_product(product_id=first.pk, title="Later").handle == "night-tee"
    renamed = update_product(product_id=second.pk, title="Tee")
    assert (renamed.handle[:4], "copy" in renamed.handle) == ("tee-", False)


def test_a_copy_that_was_made_in_another_language_gets_its_address_too():
    with translation.override("ko"):
        copy = copy_of(last_weeks(), title_of_copy("Tee"))
    assert update_product(product_id=copy.pk, title="Cap").handle == "cap"


def test_an_address_that_was_chosen_stays():
    original = last_weeks()
    named, typed = copy_of(original, "Carbon Copy"), copy_of(original, "Tee (copy)")
    update_product(product_id=typed.pk, handle="mine")
    handles = [update_product(product_id=each.pk, title="Cap").handle for each in (named, typed)]
    assert handles == ["carbon-copy", "mine"]


def test_a_copy_has_no_compare_at_price():
    original = make_variant(price=700, compare_at_price=900).product
    assert copy_of(original).variants.values_list("price", "compare_at_price").get() == (700, None)


@pytest.mark.parametrize(
    "times",
    [{"sale_starts_at": -7}, {"sale_ends_at": -1}, {"sale_ends_at": 1}, {"sale_starts_at": 1}],
)
def test_the_copy_of_a_timed_sale_is_not_on_sale_as_soon_as_it_is_published(times):
    product = make_product(**{name: timezone.now() + days * DAY for name, days in times.items()})
    copy = copy_of(make_variant(product=product, stock=None).product)
    update_product(product_id=copy.pk, status="published")
    with pytest.raises(NotOnSale):
        place(copy.variants.get())


def test_the_copy_of_a_raffled_product_is_paused_and_that_of_an_ordinary_one_is_not():
    variant = make_variant()
    assert not copy_of(variant.product).paused
    open_raffle(variant)
    assert copy_of(variant.product).paused


def test_a_copy_has_none_of_its_originals_drop_but_keeps_its_size_guide():
    original, soon = make_variant().product, timezone.now() + DAY
    SizeGuide.objects.create(title="Tees").products.add(original)
    rules = {"announced_at": soon, "ends_at": soon + DAY, "admit_per_minute": 5}
    create_drop(title="May", products=[original.pk], starts_at=soon, limit_per_customer=1, **rules)
    copy = Product.objects.get(pk=copy_of(original).pk)
    assert {name for name in FROM_THE_DROP if getattr(copy, name)} == {"paused"}
    assert (copy.drop, copy.drops.count(), copy.size_guides.get().title) == (None, 0, "Tees")


def test_the_screen_asks_when_the_copy_of_a_timed_sale_opens(admin_client):
    assert "opens_at" not in admin_client.get(page_of(make_variant().product, "duplicate")).text
    url = page_of(last_weeks(), "duplicate")
    assert "has passed" in submit(admin_client, url, title="Cap", opens_at="2001-01-01T12:00").text
    submit(admin_client, url, title="Cap", opens_at="2040-01-01T12:00")
    copy = Product.objects.get(handle="cap")
    assert (copy.sale_starts_at.year, copy.paused) == (2040, False)


def test_staff_hear_that_a_paused_copy_will_not_open(admin_client):
    made = submit(admin_client, page_of(last_weeks(), "duplicate"), title="Cap")
    assert "It is paused" in said(made)[-1]
    opening = {"sale_starts_at_0": "2040-01-01", "sale_starts_at_1": "12:00"}
    saved = submit(admin_client, page_of(Product.objects.get(handle="cap")), **opening)
    assert "will not open" in " ".join(said(saved))
