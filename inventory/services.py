"""The only operations that change stock. Each is the last lock that its transaction takes."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import IntegrityError
from django.db.models import F
from django.utils.translation import gettext as _

from core.db import (
    bounded_transaction,
    check_foreign_keys_now,
    require_transaction,
    violated_constraint,
)
from core.errors import Invalid
from core.metrics import LOCK_WAIT
from core.statements import insert_all
from inventory.counters import Quantities, apply_delta, apply_together, units_of
from inventory.errors import AlreadyApplied, InconsistentStock, Shortage
from inventory.locks import lock_stock
from inventory.models import LedgerEntry, Operation, Stock
from inventory.strategies import current_strategy, is_built_in
from inventory.strategies.base import require_available

MAX_UNITS = 10**12

# What each of several causes moves.
ByCause = Mapping[str, Quantities]

# How long the strategy kept this order waiting before its transaction began.
_queued_seconds = ContextVar("queued_seconds", default=0.0)


@contextmanager
def reserving_transaction(stock_ids: Collection[int], *, batch: bool = False) -> Iterator[None]:
    """The strategy wraps the transaction: a lock given up before the commit protects nothing."""
    began, strategy = time.perf_counter(), current_strategy()
    with (strategy.around_batch if batch else strategy.around_transaction)(stock_ids):
        _queued_seconds.set(time.perf_counter() - began)
        with bounded_transaction(defer_foreign_keys=False):
            yield


def reserve(quantities: Quantities, *, cause: str, actor: str) -> None:
    reserve_all({cause: quantities}, actor=actor)


def reserve_all(by_cause: ByCause, *, actor: str) -> None:
    """A ledger entry for each cause, and one round of locks for them all."""
    if quantities := _record(Operation.RESERVE, by_cause, actor):
        began = time.perf_counter() - _queued_seconds.get()
        try:
            current_strategy().reserve(quantities)
            if not is_built_in():
                _require_kept_units_left(quantities)
        finally:
            LOCK_WAIT.observe(time.perf_counter() - began)
            _queued_seconds.set(0)


def _require_kept_units_left(taken: Quantities) -> None:
    """A shop's own strategy need not know of raffles or waitlists. Its update locked the rows."""
    rows = list(Stock.objects.filter(pk__in=taken))
    for row in rows:
        row.reserved -= taken[row.pk]
    require_available(rows, taken)


def reserve_raffled(by_cause: ByCause, *, actor: str) -> None:
    """For the winners of a raffle, who may take any free unit."""
    quantities = _record(Operation.RESERVE, by_cause, actor)
    rows = lock_stock(quantities)
    if short := {row.pk: row.available for row in rows if row.available < quantities[row.pk]}:
        raise Shortage(short)
    apply_delta(Operation.RESERVE, quantities)


def set_raffled(stock_ids: Collection[int], *, claimed: Collection[int]) -> None:
    """Of these rows, which the caller has locked, only the `claimed` are kept for a raffle."""
    rows = Stock.objects.filter(pk__in=stock_ids)
    rows.filter(pk__in=claimed, raffled=False).update(raffled=True)
    rows.exclude(pk__in=claimed).filter(raffled=True).update(raffled=False)


def reserve_kept(by_cause: ByCause, *, actor: str) -> None:
    """For people on a waitlist, who each take one of the kept units and wait no longer."""
    quantities = _record(Operation.RESERVE, by_cause, actor)
    free = {row.pk: 0 if row.raffled else row.available for row in lock_stock(quantities)}
    if short := {pk: units for pk, units in free.items() if units < quantities[pk]}:
        raise Shortage(short)
    served = {pk: -people for pk, people in quantities.items()}
    apply_together({Operation.RESERVE: quantities}, waiting=served)


def start_waiting(stock_id: int) -> bool:
    """Count one more person who waits. False, and nobody is counted, if a unit can be ordered."""
    check_foreign_keys_now()
    [row] = lock_stock([stock_id])
    if not row.orderable:
        _count_waiting({stock_id: 1})
    return not row.orderable


def stop_waiting(people: Quantities) -> None:
    if people:
        check_foreign_keys_now()
        lock_stock(people)
        _count_waiting({pk: -count for pk, count in people.items()})


