"""`product.created`, `product.updated` and `product.deleted`.

Locking a product starts to watch it, so a service that locks before it writes needs no more.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db import connection

from core.changes import Watch
from core.outbox import publish

# Left out are counters, copies and an import's notes, and the ids of photos, which are made anew
# whenever their list is sent.
_STATES = """SELECT p.id, p.handle, p.status, md5(jsonb_build_array(
    to_jsonb(p) - '{like_count,lowest_price,search_text,sanitised_description}'::text[],
    (SELECT name FROM catalog_brand WHERE id = p.brand_id),
    ARRAY(SELECT ARRAY[url, alt] FROM catalog_productimage
      WHERE product_id = p.id ORDER BY position, id),
    ARRAY(SELECT jsonb_build_array(
        to_jsonb(v) - '{relinked_at,imported_quantity,price_history}'::text[],
        ARRAY(SELECT ARRAY[variant_id, quantity] FROM catalog_setpart
          WHERE v.is_set AND set_id = v.id ORDER BY id))
      FROM catalog_variant v WHERE product_id = p.id ORDER BY id)
  )::text) FROM catalog_product p WHERE p.id = ANY(%s::bigint[])"""


class _State(NamedTuple):
    handle: str
    status: str
    digest: str


class _Products(Watch):
    topics = ("product.created", "product.updated", "product.deleted")

    def __init__(self) -> None:
        self.before: dict[int, _State | None] = {}

    def __call__(self) -> None:
        before, self.before = self.before, {}
        after = _states(before)
        payloads: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for pk, old in before.items():
            new = after.get(pk)
            if new != old and (last := new or old):
                topic = "updated" if old and new else "created" if new else "deleted"
                payloads[topic].append(
                    {"product": pk, "handle": last.handle, "status": last.status}
                )
        for topic, some in payloads.items():
            publish(f"product.{topic}", *some)


def watch_products(product_ids: Collection[int]) -> None:
    """Call before writing to them, their variants or their photos."""
    if product_ids and (watch := _Products.current()):
        unseen = [pk for pk in product_ids if pk not in watch.before]
        watch.before |= dict.fromkeys(unseen) | _states(unseen)


def note_new_products(product_ids: Collection[int]) -> None:
    if product_ids and (watch := _Products.current()):
        watch.before |= dict.fromkeys(product_ids)


def publish_product_changes() -> None:
    """Now and not at the commit, for a large write that has yet to lock stock."""
    if watch := _Products.current():
        watch()


def _states(product_ids: Collection[int]) -> dict[int, _State]:
    if not product_ids:
        return {}
    with connection.cursor() as cursor:
        cursor.execute(_STATES, [list(product_ids)])
        return {pk: _State(*rest) for pk, *rest in cursor.fetchall()}
