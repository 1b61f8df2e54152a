"""The entries of a running raffle that may be one person's. Nothing here writes."""

from django.db.models import Count, Q

from catalog.models import LimitBy
from drops.models import Entry, Stage
from orders.limits.lookalikes import Group, group_alike


def lookalike_entries(product_id: int) -> list[Group[Entry]]:
    """Those that still wait. A winner is among the orders."""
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
