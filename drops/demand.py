"""How many people want what: entries by raffle and by size, and waiters by size."""

from collections.abc import Sequence
from typing import Any

from django.core.cache import cache
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from catalog.models import Variant
from drops.models import Entry, Place, Raffle, Stage
from drops.models.raffles import COUNTED

# Counting takes longer with each entry, and a large raffle's page has as many readers.
CACHED_FROM, _CACHED_SECONDS = 1000, 5


def with_entry_counts(raffles: QuerySet[Raffle]) -> QuerySet[Raffle]:
    """A subquery, so that only the raffles on the page are counted."""
    entries = Entry.objects.filter(COUNTED, raffle=OuterRef("pk")).values("raffle")
    counted = Subquery(entries.annotate(n=Count("pk")).values("n"))
    return raffles.annotate(entry_count=Coalesce(counted, 0))


def set_public_counts(raffles: Sequence[Any]) -> None:
    """Give each its `entry_count`. A small one is exact, so an entrant sees theirs counted."""
    by_key = {f"raffle:{each.pk}:{each.status}:entries": each for each in raffles}
    counts = cache.get_many(by_key) or {}
    if missing := {raffle.pk: key for key, raffle in by_key.items() if key not in counts}:
        entries = Entry.objects.filter(COUNTED, raffle__in=missing).values_list("raffle")
        counts |= {missing[pk]: count for pk, count in entries.annotate(Count("pk"))}
        large = {key: counts[key] for key in missing.values() if counts.get(key, 0) >= CACHED_FROM}
        cache.set_many(large, _CACHED_SECONDS)
    for key, raffle in by_key.items():
        raffle.entry_count = counts.get(key, 0)


def public_count(raffle: Any) -> int:
    set_public_counts([raffle])
    return int(raffle.entry_count)


def entries_by_size(raffle: Raffle) -> list[tuple[Variant, int]]:
    counts = dict(raffle.entries.filter(COUNTED).values_list("variant").annotate(Count("pk")))
    return [(size, counts.get(size.pk, 0)) for size in _sizes().filter(product=raffle.product_id)]


def longest_waitlists(at_most: int) -> list[tuple[Variant, int]]:
    waiting = Place.objects.filter(stage=Stage.WAITING).values_list("variant")
    counts = dict(waiting.annotate(n=Count("pk")).order_by("-n", "variant")[:at_most])
    sizes = _sizes().in_bulk(counts)
    return [(sizes[pk], count) for pk, count in counts.items()]


def _sizes() -> QuerySet[Variant]:
    return Variant.objects.select_related("product", "stock")
