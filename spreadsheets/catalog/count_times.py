"""When a count was made, and what its shelf was doing then."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, FilteredRelation, Max, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from inventory.models import Operation, Stock
from spreadsheets.tables import BadFile, ReadOptions
from spreadsheets.tables.dates import parse_moment
from spreadsheets.tables.options import AFTER

# How the ledger's causes begin for a count, which corrects the books and moves no goods.
CAUSE = "count:"


class Span(NamedTuple):
    """The counting was done between these times."""

    start: datetime | None  # None for the export of each row's sheet.
    end: datetime


class Shelf(NamedTuple):
    """As it was at the end of the span."""

    units: int
    last_moved: datetime | None

    def moved_after(self, moment: datetime | None) -> bool:
        return bool(moment and self.last_moved and self.last_moved > moment)


def span_in(options: ReadOptions) -> Span:
    now = options.uploaded_at or timezone.now()
    start, end = _time(options, "counted_from"), _time(options, "counted_until")
    if options.when_counted and (start or end):
        refusal = _("Give either the times of the counting or %(option)s, not both.")
        raise BadFile(refusal % {"option": options.name_of("when_counted")})
    if options.when_counted == AFTER:
        return Span(now, now)
    span = Span(start, min(end or now, now))
    if start and start > span.end:
        refusal = _(
            "The counting must begin (%(option)s) before it ends, and before the upload. "
            "Times are in %(zone)s."
        )
        zone = timezone.get_current_timezone_name()
        raise BadFile(refusal % {"option": options.name_of("counted_from"), "zone": zone})
    return span


def _time(options: ReadOptions, option: str) -> datetime | None:
    if not (text := getattr(options, option)):
        return None
    try:
        return parse_moment(text, options, end_of_day=option == "counted_until")
    except ValueError as error:
        raise BadFile(f"{options.name_of(option)}: {error}") from None


def shelves_at(moment: datetime, stock_ids: Collection[int]) -> dict[int, Shelf]:
    """In one statement, so that a parcel that leaves meanwhile is in both figures or in neither."""
    onto_shelf = Q(move__operation__in=[Operation.RESTOCK, Operation.ADJUST])
    later = Q(move__created_at__gt=moment)
    moves = Q(ledger__operation__in=[Operation.SHIP, Operation.RESTOCK, Operation.ADJUST])
    rows = (
        Stock.objects.filter(pk__in=stock_ids)
        .annotate(move=FilteredRelation("ledger", condition=moves))
        .annotate(
            units=F("total")
            - F("shipped")
            - Sum("move__quantity", filter=later & onto_shelf, default=0)
            + Sum("move__quantity", filter=later & ~onto_shelf, default=0),
            last=Max("move__created_at", filter=~later & ~Q(move__cause__startswith=CAUSE)),
        )
    )
    return {
        pk: Shelf(int(units), last) for pk, units, last in rows.values_list("pk", "units", "last")
    }
