"""Applies a count sheet. A figure is true at one moment, so what has moved since then stays."""

from collections import defaultdict
from datetime import datetime
from uuid import uuid4

from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.cache import forget_on_commit
from catalog.models import Variant
from core.languages import in_default_language
from inventory import services as inventory
from inventory.errors import Shortage
from inventory.models import AppliedCount
from spreadsheets.catalog.count_sheet import LAYOUT, Count, read_counts
from spreadsheets.catalog.count_times import CAUSE, Shelf, Span, shelves_at, span_in
from spreadsheets.catalog.locks import import_transaction
from spreadsheets.tables import (
    BadFile,
    Progress,
    ReadOptions,
    Report,
    Source,
    Table,
    no_progress,
    read_table,
)
from spreadsheets.tables.options import AFTER, BEFORE


def import_stock(
    source: Source,
    *,
    actor: str,
    dry_run: bool = False,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Whole or not at all, and each row once however often it is sent."""
    table = read_table(source, [LAYOUT], options, progress)
    table.warn_of_unread_columns()
    span, report = span_in(table.options), Report()
    with import_transaction(dry_run=dry_run):
        counts = read_counts(table, progress)
        differences = _differences(counts, span, report)
        deltas = {pk: units for pk, units in differences.items() if units}
        table.raise_errors()
        if not dry_run:
            _remember([counts[pk] for pk in sorted(differences)])
            _apply(counts, deltas, actor)
    if not counts:
        table.warn(_("No row has a count."))
    if report.variants_to_count_again:
        _say_what_next(table)
    report.counts = {
        "counted": len(counts),
        "not_counted": sum(not row["counted"] for row in table.rows),
        "adjusted": len(deltas),
        "units": sum(deltas.values()),
        "to_count_again": len(report.variants_to_count_again),
    }
    report.warnings = table.warnings
    return report


def _differences(counts: dict[int, Count], span: Span, report: Report) -> dict[int, int]:
    """What to add to each shelf whose row is applied now, which may be nothing."""
    applied = defaultdict(list)
    for each in AppliedCount.objects.filter(stock__in=list(counts)):
        applied[each.stock_id].append(each)
    shelves, differences = shelves_at(span.end, list(counts)), {}
    for pk, count in counts.items():
        row, variant = count.row, count.variant
        if _was_applied(count, applied[pk]):
            row.warn(_("This count was applied before. To count afresh, export a new sheet."))
            continue
        try:
            differences[pk] = delta = _difference(count, span, shelves[pk], applied[pk])
        except _Unsure as cause:
            row.warn(str(cause) % {"variant": variant})
            report.variants_to_count_again.append(variant.pk)
            continue
        if delta:
            report.note_change(row.describe(f"{variant}: {delta:+,}."))
        if count.stock.available + delta < 0:
            row.refuse(_too_few(variant, -delta, count.stock.available), "counted")
    return differences


class _Unsure(Exception):
    """Nobody can tell whether a figure was counted before or after a change to its shelf."""


def _was_applied(count: Count, applied: list[AppliedCount]) -> bool:
    """On this sheet, or on one that was in use at the same time."""
    since = count.exported_at
    return any(
        each.exported_at == since or (since and each.applied_at > since)
        for each in _alike(count, applied)
    )


def _alike(count: Count, applied: list[AppliedCount]) -> list[AppliedCount]:
    figures = (count.expected, count.counted)
    return [each for each in applied if (each.expected, each.counted) == figures]


def _difference(count: Count, span: Span, shelf: Shelf, applied: list[AppliedCount]) -> int:
    options = count.row.table.options
    sheet = (count.expected, count.exported_at)
    earlier = next((each for each in applied if (each.expected, each.exported_at) == sheet), None)
    # Unless it is said to be of a later time, another figure on an applied row is a correction.
    if earlier and not (options.counted_from and span.start and span.start > earlier.applied_at):
        _require_no_count_after(earlier.applied_at, applied)
        return _correction(count, earlier, span, shelf)
    start = span.start or count.exported_at
    _require_no_count_after(start, applied)
    if options.when_counted == BEFORE:
        return count.counted - count.expected
    if start and start > span.end:
        text = _("The sheet was exported after the counting ended. Say when it began (%(option)s).")
        raise BadFile(text % {"option": options.name_of("counted_from")})
    may_be_old = options.when_counted == AFTER and not count.exported_at and _alike(count, applied)
    # The figures tell of a move too, which is all there is to go by on a sheet without its time.
    differs = (span.start is None or may_be_old) and shelf.units != count.expected
    if shelf.moved_after(start) or differs:
        raise _moved()
    return count.counted - shelf.units


def _correction(count: Count, earlier: AppliedCount, span: Span, shelf: Shelf) -> int:
    when, delta = count.row.table.options.when_counted, count.counted - earlier.counted
    # It may also have moved between the earlier count and its upload.
    differs = span.end > earlier.applied_at and shelf.units != earlier.counted
    if when != BEFORE and (differs or shelf.moved_after(earlier.applied_at)):
        # It may be a count of today's shelf, written over the old figure.
        if not when or shelf.units == count.counted or shelf.units + delta > count.counted:
            raise _moved()
        text = _("It corrects the %(counted)s sent before. To count afresh, export a new sheet.")
        count.row.warn(text % {"counted": earlier.counted})
    return delta


def _moved() -> _Unsure:
    return _Unsure(_("%(variant)s is left alone, since its shelf moved during the counting."))


def _require_no_count_after(moment: datetime | None, applied: list[AppliedCount]) -> None:
    """Both counts may have found the same loss, which would then be taken off twice."""
    if moment and any(each.applied_at > moment for each in applied):
        raise _Unsure(
            _("%(variant)s is left alone, since another count of it was applied meanwhile.")
        )


def _say_what_next(table: Table) -> None:
    if table.options.from_command:
        text = _(
            "Some shelves are left alone. Say when you counted (--counted-from, --counted-until), "
            "or write a sheet to count them again (--recount-sheet)."
        )
    else:
        text = _(
            "Some shelves are left alone. Say when the counting began and ended, or import the "
            "rest and then download a sheet to count them again."
        )
    table.warn(text)


def _remember(counts: list[Count]) -> None:
    """Also without the sheet's time, in case the sheet comes again with that column deleted."""
    now = timezone.now()
    AppliedCount.objects.bulk_create(
        [
            AppliedCount(
                stock=count.stock,
                expected=count.expected,
                counted=count.counted,
                exported_at=exported_at,
                applied_at=now,
            )
            for count in counts
            for exported_at in {count.exported_at, None}
        ],
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["stock", "expected", "exported_at"],
        update_fields=["counted", "applied_at"],
    )


def _apply(counts: dict[int, Count], deltas: dict[int, int], actor: str) -> None:
    with in_default_language():
        reason = _("Stock-take")
    try:
        inventory.adjust(deltas, cause=f"{CAUSE}{uuid4().hex}", actor=actor, reason=reason)
    except Shortage as shortage:  # Sold since the check above, which took no lock.
        problems = (
            counts[pk].row.describe(_too_few(counts[pk].variant, -deltas[pk], left), "counted")
            for pk, left in shortage.available.items()
        )
        raise BadFile(*problems) from None
    forget_on_commit()


def _too_few(variant: Variant, missing: int, available: int) -> str:
    return _(
        "%(missing)s of %(variant)s are missing, but only %(available)s are neither"
        " held nor sold. Cancel orders for %(short)s first."
    ) % {
        "missing": f"{missing:,}",
        "variant": variant,
        "available": f"{available:,}",
        "short": f"{missing - available:,}",
    }
