"""What a queue needs to know of its sale. Redis keeps a copy, so that polls run no SQL."""

import time
from datetime import datetime
from typing import TypedDict

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from catalog.cache import cached_in_process
from catalog.models import Product, public_now
from catalog.sale_edits import has_come
from catalog.sales import SaleId, belongs_to, sale_of
from catalog.supply import Supply, supply_to_order
from waiting_room.invitations import left_under_cap

_PLENTY = 10**12
_FIELDS = [
    *("status", "announced_at", "drop", "sale_starts_at", "sale_ends_at", "early_access_at"),
    *("paused", "admit_per_minute", "in_raffle", "waitlist"),
]


class RoomRules(TypedDict):
    """Flags are 0 or 1, times are Unix times, and 0 stands for an empty field."""

    rate: int
    opens_at: float
    early_at: float  # When invited customers are first let in. It is before `opens_at`.
    ends_at: float
    paused: int
    published: int
    supply: str
    free: int  # Units that a turn could buy.
    early_free: int  # What is left under the cap on early access.
    waitlist: int
    read_at: float  # By the database's clock, so that the later of two readings always wins.
    turn_seconds: int
    fresh_seconds: int


def room_of(product_id: int) -> SaleId:
    """Its drop's room, or its own. That of a product which is not published is closed."""
    drop_ids = Product.objects.filter(pk=product_id, status=Product.Status.PUBLISHED)
    drop_id = cached_in_process(
        f"drop-of:{product_id}", drop_ids.values_list("drop", flat=True).first
    )
    return sale_of(product_id, drop_id)


def read_terms(room: SaleId) -> RoomRules:
    members = Product.objects.filter(belongs_to(room, product="pk"))
    products = list(members.only(*_FIELDS).annotate(read_at=Now()))
    if not products:
        return no_room()
    sale = products[0]  # A drop has given all of its products the same times and pace.
    public = [each for each in products if each.is_public]
    supply, free = supply_to_order(public)
    early_at = None if has_come(sale.sale_starts_at) else sale.early_access_at
    early_at = early_at if early_at and early_at < sale.sale_starts_at else None  # type: ignore[operator]
    under_cap = left_under_cap(room) if early_at else None
    is_its_room = str(sale.sale_id) == str(room)  # Not so once a product has joined a drop.
    return {
        **no_room(),
        "rate": (sale.admit_per_minute or 0) if is_its_room else 0,
        "opens_at": _unix_time(sale.sale_starts_at),
        "early_at": _unix_time(early_at),
        "ends_at": _unix_time(sale.sale_ends_at),
        "paused": int(sale.paused),
        "published": int(bool(public)),
        "supply": supply,
        "free": _PLENTY if free is None else free,
        "early_free": _PLENTY if under_cap is None else under_cap,
        "waitlist": int(any(each.waitlist for each in public)),
        "read_at": _unix_time(sale.read_at),
    }


def no_room() -> RoomRules:
    """The terms of a sale that does not exist."""
    return RoomRules(
        rate=0,
        opens_at=0,
        early_at=0,
        ends_at=0,
        paused=0,
        published=0,
        supply=Supply.SOLD_OUT,
        free=0,
        early_free=_PLENTY,
        waitlist=0,
        read_at=time.time(),
        turn_seconds=settings.SHOP_ADMISSION_SECONDS,
        # A little longer than a sweep, so that no poll reads the sale while a worker runs.
        fresh_seconds=settings.SHOP_SWEEP_SECONDS + 2,
    )


def current_rooms() -> set[SaleId]:
    not_over = Q(sale_ends_at=None) | Q(sale_ends_at__gt=timezone.now())
    products = Product.objects.filter(not_over, public_now(), admit_per_minute__isnull=False)
    return {sale_of(*ids) for ids in products.values_list("pk", "drop")}


def _unix_time(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0
