"""The count sheet. Only its differences are applied, so sales made while counting stay."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from django.db.models import Exists, F, OuterRef, Q, Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from catalog.cache import forget_on_commit
from catalog.models import Variant
from inventory import services as inventory
from inventory.errors import Shortage
from inventory.models import EFFECTS, AppliedCount, LedgerEntry, Operation, Stock
from spreadsheets.catalog.locks import import_transaction
from spreadsheets.tables import (
    BadFile,
    Layout,
    Progress,
    ReadOptions,
    Report,
    Row,
    Source,
    Table,
    in_batches,
    no_progress,
    read_table,
)
from spreadsheets.tables.guards import is_damaged
from spreadsheets.tables.options import AFTER
from spreadsheets.tables.reports import quoted

LAYOUT = Layout(
    name=gettext_noop("count sheet"),
    columns={"variant": ["variant id"], "sku": [], "expected": [], "counted": ["count"]},
    needs=[["variant", "expected", "counted"], ["sku", "expected", "counted"]],
    numeric=["expected", "counted"],
)


class _Count(NamedTuple):
    row: Row
    variant: Variant
    stock: Stock
    expected: int
    counted: int


def export_stock() -> Iterator[list[object]]:
    """One row for each stock row, under the first of the variants that share it."""
    # This sheet will show these figures again, so from now on they start a new count.
    AppliedCount.objects.filter(expected=F("stock__total") - F("stock__shipped")).delete()
    yield ["variant", "sku", "title", "expected", "counted"]
    sharers = Variant.objects.filter(stock=OuterRef("stock"))
    variants = (
        Variant.objects.exclude(stock=None)
        .exclude(Exists(sharers.filter(pk__lt=OuterRef("pk"))))
        .annotate(is_shared=Exists(sharers.filter(pk__gt=OuterRef("pk"))))
        .prefetch_related("stock", "product")
    )
    for batch in in_batches(variants, by="product_id"):
        for variant in batch:
            title = (
                _("%(variant)s and all that share its stock") % {"variant": variant}
                if variant.is_shared
                else str(variant)
            )
            yield [variant.pk, variant.sku, title, variant.stock.on_shelf, None]


def import_stock(
    source: Source,
    *,
    actor: str,
    dry_run: bool = False,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Applies `counted - expected`, whole or not at all, and once however often it is sent."""
    table = read_table(source, [LAYOUT], options, progress)
    report = Report()
    with import_transaction(dry_run=dry_run):
        counts = _read_counts(table, progress)
        deltas = _differences(counts, table.options, report)
        table.raise_errors()
        if not dry_run:
            # Once the shelf moves again, a count that agreed with it would look like a difference.
            _remember(counts, counts if table.options.when_counted == AFTER else deltas)
            _apply(counts, deltas, actor)
    if not counts:
        table.warn(_("No row has a count."))
    report.counts = {
        "counted": len(counts),
        "not_counted": sum(not row["counted"] for row in table.rows),
        "adjusted": len(deltas),
        "units": sum(deltas.values()),
    }
    report.warnings = table.warnings
    return report


def _read_counts(table: Table, progress: Progress) -> dict[int, _Count]:
    filled = [row for row in table.rows if row["counted"]]
    counts: dict[int, _Count] = {}
    for row, variant in _with_variants(filled, progress):
        expected, counted = (
            row.whole(c, most=inventory.MAX_UNITS) for c in ("expected", "counted")
        )
        if not row["expected"]:
            row.refuse(_("It is blank. Keep the figure that the sheet came with."), "expected")
        elif variant.stock is None:
            row.refuse(
                _("The stock of %(variant)s is not counted.") % {"variant": variant}, "variant"
            )
        elif expected is not None and counted is not None:
            count = _Count(row, variant, variant.stock, expected, counted)
            first = counts.setdefault(variant.stock.pk, count)
            if (first.expected, first.counted) != (expected, counted):
                row.refuse(
                    _("Row %(number)s has other figures for this stock.")
                    % {"number": first.row.number},
                    "counted",
                )
            elif first is not count:
                row.warn(
                    _("It repeats row %(number)s, and is not added to it.")
                    % {"number": first.row.number}
                )
    return counts