def _count_waiting(deltas: Quantities) -> None:
    Stock.objects.filter(pk__in=deltas).update(waiting=F("waiting") + units_of(deltas))


def release(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.RELEASE, {cause: quantities}, actor)


def confirm(quantities: Quantities, *, cause: str, actor: str) -> None:
    confirm_all({cause: quantities}, actor=actor)


def confirm_all(by_cause: ByCause, *, actor: str) -> None:
    _move(Operation.CONFIRM, by_cause, actor)


def unsell(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.UNSELL, {cause: quantities}, actor)


def ship(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.SHIP, {cause: quantities}, actor)


def restock(quantities: Quantities, *, cause: str, actor: str) -> None:
    _move(Operation.RESTOCK, {cause: quantities}, actor)


def trade(
    operation: Operation, given_back: Quantities, taken: Quantities, *, cause: str, actor: str
) -> None:
    """Give some sold units back by `operation` and sell others, in one round of locks."""
    moves = {operation: given_back, Operation.RESERVE: taken, Operation.CONFIRM: taken}
    for each, quantities in moves.items():
        _record(each, {cause: quantities}, actor)
    needed = Counter(taken) - Counter(given_back)
    rows = lock_stock({*given_back, *taken})
    if short := {row.pk: row.orderable for row in rows if row.orderable < needed[row.pk]}:
        raise Shortage(short)
    apply_together(moves, waiting={})


def adjust(deltas: Quantities, *, cause: str, actor: str, reason: str) -> None:
    """Add to or take from `total`. Units that are held or sold cannot be taken."""
    if not deltas:
        return
    _record(Operation.ADJUST, {cause: deltas}, actor, reason)
    if short := [row for row in lock_stock(deltas) if row.available + deltas[row.pk] < 0]:
        first = short[0]
        raise Shortage(
            {row.pk: row.available for row in short},
            _("Cannot take away %(units)s of %(total)s: %(reserved)s are held and %(sold)s sold.")
            % {
                "units": -deltas[first.pk],
                "total": first.total,
                "reserved": first.reserved,
                "sold": first.sold,
            },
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
    _append_to_ledger(Operation.ADJUST, {cause: opening}, actor, reason)
    return rows


def _move(operation: Operation, by_cause: ByCause, actor: str) -> None:
    if not (quantities := _record(operation, by_cause, actor)):
        return
    if len(quantities) > 1:  # One row is locked by its update, and has no order to keep.
        lock_stock(quantities)
    try:
        apply_delta(operation, quantities)
    except IntegrityError as error:
        causes = ", ".join(by_cause)
        raise InconsistentStock(
            _("Cannot %(operation)s the stock of %(causes)s: its counters disagree. Run the audit.")
            % {"operation": operation, "causes": causes}
        ) from error


def _record(operation: Operation, by_cause: ByCause, actor: str, reason: str = "") -> Quantities:
    """Everything that can be done before the lock, so that it is held briefly. Gives the sums."""
    totals: Counter[int] = Counter()
    for quantities in by_cause.values():
        _validate(quantities.values(), signed=operation == Operation.ADJUST)
        totals.update(quantities)
    if totals:
        require_transaction()
        _append_to_ledger(operation, by_cause, actor, reason)
        check_foreign_keys_now()
    return totals


def _validate(quantities: Collection[int], *, signed: bool) -> None:
    for units in quantities:
        if type(units) is not int or not 0 < (abs(units) if signed else units) <= MAX_UNITS:
            raise Invalid.field("quantity", f"{units!r} is not a usable number of units.")


def _append_to_ledger(operation: Operation, by_cause: ByCause, actor: str, reason: str) -> None:
    shared = {"operation": operation.value, "actor": actor, "reason": reason}
    entries = [
        LedgerEntry(stock_id=pk, quantity=quantity, cause=cause, **shared)
        for cause, quantities in by_cause.items()
        for pk, quantity in sorted(quantities.items())
    ]
    try:
        insert_all(entries)
    except IntegrityError as error:
        if violated_constraint(error) == "ledger_once_per_cause":
            raise AlreadyApplied from error
        raise
