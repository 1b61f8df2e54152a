"""The stock of many variants at once, by SKU, as a warehouse or an ERP reads and corrects it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from catalog.cache import forget_on_commit
from catalog.models import Variant
from catalog.validation import check_ledger_note
from core.db import bounded_transaction
from core.errors import Invalid
from core.idempotency import fingerprint, require_same_request
from inventory import services as inventory
from inventory.errors import OutOfStock, Shortage
from inventory.locks import lock_stock
from inventory.models import BulkAdjustment, LedgerEntry, Stock


class StockChange(NamedTuple):
    """Exactly one of the numbers is given."""

    sku: str
    delta: int | None = None
    on_shelf: int | None = None
    available: int | None = None

    def delta_for(self, stock: Stock) -> int:
        if self.on_shelf is not None:
            return self.on_shelf - stock.on_shelf
        if self.available is not None:
            return self.available - stock.available
        return self.delta or 0


def counted_variants(
    *, skus: Collection[str] | None = None, updated_since: datetime | None = None
) -> QuerySet[Variant]:
    """A change to a stock row is a change to every variant that shares it."""
    variants = Variant.objects.filter(stock__isnull=False).select_related("stock").order_by("id")
    if skus is not None:
        variants = variants.filter(sku__in=skus)
    if updated_since:
        ids = Variant.objects.order_by().values("pk")
        moved = LedgerEntry.objects.filter(created_at__gte=updated_since).values("stock")
        # A union, because PostgreSQL would answer an OR by reading every variant.
        changed = ids.filter(stock__in=moved).union(ids.filter(relinked_at__gte=updated_since))
        variants = variants.filter(pk__in=changed)
    return variants


def adjust_in_bulk(
    *, changes: Sequence[StockChange], reason: str, actor: str, request_id: str
) -> bool:
    """Apply all the changes or none. False if this request had already done so."""
    check_ledger_note(actor=actor, reason=reason)
    cause, digest = f"bulk:{fingerprint(actor, request_id)}", fingerprint(changes, reason)
    with bounded_transaction(defer_foreign_keys=False):
        request, is_new = BulkAdjustment.objects.get_or_create(
            cause=cause, defaults={"request_digest": digest}
        )
        require_same_request(request.request_digest, digest)
        if is_new:
            _apply(_by_stock(changes), cause, actor, reason)
    return is_new


def _by_stock(changes: Sequence[StockChange]) -> dict[int, tuple[int, StockChange]]:
    """For each stock id, a variant that draws on it and the change."""
    rows_of: dict[str, dict[int, int]] = defaultdict(dict)
    variants = counted_variants(skus={change.sku for change in changes})
    for sku, stock_id, variant_id in variants.values_list("sku", "stock", "pk"):
        rows_of[sku].setdefault(stock_id, variant_id)
    wanted: dict[int, tuple[int, StockChange]] = {}
    errors = {}
    for index, change in enumerate(changes):
        field, rows = f"lines.{index}.sku", rows_of[change.sku]
        if not rows:
            errors[field] = [_("No counted variant has this SKU.")]
        elif len(rows) > 1:
            errors[field] = [_("Variants that are counted apart have this SKU. Adjust each by id.")]
        else:
            [(stock_id, variant_id)] = rows.items()
            if stock_id in wanted and not _same_count(change, wanted[stock_id][1]):
                errors[field] = [_("An earlier line changes the same stock.")]
            wanted.setdefault(stock_id, (variant_id, change))
    if errors:
        raise Invalid.fields(errors)
    return wanted


def _same_count(one: StockChange, other: StockChange) -> bool:
    """Two deltas for one row may be meant once or twice, but two equal counts are clear."""
    return one.delta is None and one._replace(sku=other.sku) == other


def _apply(wanted: dict[int, tuple[int, StockChange]], cause: str, actor: str, reason: str) -> None:
    # Read under the lock, so that a count overwrites no sale.
    deltas = {row.pk: wanted[row.pk][1].delta_for(row) for row in lock_stock(wanted)}
    try:
        changed = {pk: delta for pk, delta in deltas.items() if delta}
        inventory.adjust(changed, cause=cause, actor=actor, reason=reason)
    except Shortage as shortage:
        lines = [
            {"variant": wanted[pk][0], "requested": -deltas[pk], "available": available}
            for pk, available in shortage.available.items()
        ]
        raise OutOfStock(shortage.detail, lines=lines) from None
    forget_on_commit()
