"""The drops that are coming, running or just over, each as one thing."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q

from backoffice.catalog.sale_labels import drop_badge, with_supply
from catalog.models import Drop, Variant
from waiting_room.queue import queue_length

_MOST = 3
_SHOWN_AFTER_ITS_END = timedelta(days=3)


def current_drops(now: datetime) -> list[dict[str, Any]]:
    """Those that open nearest to now, with the ones that have ended last."""
    lately = Q(ends_at=None) | Q(ends_at__gt=now - _SHOWN_AFTER_ITS_END)
    drops = with_supply(Drop.objects.filter(lately)).defer("story", "sanitised_story")
    nearest = sorted(drops, key=lambda drop: (drop.has_ended, abs(drop.starts_at - now)))
    return [_card(drop, now) for drop in nearest[:_MOST]]


def _card(drop: Drop, now: datetime) -> dict[str, Any]:
    variants = list(Variant.objects.filter(product__drops=drop).select_related("stock"))
    rows = {variant.stock for variant in variants}
    return {
        "pk": drop.pk,
        "title": drop.title,
        "badge": drop_badge(drop),
        "starts_at": drop.starts_at,
        "ends_at": drop.ends_at,
        "is_coming": now < drop.starts_at,
        "has_ended": drop.has_ended,
        "pace": drop.admit_per_minute,
        "waiting": queue_length(drop.sale_id),
        "available": None if None in rows else sum(row.available for row in rows if row),
    }
