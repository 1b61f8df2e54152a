"""How many people want what: entries by raffle and by size, and waiters by size."""

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from catalog.models import Variant
from drops.models import Entry, Place, Raffle, Stage
from drops.models.raffles import COUNTED


def with_entry_counts(raffles: QuerySet[Raffle]) -> QuerySet[Raffle]:
    """A subquery, so that only the raffles on the page are counted."""
    entries = Entry.objects.filter(COUNTED, raffle=OuterRef("pk")).values("raffle")
    counted = Subquery(entries.annotate(n=Count("pk")).values("n"))
    return raffles.annotate(entry_count=Coalesce(counted, 0))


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
