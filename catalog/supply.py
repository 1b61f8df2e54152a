"""Whether a product can be had: the difference between "all held" and "sold out"."""

from collections.abc import Iterable, Sequence

from django.db import models
from django.db.models import Case, Count, Exists, F, OuterRef, Q, Sum, Value, When
from django.db.models.functions import Greatest
from django.utils.translation import gettext_lazy as _

from catalog.models import Product, Variant
from inventory.models import Stock


class Supply(models.TextChoices):
    AVAILABLE = "available", _("In stock")
    ALL_HELD = "all_held", _("All held, may come back")
    SOLD_OUT = "sold_out", _("Sold out")


def supply_of() -> Case:
    """An expression for each product's supply."""
    variants = Variant.objects.filter(product=OuterRef("pk"))
    taken = F("stock__reserved") + F("stock__sold")
    to_order = Q(stock__raffled=False, stock__total__gt=taken + F("stock__waiting"))
    to_win = Q(stock__raffled=True, stock__total__gt=taken, product__in_raffle=True)
    free = Q(stock=None) | to_order | to_win
    return Case(
        When(Exists(variants.filter(free)), then=Value(Supply.AVAILABLE.value)),
        When(Exists(variants.filter(stock__reserved__gt=0)), then=Value(Supply.ALL_HELD.value)),
        default=Value(Supply.SOLD_OUT.value),
    )


def supply_to_order(products: Sequence[Product]) -> tuple[Supply, int | None]:
    """Over all of these, with the units that ordinary orders may take. None if some are uncounted.

    A raffle's units count as held, since what it leaves goes on sale.
    """
    variants = Variant.objects.filter(product__in=[each for each in products if not each.in_raffle])
    if variants.filter(stock=None).exists():
        return Supply.AVAILABLE, None
    free = Greatest(F("total") - F("reserved") - F("sold") - F("waiting"), 0)
    rows = Stock.objects.filter(pk__in=variants.values("stock"))
    units = rows.aggregate(
        free=Sum(free, filter=Q(raffled=False), default=0),
        held=Count("pk", filter=Q(reserved__gt=0) | Q(raffled=True)),
    )
    if units["free"]:
        return Supply.AVAILABLE, int(units["free"])
    may_come_back = units["held"] or any(each.in_raffle for each in products)
    return Supply.ALL_HELD if may_come_back else Supply.SOLD_OUT, 0


def supply_among(variants: Iterable[Variant]) -> Supply:
    """The same, for variants that have been read with their stock."""
    is_held = False
    for variant in variants:
        if variant.stock is None or variant.available:
            return Supply.AVAILABLE
        is_held = is_held or bool(variant.stock.reserved)
    return Supply.ALL_HELD if is_held else Supply.SOLD_OUT
