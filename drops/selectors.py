from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.models import User
from catalog.models import Product
from core.errors import NotFound
from drops.models import Entry, Place, Raffle, Stage


def public_raffles() -> QuerySet[Raffle]:
    """A draw can still be checked after its product is archived."""
    return Raffle.objects.exclude(product__status=Product.Status.DRAFT)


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
    ahead = Place.objects.filter(stock=place.stock_id, stage=Stage.WAITING, pk__lt=place.pk)
    return ahead.count() + 1


def opening_of(product: Product) -> datetime | None:
    """When people can first do something: enter its raffle, or else order it."""
    if product.in_raffle and (raffle := product.raffles.filter(finished_at=None).first()):
        return raffle.entries_open_at
    return product.sale_starts_at
