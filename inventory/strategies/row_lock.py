from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

from inventory.counters import Quantities, apply_delta, lock_stock
from inventory.models import Operation
from inventory.strategies.base import Strategy, require_available
from inventory.turnstile import turn_at


class RowLock(Strategy):
    """Sorted `select_for_update`, then check, then write."""

    def around_transaction(self, stock_ids: Collection[int]) -> AbstractContextManager[object]:
        return turn_at(min(stock_ids)) if stock_ids else nullcontext()

    def reserve(self, quantities: Quantities) -> None:
        require_available(lock_stock(quantities), quantities)
        apply_delta(Operation.RESERVE, quantities)
