"""What each size has sold, and when it ran out."""

from datetime import datetime
from typing import NamedTuple

from inventory.models import EFFECTS
from reports.sales import LINES, Sale

_UNITS = f"""
SELECT variant_id,
  sum(quantity - cancelled_quantity - returned_quantity - lost_quantity)
    FILTER (WHERE status = ANY(%(paid)s)),
  sum(quantity) FILTER (WHERE status = 'pending'),
  sum(line.total) FILTER (WHERE paid_at IS NOT NULL),
  min(created_at)
FROM {LINES} GROUP BY variant_id"""


def _change_in(counter: str) -> str:
    signs = (f"WHEN '{name}' THEN {effect.get(counter, 0)}" for name, effect in EFFECTS.items())
    return f"quantity * CASE operation {' '.join(signs)} END"


# A shelf has sold out when a payment leaves nothing unsold, or for now while the rest is held.
# The moment that counts is when its last unit was taken, and a later return does not undo it.
_SOLD_OUT = f"""
SELECT DISTINCT ON (stock_id) stock_id, last_taken_at FROM (
  SELECT stock_id, id, operation,
    sum({_change_in("total")} - {_change_in("sold")}) OVER so_far AS unsold,
    sum({_change_in("reserved")}) OVER so_far AS held,
    max(created_at) FILTER (WHERE operation = 'reserve') OVER so_far AS last_taken_at,
    lead(id) OVER so_far IS NULL AS is_latest
  FROM inventory_ledgerentry WHERE stock_id = ANY(%(stocks)s::bigint[])
  WINDOW so_far AS (PARTITION BY stock_id ORDER BY id ROWS UNBOUNDED PRECEDING)
) AS ledger
WHERE last_taken_at BETWEEN %(since)s AND %(until)s
  AND (operation = 'confirm' AND unsold = 0 OR is_latest AND held > 0 AND unsold = held)
ORDER BY stock_id, id"""


class Units(NamedTuple):
    sold: int = 0  # Paid for, and neither cancelled nor returned. An exchange moves it.
    held: int = 0
    charged: int = 0  # For all that were ever paid.
    first_at: datetime | None = None


def units_by_variant(sale: Sale) -> dict[int, Units]:
    return {
        pk: Units(sold or 0, held or 0, int(charged or 0), first_at)
        for pk, sold, held, charged, first_at in sale.select(_UNITS)
    }


def sold_out_times(sale: Sale) -> dict[int | None, datetime]:
    """By stock row, which variants may share."""
    stocks = [variant.stock_id for variant in sale.variants if variant.stock_id]
    return dict(sale.select(_SOLD_OUT, stocks=stocks))
