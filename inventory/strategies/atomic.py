from django.db import connection

from inventory.counters import Quantities
from inventory.strategies.row_lock import RowLock

# SQL, because the ORM cannot say which rows an UPDATE changed. An UPDATE takes its rows in any
# order, so the subquery takes them first, by key.
_TAKE_IF_AVAILABLE = """
UPDATE inventory_stock AS stock SET reserved = reserved + wanted.units
FROM unnest(%s::bigint[], %s::bigint[]) AS wanted (id, units)
WHERE stock.id = wanted.id AND NOT raffled AND total - reserved - sold - waiting >= wanted.units
  AND stock.id = ANY(ARRAY(
    SELECT id FROM inventory_stock WHERE id = ANY(%s::bigint[]) ORDER BY id FOR NO KEY UPDATE
  ))
RETURNING stock.id
"""


class Atomic(RowLock):
    """One conditional UPDATE, so the check costs no round trip while the row is held."""

    def reserve(self, quantities: Quantities) -> None:
        ids = list(quantities)
        with connection.cursor() as cursor:
            cursor.execute(_TAKE_IF_AVAILABLE, [ids, list(quantities.values()), ids])
            taken = {pk for (pk,) in cursor.fetchall()}
        if missed := {pk: units for pk, units in quantities.items() if pk not in taken}:
            super().reserve(missed)  # Says how short each is, or takes what has just come back.
