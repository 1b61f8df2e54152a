"""Transactions whose waits are bounded. The rules are in docs/locking.md."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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

from core.compiled import run
from core.errors import Busy, ShopError, Unavailable

logger = logging.getLogger(__name__)

_bounded = ContextVar("bounded", default=False)
_waiting_since: ContextVar[float | None] = ContextVar("waiting_since", default=None)

# Local to the transaction, so that they hold behind PgBouncer. lock_timeout counts each lock by
# itself, which is why the statement is bounded as well. transaction_timeout came in version 17.
_SET_LIMITS = """\
SELECT set_config('lock_timeout', %s, true), set_config('statement_timeout', %s, true), set_config(
  CASE WHEN current_setting('transaction_timeout', true) IS NULL
    THEN 'idle_in_transaction_session_timeout' ELSE 'transaction_timeout' END, %s, true)
"""

_WAITED_TOO_LONG = (psycopg.errors.LockNotAvailable, psycopg.errors.QueryCanceled)
_RAN_TOO_LONG = (psycopg.errors.TransactionTimeout, psycopg.errors.IdleInTransactionSessionTimeout)


@contextmanager
def bounded_transaction(*, seconds: int | None = None) -> Iterator[None]:
    """`atomic`, with limits on waiting. Raises `Busy` or `Unavailable` when one is passed.

    `seconds` is for jobs such as imports, whose statements may run longer than a request's. Inside
    another bounded transaction this is a savepoint, and the outer limits stay.
    """
    nested = _bounded.get()
    token = _bounded.set(True)
    try:
        with transaction.atomic():
            if not nested:
                _set_limits(seconds)
            yield
    except Error as error:
        if not nested and (refusal := as_refusal(error)):
            raise refusal from error
        raise
    finally:
        _bounded.reset(token)


@contextmanager
def waiting_since(moment: float) -> Iterator[None]:
    """Count a wait outside the database, from this monotonic time, against the next lock wait."""
    token = _waiting_since.set(moment)
    try:
        yield
    finally:
        _waiting_since.reset(token)


def _set_limits(seconds: int | None) -> None:
    lock_seconds: float = settings.SHOP_LOCK_WAIT_SECONDS
    if since := _waiting_since.get():
        lock_seconds = max(lock_seconds - (time.monotonic() - since), 0.25)
    run(
        _SET_LIMITS,
        [
            f"{lock_seconds:.3f}s",
            f"{seconds or lock_seconds + 1:.3f}s",
            f"{seconds or settings.SHOP_TRANSACTION_SECONDS}s",
        ],
    )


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
        return Unavailable()
    return None


def violated_constraint(error: IntegrityError) -> str | None:
    cause = error.__cause__
    return cause.diag.constraint_name if isinstance(cause, psycopg.Error) else None


def require_transaction() -> None:
    if not connection.in_atomic_block:
        raise TransactionManagementError("A lock outside a transaction protects nothing.")


def check_foreign_keys_now() -> None:
    """Take the share locks of deferred foreign keys now, not at commit while holding stock."""
    run("SET CONSTRAINTS ALL IMMEDIATE", [])


def release_connection() -> None:
    """Hand this thread's connection back to the pool before waiting on anything else."""
    if connection.in_atomic_block:
        raise TransactionManagementError("Never wait on the network inside a transaction.")
    connection.close()
