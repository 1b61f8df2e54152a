"""Which drop the home page's banner shows."""

from datetime import timedelta

from django.utils import timezone

from catalog.services import update_product
from shop.testing.factories import make_product, make_variant


def drop(opens_in_days, *, stock=10, **fields):
    opening = timezone.now() + timedelta(days=opens_in_days)
    return make_variant(product=make_product(sale_starts_at=opening, **fields), stock=stock).product


def banner(client):
    shown = client.get("/").context["drop"]
    return shown and shown.product


def test_the_nearest_opening_comes_first_and_a_paused_drop_last(client):
    in_order = [
        drop(-1),
        drop(2),
        drop(5),
        drop(-20),
        make_variant(product=make_product(admit_per_minute=60)).product,
        drop(-0.5, paused=True),
    ]
    for product in in_order:
        assert banner(client) == product
        update_product(product_id=product.pk, status="draft")
    assert banner(client) is None


def test_drops_that_are_sold_out_over_or_old_hide_no_other(client):
    coming = drop(40)
    for _ in range(5):
        drop(-1, stock=0)
    drop(-2, sale_ends_at=timezone.now())
    drop(-31)
    assert banner(client) == coming
