"""The only operations that change stock. Each is the last lock that its transaction takes."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import IntegrityError

from core.compiled import insert
from core.db import (
    bounded_transaction,
    check_foreign_keys_now,
    require_transaction,
    violated_constraint,
)
from core.errors import Invalid
from core.metrics import LOCK_WAIT
from inventory.counters import Quantities, apply_delta, lock_stock
from inventory.errors import AlreadyApplied, InconsistentStock, Shortage
from inventory.models import LedgerEntry, Operation, Stock
from inventory.strategies import current_strategy

MAX_UNITS = 10**12

# How long the strategy kept this order waiting before its transaction began.
_queued_seconds = ContextVar("queued_seconds", default=0.0)


@contextmanager
def reserving_transaction(stock_ids: Collection[int]) -> Iterator[None]:
    """The strategy wraps the transaction: a lock given up before the commit protects nothing."""
    began = time.perf_counter()
    with current_strategy().around_transaction(stock_ids):
        _queued_seconds.set(time.perf_counter() - began)
        with bounded_transaction():
            yield


def reserve(quantities: Quantities, *, cause: str, actor: str) -> None:
    if quantities:
        _record(Operation.RESERVE, quantities, cause, actor)
        began = time.perf_counter() - _queued_seconds.get()
        try:
            current_strategy().reserve(quantities)
        finally:
            LOCK_WAIT.observe(time.perf_counter() - began)
            _queued_seconds.set(0)


def release(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.RELEASE, quantities, cause, actor)


def confirm(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.CONFIRM, quantities, cause, actor)


def unsell(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.UNSELL, quantities, cause, actor)


def ship(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.SHIP, quantities, cause, actor)


def restock(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.RESTOCK, quantities, cause, actor)


def adjust(deltas: Quantities, *, cause: str, actor: str, reason: str) -> None:
    """Add to or take from `total`. Units that are held or sold cannot be taken."""
    if not deltas:
        return
    _record(Operation.ADJUST, deltas, cause, actor, reason)
    if short := [row for row in lock_stock(deltas) if row.available + deltas[row.pk] < 0]:
        first = short[0]
        raise Shortage(
            {row.pk: row.available for row in short},
            f"Cannot take away {-deltas[first.pk]} of {first.total}: "
            f"{first.reserved} are held and {first.sold} sold.",
        )
    apply_delta(Operation.ADJUST, deltas)


def set_available(targets: Quantities, *, cause: str, actor: str, reason: str) -> None:
    """Adjust so that this much is available. Read under the lock, so no sale is overwritten."""
    if targets:
        check_foreign_keys_now()
        deltas = {row.pk: targets[row.pk] - row.available for row in lock_stock(targets)}
        adjust({pk: n for pk, n in deltas.items() if n}, cause=cause, actor=actor, reason=reason)


def create_stock(totals: Sequence[int], *, cause: str, actor: str, reason: str) -> list[Stock]:
    """New rows with their opening entries. Nobody else can see them yet, so nothing is locked."""
    require_transaction()
    _validate([total for total in totals if total != 0], signed=False)
    rows = Stock.objects.bulk_create(Stock(total=total) for total in totals)
    opening = {row.pk: row.total for row in rows if row.total}
    _append_to_ledger(Operation.ADJUST, opening, cause, actor, reason)
    return rows


def _move(operation: Operation, quantities: Quantities, cause: str, actor: str) -> None:
    if not quantities:
        return
    _record(operation, quantities, cause, actor)
    lock_stock(quantities)
    try:
        apply_delta(operation, quantities)
    except IntegrityError as error:
        raise InconsistentStock(
            f"Cannot {operation} the stock of {cause}: its counters disagree. Run the audit."
        ) from error


def _record(
    operation: Operation, quantities: Quantities, cause: str, actor: str, reason: str = ""
) -> None:
    """Everything that can be done before the lock, so that the lock is held briefly."""
    require_transaction()
    _validate(quantities.values(), signed=operation == Operation.ADJUST)
    _append_to_ledger(operation, quantities, cause, actor, reason)
    check_foreign_keys_now()


def _validate(quantities: Collection[int], *, signed: bool) -> None:
    for units in quantities:
        if type(units) is not int or not 0 < (abs(units) if signed else units) <= MAX_UNITS:
            raise Invalid.field("quantity", f"{units!r} is not a usable number of units.")


def _append_to_ledger(
    operation: Operation, quantities: Quantities, cause: str, actor: str, reason: str
) -> None:
    shared = {"operation": operation, "cause": cause, "actor": actor, "reason": reason}
    units = sorted(quantities.items())
    try:
        insert([LedgerEntry(stock_id=pk, quantity=quantity, **shared) for pk, quantity in units])
    except IntegrityError as error:
        if violated_constraint(error) == "ledger_once_per_cause":
            raise AlreadyApplied from error
        raise
