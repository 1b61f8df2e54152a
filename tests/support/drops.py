from datetime import timedelta

from django.utils import timezone

from drops.services import create_drop
from shop.testing.factories import make_variant


def days(count):
    return timezone.now() + timedelta(days=count)


def drop_of(*variants, **fields):
    """Open since a second ago, unless told otherwise."""
    fields = {"title": "Summer", "starts_at": timezone.now() - timedelta(seconds=1), **fields}
    return create_drop(products=list(dict.fromkeys(v.product_id for v in variants)), **fields)


def three_products(stock=10):
    return [make_variant(stock=stock) for _ in range(3)]
