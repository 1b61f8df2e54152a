"""What the header and a product's page show of the person who is looking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.http import HttpRequest

from catalog.models import Product
from storefront.sharing import is_shared

# The crowd's most frequent query, which the ORM would need four for.
_VIEWERS = """
    SELECT
        person,
        (SELECT COALESCE(SUM(quantity), 0) FROM orders_cartline WHERE customer_id = person),
        ARRAY(
            SELECT target_type FROM likes_like
            WHERE user_id = person
            AND (target_type, target_id) IN (('product', %(product)s), ('brand', %(brand)s))
        ),
        (SELECT like_count FROM catalog_product WHERE id = %(product)s),
        EXISTS(SELECT FROM orders_order WHERE customer_id = person)
    FROM unnest(%(people)s::bigint[]) AS person
"""


@dataclass(frozen=True)
class Viewer:
    cart_size: int
    liked: Sequence[str]
    # Read with the likes, because the cached product may be older than the viewer's own like.
    like_count: int | None
    has_orders: bool


def read_viewer(request: HttpRequest, product: Product) -> Viewer | None:
    """None unless they are signed in."""
    if is_shared(request) or (user_id := request.user.pk) is None:
        return None
    return read_viewers([user_id], product)[user_id]


def read_viewers(customer_ids: Collection[int], product: Product | None) -> dict[int, Viewer]:
    if not customer_ids:
        return {}
    product_id, brand_id = (product.pk, product.brand_id or 0) if product else (0, 0)
    with connection.cursor() as cursor:
        wanted: Any = {"people": list(customer_ids), "product": product_id, "brand": brand_id}
        cursor.execute(_VIEWERS, wanted)
        return {person: Viewer(*row) for person, *row in cursor.fetchall()}
