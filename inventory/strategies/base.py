from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager, nullcontext

from inventory.counters import Quantities
from inventory.errors import Shortage
from inventory.models import Stock


class Strategy(ABC):
    """How buyers of the same stock are kept apart. Name a subclass in `SHOP_STOCK_STRATEGY`."""

    def around_transaction(self, stock_ids: Collection[int]) -> AbstractContextManager[object]:
        """Entered before the order's transaction begins, and left after it has ended."""
        return nullcontext()

    def around_batch(self, stock_ids: Collection[int]) -> AbstractContextManager[object]:
        """The same for orders that share a transaction. Only built-in strategies are given any."""
        return nullcontext()

    @abstractmethod
    def reserve(self, quantities: Quantities) -> None:
        """Add to `reserved` inside the transaction, or raise `Shortage` with every short row."""


def require_available(rows: Iterable[Stock], quantities: Quantities) -> None:
    if short := {row.pk: row.orderable for row in rows if row.orderable < quantities[row.pk]}:
        raise Shortage(short)
