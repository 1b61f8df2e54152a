"""The lock on stock rows."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

from core.db import require_transaction
from core.row_queue import queue_for_row
from inventory.models import Stock


def lock_stock(stock_ids: Collection[int]) -> list[Stock]:
    """Lock in key order, so that X,Y and Y,X queue instead of deadlocking.

    `no_key` leaves other transactions free to insert rows that point at these.
    """
    require_transaction()
    return list(
        Stock.objects.filter(pk__in=stock_ids).order_by("pk").select_for_update(no_key=True)
    )


def queue_for_stock(stock_ids: Collection[int]) -> AbstractContextManager[None]:
    return queue_for_row("stock", min(stock_ids)) if stock_ids else nullcontext()
