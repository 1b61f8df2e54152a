"""Whether a product can be had: the difference between "all held" and "sold out"."""

from collections.abc import Iterable

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.utils.translation import gettext_lazy as _

from catalog.models import Variant


class Supply(models.TextChoices):
    AVAILABLE = "available", _("In stock")
    ALL_HELD = "all_held", _("All held, may come back")
    SOLD_OUT = "sold_out", _("Sold out")


def supply_of() -> Case:
    """An expression for each product's supply."""
    variants = Variant.objects.filter(product=OuterRef("pk"))
    spoken_for = F("stock__reserved") + F("stock__sold") + F("stock__waiting")
    free = Q(stock=None) | Q(stock__total__gt=spoken_for)
    return Case(
        When(Exists(variants.filter(free)), then=Value(Supply.AVAILABLE.value)),
        When(Exists(variants.filter(stock__reserved__gt=0)), then=Value(Supply.ALL_HELD.value)),
        default=Value(Supply.SOLD_OUT.value),
    )


def supply_among(variants: Iterable[Variant]) -> Supply:
    """The same, for variants that have been read with their stock."""
    rows = [variant.stock for variant in variants]
    if any(row is None or row.orderable for row in rows):
        return Supply.AVAILABLE
    return Supply.ALL_HELD if any(row and row.reserved for row in rows) else Supply.SOLD_OUT