def _with_variants(rows: list[Row], progress: Progress) -> Iterator[tuple[Row, Variant]]:
    variants = Variant.objects.select_related("stock", "product").defer(
        "product__description", "product__search_text"
    )
    for start in range(0, len(rows), 2000):
        ids = {row: row.identifier("variant") for row in rows[start : start + 2000]}
        skus = [row["sku"] for row in ids if row["sku"] and not row["variant"]]
        known: defaultdict[int | str | None, list[Variant]] = defaultdict(list)
        for variant in variants.filter(Q(pk__in=filter(None, ids.values())) | Q(sku__in=skus)):
            known[variant.pk].append(variant)
            known[variant.sku or None].append(variant)
        for row, pk in ids.items():
            if row["variant"] and pk is None:
                continue  # Refused already, as not a number.
            if found := _the_one(row, known[pk or row["sku"]]):
                yield row, found
        progress(_("Comparing"), start + len(ids), len(rows))


def _the_one(row: Row, found: list[Variant]) -> Variant | None:
    column = "variant" if row["variant"] else "sku"
    sku = row.code("sku", needed=column == "sku")
    if column == "sku" and is_damaged(sku):
        return None
    if not found:
        row.refuse(
            _("%(text)s is no variant of this shop.") % {"text": quoted(row[column])}, column
        )
    elif len({variant.stock_id for variant in found}) > 1:
        row.refuse(
            _("%(count)s variants have %(sku)s. Fill in the variant column.")
            % {"count": len(found), "sku": quoted(sku)},
            column,
        )
    else:
        if sku not in {"", found[0].sku} and not is_damaged(sku):
            row.warn(
                _("The count goes to %(variant)s, whose SKU is %(sku)s.")
                % {"variant": found[0], "sku": quoted(found[0].sku)},
                "sku",
            )
        return found[0]
    return None


def _differences(counts: dict[int, _Count], options: ReadOptions, report: Report) -> dict[int, int]:
    earlier = AppliedCount.objects.filter(stock__in=list(counts))
    applied = {(each.stock_id, each.expected): each.counted for each in earlier}
    late_moves = _moves_since(options.uploaded_at, list(counts))
    deltas = {}
    for stock_id, count in counts.items():
        row, variant, stock, expected, counted = count
        if (stock_id, expected) in applied:
            # A corrected sheet adds only what it differs by from the one sent before.
            delta = counted - applied[stock_id, expected]
            if not delta:
                row.warn(_("This count was applied before. To count afresh, export a new sheet."))
        else:
            shelf = stock.on_shelf - late_moves[stock_id]
            delta = counted - (shelf if options.when_counted == AFTER else expected)
            if shelf != expected and not options.when_counted:
                _warn_of_move(count, shelf)
        if delta:
            deltas[stock_id] = delta
            report.note_change(row.describe(f"{variant}: {delta:+,}."))
        if stock.available + delta < 0:
            row.refuse(_too_few(variant, -delta, stock.available), "counted")
    return deltas


def _moves_since(moment: datetime | None, stock_ids: list[int]) -> Counter[int]:
    """What each shelf has gained since then."""
    moves = Counter[int]()
    if moment:
        entries = LedgerEntry.objects.filter(stock__in=stock_ids, created_at__gt=moment)
        sums = entries.values_list("stock", "operation").annotate(units=Sum("quantity"))
        for stock_id, operation, units in sums:
            effects = EFFECTS[Operation(operation)]
            moves[stock_id] += units * (effects.get("total", 0) - effects.get("shipped", 0))
    return moves


def _warn_of_move(count: _Count, shelf: int) -> None:
    warning = _(
        "The shelf of %(variant)s went from %(expected)s to %(shelf)s since the sheet was "
        "exported. Your count is taken as made before that, which leaves %(left)s. If you counted "
        "after, it should leave %(counted)s: say so before importing, under “When did you count?” "
        "or with --when-counted after, or afterwards enter the count on a new sheet."
    )
    left = shelf + count.counted - count.expected
    count.row.warn(warning % {**count._asdict(), "shelf": shelf, "left": left})


def _remember(counts: dict[int, _Count], stock_ids: Iterable[int]) -> None:
    AppliedCount.objects.bulk_create(
        [
            AppliedCount(stock_id=pk, expected=counts[pk].expected, counted=counts[pk].counted)
            for pk in sorted(stock_ids)
        ],
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["stock", "expected"],
        update_fields=["counted"],
    )


def _apply(counts: dict[int, _Count], deltas: dict[int, int], actor: str) -> None:
    try:
        inventory.adjust(deltas, cause=f"count:{uuid4().hex}", actor=actor, reason=_("Stock-take"))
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
