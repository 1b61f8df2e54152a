"""What a product's page says about a turn, and the address that an open page polls."""

import time

import pytest
from django.test import Client
from django.utils.html import strip_tags

from catalog.services import update_product
from orders import services
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.shopping import pay, place
from tests.support.database import statements
from waiting_room.services import join, poll

YOUR_TURN = "It is your turn"


@pytest.fixture(autouse=True)
def _no_lag(settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 0


@pytest.fixture
def shopper(client, customer):
    client.force_login(customer)
    return client


def live(client, product):
    return client.get(f"/live/products/{product.pk}/")


def shown(client, product):
    """The words of the live parts, which the page itself must have too."""
    page = client.get(f"/products/{product.handle}/").text
    parts = live(client, product).json()["parts"].values()
    assert all(part in page for part in parts)
    return " ".join(strip_tags(" ".join(parts)).split())


def admit(customer, variant, **rules):
    update_product(product_id=variant.product_id, admit_per_minute=600, **rules)
    assert join(customer_id=customer.pk, product_id=variant.product_id)["admitted"]
    return variant.product


def test_the_crowd_shares_one_answer_that_needs_no_sql(settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 600
    product = make_variant().product
    live(Client(), product)
    with statements() as sql:
        answer = live(Client(), product)
    assert (sql, answer["Cache-Control"], answer.cookies) == ([], "public, max-age=1", {})


def test_only_a_customer_with_a_turn_polls_for_themselves(shopper, customer):
    variant = make_variant()
    path = f"/products/{variant.product.handle}/"
    assert "data-without-cookies" in shopper.get(path).text
    product = admit(customer, variant)
    assert "data-without-cookies" not in shopper.get(path).text
    assert "private" in live(shopper, product)["Cache-Control"]
    assert (YOUR_TURN in shown(shopper, product), YOUR_TURN in shown(Client(), product)) == (
        True,
        False,
    )


def test_a_draft_looks_the_same_as_no_product(client):
    draft = make_variant(product=make_product(status="draft")).product
    parts = live(client, draft).json()["parts"]
    assert parts == client.get("/live/products/999999999999/").json()["parts"]
    assert strip_tags("".join(parts.values())).strip() == "This product is no longer on sale."


def test_a_turn_is_not_announced_while_there_is_nothing_to_order(shopper, customer):
    variant = make_variant(stock=1)
    product = admit(customer, variant)
    update_product(product_id=product.pk, admit_per_minute=None)
    rivals_order = place(variant)
    update_product(product_id=product.pk, admit_per_minute=600)
    held = shown(shopper, product)
    assert ("Your turn lasts another" in held, YOUR_TURN in held) == (True, False)
    pay(rivals_order)
    gone = shown(shopper, product)
    assert ("Nothing is left" in gone, "turn" in gone, "Buy now" in gone) == (True, False, False)


@pytest.mark.parametrize("limit", [1, None])
def test_someone_who_has_ordered_is_led_to_their_order(shopper, customer, limit):
    variant = make_variant()
    product = admit(customer, variant, limit_per_customer=limit)
    order = place(variant, customer=customer)
    unpaid = shown(shopper, product)
    assert ("not paid yet" in unpaid, YOUR_TURN in unpaid) == (True, False)
    services.cancel_order(customer=customer, order_id=order.pk)
    assert YOUR_TURN in shown(shopper, product)
    order = pay(place(variant, customer=customer))
    paid = shown(shopper, product)
    assert ("You have bought this" in paid, YOUR_TURN in paid) == (True, False)
    assert ("Buy now" in paid) == (limit is None)
    assert f'href="/orders/{order.pk}/"' in live(shopper, product).json()["parts"]["sale_notice"]


def test_a_lost_turn_is_explained(settings, shopper, customer):
    settings.SHOP_ADMISSION_SECONDS = 1
    product = admit(customer, make_variant())
    while poll(customer_id=customer.pk, product_id=product.pk)["admitted"]:
        time.sleep(0.1)
    words = shown(shopper, product)
    assert ("Your turn ran out" in words, "Join the queue" in words) == (True, True)


def test_a_turn_that_was_used_while_others_wait_is_explained(shopper, customer):
    variant = make_variant(product=make_product(admit_per_minute=1))
    for person in [customer, make_customer()]:
        join(customer_id=person.pk, product_id=variant.product_id)
    order = pay(place(variant, customer=customer))
    services.cancel_order(customer=customer, order_id=order.pk)
    words = shown(shopper, variant.product)
    assert ("You have used your turn" in words, "Buy now" in words) == (True, False)


def test_the_page_says_when_the_queue_cannot_be_reached(redis_down, shopper):
    product = make_variant(product=make_product(admit_per_minute=1)).product
    words = shown(shopper, product)
    assert ("The queue is not answering" in words, "Buy now" in words) == (True, False)
