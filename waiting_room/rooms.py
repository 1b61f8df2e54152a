"""What a queue needs to know of its product. Redis keeps a copy, so that polls run no SQL."""

import time
from datetime import datetime
from functools import cache
from typing import Any, TypedDict

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from catalog.models import Product
from catalog.supply import Supply, supply_of


class RoomRules(TypedDict):
    """Flags are 0 or 1, times are Unix times, and 0 stands for an empty field."""

    rate: int
    opens_at: float
    early_at: float  # When invited customers are first let in. It is before `opens_at`.
    ends_at: float
    paused: int
    published: int
    supply: str
    read_at: float  # By the database's clock, so that the later of two readings always wins.
    turn_seconds: int
    fresh_seconds: int


def read_terms(product_id: int) -> RoomRules:
    for row in _products().filter(pk=product_id):
        return _terms(*row)
    return no_room()


def no_room() -> RoomRules:
    """The terms of a product that does not exist."""
    terms = _terms(None, None, None, False, Product.Status.ARCHIVED, Supply.SOLD_OUT, None, None)
    return {**terms, "read_at": time.time()}


def current_rooms() -> list[int]:
    not_over = Q(sale_ends_at=None) | Q(sale_ends_at__gt=timezone.now())
    rooms = Product.objects.filter(not_over, admit_per_minute__isnull=False)
    return list(rooms.filter(status=Product.Status.PUBLISHED).values_list("pk", flat=True))


@cache
def _products() -> QuerySet[Product, Any]:
    """Built once, because naming the supply's subqueries costs more than running them."""
    fields = ("admit_per_minute", "sale_starts_at", "sale_ends_at", "paused", "status")
    return Product.objects.values_list(*fields, supply_of(), Now(), "early_access__starts_at")


def _terms(
    rate: int | None,
    opens_at: datetime | None,
    ends_at: datetime | None,
    paused: bool,
    status: str,
    supply: str,
    read_at: datetime | None,
    early_at: datetime | None,
) -> RoomRules:
    return RoomRules(
        rate=rate or 0,
        opens_at=_unix_time(opens_at),
        early_at=_unix_time(early_at) if early_at and opens_at and early_at < opens_at else 0,
        ends_at=_unix_time(ends_at),
        paused=int(paused),
        published=int(status == Product.Status.PUBLISHED),
        supply=supply,
        read_at=_unix_time(read_at),
        turn_seconds=settings.SHOP_ADMISSION_SECONDS,
        # A little longer than a sweep, so that no poll reads the product while a worker runs.
        fresh_seconds=settings.SHOP_SWEEP_SECONDS + 2,
    )


def _unix_time(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0
