from datetime import datetime
from typing import Any

from django.db.models import (
    Case,
    Count,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    When,
)
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.models import User
from catalog.models import LimitBy, Product
from core.errors import NotFound
from drops.models import Entry, Place, Raffle, Stage
from orders.limits.lookalikes import Group, group_alike


def public_raffles() -> QuerySet[Raffle]:
    """A draw can still be checked after its product is archived."""
    return Raffle.objects.exclude(is_secret("product__"))


def is_secret(prefix: str) -> Q:
    """A draft, or a product of a drop that is not announced. `prefix` is the way to the product."""
    is_draft = Q((f"{prefix}status", Product.Status.DRAFT))
    return is_draft | Q((f"{prefix}announced_at__gt", timezone.now()))


def one_raffle(raffles: QuerySet[Raffle], raffle_id: int) -> Raffle:
    if (raffle := raffles.filter(pk=raffle_id).first()) is None:
        raise NotFound(_("There is no such raffle."))
    return raffle


def drawn_entries(raffle: Raffle) -> QuerySet[Entry]:
    """The best first. Empty until the draw."""
    return raffle.entries.filter(rank__isnull=False).order_by("rank")


def entries_of(customer: User) -> QuerySet[Entry]:
    entries = Entry.objects.filter(customer=customer_id_of(customer))
    return entries.exclude(stage=Stage.WITHDRAWN).select_related("order").order_by("-pk")


def places_of(customer: User) -> QuerySet[Place]:
    """The newest first, since someone who lapsed or bought can join again."""
    places = Place.objects.filter(customer=customer_id_of(customer))
    return places.exclude(stage=Stage.WITHDRAWN).select_related("order").order_by("-pk")


def latest_place(customer: User, variant_id: int) -> Place | None:
    """None if they never joined, or if the last thing that they did was to leave."""
    places = Place.objects.filter(customer=customer_id_of(customer), variant=variant_id)
    place = places.select_related("order").order_by("pk").last()
    return place if place and place.stage != Stage.WITHDRAWN else None


def position_of(place: Place) -> int | None:
    """1 for the next to be offered a unit, and None for someone who no longer waits."""
    if place.stage != Stage.WAITING:
        return None
    return _ahead_of(place.stock_id, place.pk).count() + 1


def with_positions(places: QuerySet[Place]) -> QuerySet[Any]:
    """Each gets its `position_of` as `position`, in the same statement."""
    ahead = _ahead_of(OuterRef("stock"), OuterRef("pk")).order_by()
    count = Subquery(ahead.values(n=Func(F("pk"), function="COUNT", output_field=IntegerField())))
    return places.annotate(position=Case(When(stage=Stage.WAITING, then=count + 1)))


def _ahead_of(stock: Any, place: Any) -> QuerySet[Place]:
    return Place.objects.filter(stock=stock, stage=Stage.WAITING, pk__lt=place)


def with_products(candidates: QuerySet[Any]) -> QuerySet[Any]:
    """For a customer's own list. Each gets `is_secret`, and must then not name its product."""
    hidden = Case(When(is_secret("variant__product__"), then=True), default=False)
    return candidates.select_related("variant__product").annotate(is_secret=hidden)


def opening_of(product: Product) -> datetime | None:
    """When people can first do something: enter its raffle, or else order it."""
    if product.in_raffle and (raffle := product.raffles.filter(finished_at=None).first()):
        return raffle.entries_open_at
    return product.sale_starts_at


def lookalike_entries(product_id: int) -> list[Group[Entry]]:
    """Waiting entries that may be one person's. A winner is among the orders."""
    waiting = Entry.objects.filter(raffle__product=product_id, stage=Stage.WAITING)
    columns = {kind: f"{kind}_key" for kind in LimitBy.values}
    # A raffle may have a hundred thousand entries, so the database picks out the few to read.
    is_shared = Q()
    for column in columns.values():
        counted = waiting.exclude(**{column: ""}).values(column).annotate(n=Count("pk"))
        is_shared |= Q(**{f"{column}__in": counted.filter(n__gt=1).values(column)})
    entries = (
        waiting.filter(is_shared).select_related("customer").prefetch_related("variant__product")
    )
    return group_alike(
        (entry, entry.pk, {kind: getattr(entry, column) for kind, column in columns.items()})
        for entry in entries.order_by("pk")
    )
