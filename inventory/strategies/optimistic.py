import random
import time

from django.db import transaction
from django.db.models import F

from inventory.counters import Quantities, units_of
from inventory.models import Stock
from inventory.strategies.base import require_available
from inventory.strategies.row_lock import RowLock

_TRIES = 3
_FIRST_PAUSE_SECONDS = 0.004


class Optimistic(RowLock):
    """Compare-and-set, then the row lock, so that a conflict never reaches a buyer."""

    def reserve(self, quantities: Quantities) -> None:
        for attempt in range(_TRIES):
            if compare_and_set(quantities):
                return
            time.sleep(random.uniform(0, _FIRST_PAUSE_SECONDS * 2**attempt))
        super().reserve(quantities)


def compare_and_set(quantities: Quantities) -> bool:
    """Read with no lock, and write only if what is available has not moved since."""
    rows = Stock.objects.filter(pk__in=quantities)
    seen = list(rows)
    require_available(seen, quantities)
    as_seen = units_of({row.pk: row.orderable for row in seen})
    unchanged = rows.filter(total=F("reserved") + F("sold") + F("waiting") + as_seen, raffled=False)
    in_key_order = unchanged.order_by("pk").select_for_update(no_key=True).values("pk")
    # A savepoint, so that a miss gives up the rows it did get before it pauses.
    with transaction.atomic():
        changed = Stock.objects.filter(pk__in=in_key_order).update(
            reserved=F("reserved") + units_of(quantities)
        )
        transaction.set_rollback(changed != len(quantities))
    return changed == len(quantities)
