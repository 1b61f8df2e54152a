"""How far a poller may safely read, although transactions commit in any order.

The reader does all the work, so that orders pay nothing for it.
"""

import time
from datetime import datetime, timedelta

from django.db import connection
from django.db.models import Max, Model
from django.utils import timezone
from django.utils.translation import gettext as _

from core.db import lock_wait_left, release_connection
from core.errors import Busy
from inventory.models import LedgerEntry

# Allowed between the clocks of the shop's machines.
CLOCK_DRIFT = timedelta(seconds=5)
_PAUSE_SECONDS = 0.02

# An insert takes this lock before it draws its id, and keeps it until its transaction ends.
_LEDGER_WRITERS = """
SELECT virtualtransaction FROM pg_locks
WHERE relation = 'inventory_ledgerentry'::regclass AND mode = 'RowExclusiveLock'
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_AGE_OF_OLDEST_TRANSACTION = """
SELECT clock_timestamp() - coalesce(min(xact_start), clock_timestamp()) FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend'
"""
# A transaction has an id once it has locked or written a row.
_AGE_OF_OLDEST_WRITER = f"""{_AGE_OF_OLDEST_TRANSACTION}
  AND backend_xid IS NOT NULL AND pid IN (
    SELECT pid FROM pg_locks WHERE relation = ANY(%s::regclass[]) AND mode != 'AccessShareLock')
"""


def settled_entry_id() -> int:
    """An id up to which the ledger is final: no entry can still appear below it."""
    newest: int = LedgerEntry.objects.aggregate(id=Max("id", default=0))["id"]
    # Whoever starts to write from here on draws a higher id, so only these are waited for.
    writers, deadline = _ledger_writers(), time.monotonic() + lock_wait_left()
    while writers:
        if time.monotonic() > deadline:
            raise Busy(_("A long change to the stock is under way. Try again."))
        release_connection()
        time.sleep(_PAUSE_SECONDS)
        writers &= _ledger_writers()
    return newest


def settled_time() -> datetime:
    """A time before which every change has been committed. Ask before reading the changes."""
    return _time_ago(_AGE_OF_OLDEST_TRANSACTION) - CLOCK_DRIFT


def oldest_write_to(*models: type[Model]) -> datetime:
    """When the oldest open transaction with a lock on one of their rows began. Now, if none."""
    return _time_ago(_AGE_OF_OLDEST_WRITER, [model._meta.db_table for model in models])


def _time_ago(age_query: str, *params: list[str]) -> datetime:
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(age_query, params)
        age: timedelta = cursor.fetchone()[0]
    return now - age


def _ledger_writers() -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(_LEDGER_WRITERS)
        return {writer for (writer,) in cursor.fetchall()}
