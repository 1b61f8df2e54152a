"""Nothing of a draft or an unannounced drop reaches a visitor, by any door."""

from uuid import uuid4

import pytest
import time_machine
from django.test import Client

from catalog.collections import save_collection
from catalog.early_access import set_early_access
from catalog.services import create_product
from drops.services import create_raffle
from shop.testing.factories import api_client, make_variant
from tests.support.drops import days, drop_of
from tests.support.guests import guest_client


def secret_variant(**fields):
    return create_product(
        actor="test",
        title="Zebra tee",
        handle=uuid4().hex,
        brand="Zebra brand",
        category="Zebra category",
        tags="zebra-tag",
        limit_per_customer=1,
        waitlist=True,
        variants=[{"price": 100, "stock": 0, "options": {"Size": "Zebra size"}}],
        **fields,
    ).variants.get()


def doors(customer, variant, drop, raffle):
    """The answer to everything that a visitor, a guest or a customer could try."""
    product, page = variant.product, Client()
    pages = [
        *("/", "/?search=tee", f"/?brand={product.brand_id}", "/collections/new/", "/cart/"),
        *("/sitemap.xml", "/sitemap-products.xml", "/sitemap-collections.xml", "/likes/"),
        *("/sitemap-drops.xml", "/drops/secret/", f"/products/{product.handle}/"),
        *(f"/{name}/{product.pk}/" for name in ("live/products", "queue", "waitlist")),
        *(f"/{name}/{product.pk}/" for name in ("reminders", "early-access", "preview")),
        *(f"/{name}/drops/{drop.pk}/" for name in ("live", "queue", "preview")),
        *(f"/raffles/{raffle.pk}/", f"/live/turns/{product.pk}/"),
    ]
    for _signed_in in range(2):
        yield from (page.get(path, follow=True) for path in pages)
        line = {"variant": variant.pk, "quantity": 1, "press": uuid4().hex}
        yield page.post("/cart/line/", line, follow=True)
        yield page.post(f"/queue/{product.pk}/join/", follow=True)
        yield page.post(f"/queue/drops/{drop.pk}/join/", follow=True)
        page.force_login(customer)
    lines = {"lines": [{"variant": variant.pk, "quantity": 1}], "email": "kim@example.com"}
    for client in (guest_client(), api_client(customer)):
        for route in [f"likes/brand/{product.brand_id}/", f"likes/product/{product.pk}/"]:
            yield client.put(f"/api/v1/{route}")
        for route in [
            *("products/", f"products/{product.pk}/", "brands/", "collections/", "likes/"),
            *("collections/new/", "drops/", f"drops/{drop.pk}/", "raffles/"),
            f"raffles/{raffle.pk}/",
        ]:
            yield client.get(f"/api/v1/{route}")
        for route in ["orders/", "orders/quote/", "orders/delivery/", "shipping-options/"]:
            yield client.post(f"/api/v1/{route}", lines, headers={"Idempotency-Key": uuid4().hex})
        yield client.post(f"/api/v1/waiting-room/{product.pk}/")
        yield client.put(f"/api/v1/cart/lines/{variant.pk}/", {"quantity": 1})
        yield client.put(f"/api/v1/waitlist/{variant.pk}/", {})
        yield client.put(f"/api/v1/raffles/{raffle.pk}/entry/", {"variant": variant.pk})


def leaks(*arguments):
    answers = list(doors(*arguments))
    assert [each.wsgi_request.path for each in answers if each.status_code >= 500] == []
    return {each.wsgi_request.path for each in answers if b"zebra" in each.content.lower()}


@pytest.mark.parametrize("is_draft", [False, True])
def test_nothing_shows_before_its_time(customer, is_draft):
    make_variant()
    variant, raffled = (secret_variant(status="draft" if is_draft else "published") for _ in "ab")
    drop = drop_of(
        variant,
        raffled,
        title="Plain" if is_draft else "Zebra drop",
        slug="secret",
        starts_at=days(2),
        announced_at=None if is_draft else days(1),
        admit_per_minute=60,
    )
    set_early_access(drop_id=drop.pk, starts_at=days(-1), code="open")
    save_collection(title="Zebra collection", slug="new", products=[variant.product_id])
    raffle = create_raffle(
        product_id=raffled.product_id, entries_close_at=days(5), pay_within_seconds=60
    )
    assert leaks(customer, variant, drop, raffle) == set()
    if not is_draft:
        with time_machine.travel(days(1.5)):  # With no task run and nothing edited.
            shown = leaks(customer, variant, drop, raffle)
        assert shown >= {"/", "/drops/secret/", "/api/v1/products/", "/api/v1/collections/"}
