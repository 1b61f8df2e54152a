"""Transactions whose waits are bounded. The rules are in docs/locking.md."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, Token
from typing import Any
from zlib import crc32

import psycopg.errors
from django.conf import settings
from django.db import (
    Error,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)
from django.db.transaction import TransactionManagementError

from core.errors import Busy, Conflict, DatabaseUnavailable, ShopError

logger = logging.getLogger(__name__)

# None outside a bounded transaction. See `last_steps`.
_last_steps = ContextVar[dict[Any, Any] | None]("last_steps", default=None)
_checks_foreign_keys = ContextVar("checks_foreign_keys", default=False)
_lock_deadline: ContextVar[float | None] = ContextVar("lock_deadline", default=None)

SHORTEST_LOCK_WAIT = 0.25

# transaction_timeout came in version 17.
_TRANSACTION_LIMIT = """CASE WHEN current_setting('transaction_timeout', true) IS NULL
  THEN 'idle_in_transaction_session_timeout' ELSE 'transaction_timeout' END"""
# Local to the transaction, so that they hold behind PgBouncer. lock_timeout counts each lock by
# itself, which is why the statement is bounded as well.
_SET_LIMITS = f"""SELECT set_config('lock_timeout', %s, true),
  set_config('statement_timeout', %s, true), set_config({_TRANSACTION_LIMIT}, %s, true)"""
_READ_LIMITS = f"""SELECT current_setting('lock_timeout'),
  current_setting('statement_timeout'), current_setting({_TRANSACTION_LIMIT})"""
_CHECK_FOREIGN_KEYS = "SET CONSTRAINTS ALL IMMEDIATE"
_AWAIT_STANDBY = """SELECT pg_logical_emit_message(true, 'rushcart', '')
  WHERE current_setting('synchronous_standby_names') <> ''"""

_WAITED_TOO_LONG = (psycopg.errors.LockNotAvailable, psycopg.errors.QueryCanceled)
_RAN_TOO_LONG = (psycopg.errors.TransactionTimeout, psycopg.errors.IdleInTransactionSessionTimeout)


@contextmanager
def bounded_transaction(
    *, seconds: int | None = None, defer_foreign_keys: bool = True
) -> Iterator[None]:
    """`atomic`, with limits on waiting. Raises `Busy` or `Unavailable` when one is passed.

    `seconds` is for jobs such as imports, whose statements may run longer than a request's. Not
    deferring foreign keys saves the statement of `check_foreign_keys_now`. Inside another bounded
    transaction this is a savepoint, and the outer limits stay.
    """
    if _last_steps.get() is not None:
        with transaction.atomic():
            yield
        return
    is_callers = connection.in_atomic_block
    steps: dict[Any, Any] = {}
    tokens: list[Token[Any]] = [
        _last_steps.set(steps),
        _checks_foreign_keys.set(not defer_foreign_keys),
    ]
    try:
        with (
            nullcontext() if is_callers else _lasting_refusals(),
            transaction.atomic(),
            _restoring_limits() if is_callers else nullcontext(),
        ):
            also = "" if defer_foreign_keys else f"; {_CHECK_FOREIGN_KEYS}"
            _execute(_SET_LIMITS + also, _limits(seconds))
            yield
            for step in filter(None, steps.values()):
                step()
    except Error as error:
        if refusal := as_refusal(error):
            raise refusal from error
        raise
    finally:
        for token in tokens:
            token.var.reset(token)


def last_steps() -> dict[Any, Any] | None:
    """What the open bounded transaction calls just before it ends, each under a key of its own."""
    return _last_steps.get()


@contextmanager
def _restoring_limits() -> Iterator[None]:
    """A caller's own transaction goes on afterwards. A rollback restores these by itself."""
    with connection.cursor() as cursor:
        cursor.execute(_READ_LIMITS)
        before = cursor.fetchone()
    yield
    _execute(f"{_SET_LIMITS}; SET CONSTRAINTS ALL DEFERRED", before)


def _limits(seconds: int | None) -> list[str]:
    limits = [
        lock_wait_left(),
        seconds or settings.SHOP_LOCK_WAIT_SECONDS + 1,
        seconds or settings.SHOP_TRANSACTION_SECONDS,
    ]
    return [f"{limit:.3f}s" for limit in limits]


@contextmanager
def lock_wait_of(seconds: float) -> Iterator[None]:
    """Give up on locks this long from now, for a caller that has waited already or cannot wait."""
    token = _lock_deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _lock_deadline.reset(token)


def lock_wait_left() -> float:
    if deadline := _lock_deadline.get():
        return max(deadline - time.monotonic(), SHORTEST_LOCK_WAIT)
    return settings.SHOP_LOCK_WAIT_SECONDS


def as_refusal(error: BaseException) -> ShopError | None:
    """What a database error means to the caller, or None if it is a fault in the code."""
    cause = error.__cause__
    if isinstance(cause, psycopg.errors.DeadlockDetected):
        logger.error("Deadlock, so the lock order was broken somewhere: %s", cause)
        return Busy()
    if isinstance(cause, _WAITED_TOO_LONG):
        logger.warning("Gave up waiting for a lock: %s", cause)
        return Busy()
    if isinstance(error, OperationalError | InterfaceError) or isinstance(cause, _RAN_TOO_LONG):
        logger.warning("The database is unavailable: %s", error)
        return DatabaseUnavailable()
    return None


def violated_constraint(error: IntegrityError) -> str | None:
    cause = error.__cause__
    return cause.diag.constraint_name if isinstance(cause, psycopg.Error) else None


def violates_foreign_key(error: BaseException) -> bool:
    return isinstance(error.__cause__, psycopg.errors.ForeignKeyViolation)


def require_transaction() -> None:
    if not connection.in_atomic_block:
        raise TransactionManagementError("A lock outside a transaction protects nothing.")


def advisory_lock(*names: str, kind: int | None = None) -> None:
    """Until the transaction ends, for what has no row to lock. Each `kind` has keys of its own."""
    require_transaction()
    keys = {crc32(name.encode()) for name in names}
    params: list[Any]
    if kind is None:
        lock, params = "(key) FROM unnest(%s::bigint[])", [sorted(keys)]
    else:  # Beside a kind, a key is a signed 32-bit number.
        lock, params = (
            "(%s, key) FROM unnest(%s::integer[])",
            [kind, sorted({k >> 1 for k in keys})],
        )
    _execute(f"SELECT pg_advisory_xact_lock{lock} AS key", params)


def check_foreign_keys_now() -> None:
    """Take the share locks of deferred foreign keys now, not at commit while holding stock."""
    if not _checks_foreign_keys.get():
        _execute(_CHECK_FOREIGN_KEYS)


def await_standby() -> None:
    """Before acknowledging what was only read.

    A commit whose wait for a synchronous standby was cut short is visible, yet a failover would
    lose it. An empty message is logged, so its commit waits for the standby, and for all before it.
    """
    if not settings.SHOP_EMBEDDED_POSTGRES:
        _execute(_AWAIT_STANDBY)


@contextmanager
def _lasting_refusals() -> Iterator[None]:
    """A rollback waits for no standby, but "it has been shipped" must outlast a failover too."""
    try:
        yield
    except Conflict as refusal:
        if refusal.is_final:
            await_standby()
        raise


def release_connection() -> None:
    """Hand this thread's connection back to the pool before waiting on anything else."""
    if connection.in_atomic_block:
        raise TransactionManagementError("Never wait on the network inside a transaction.")
    connection.close()


def _execute(sql: str, params: Sequence[Any] | None = None) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
