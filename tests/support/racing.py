"""Places a race at an exact point."""

import time

from shop.testing.racing import in_background
from tests.support.database import other_connection


def wait_until(condition, *, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The awaited state never came."
        time.sleep(0.02)
    return result


def lock_waiters():
    query = (
        "SELECT count(*) FROM pg_stat_activity"
        " WHERE wait_event_type = 'Lock' AND datname = current_database()"
    )
    with other_connection() as observer:
        return observer.execute(query).fetchone()[0]


def wait_for_lock_waiters(how_many=1):
    """Returns once this many connections are blocked, to place a race at an exact point."""
    wait_until(lambda: lock_waiters() >= how_many)


def queue_behind(row, *calls):
    """Each call goes as far as it can while `row` is locked, and then all go on in this order."""
    with other_connection() as other:
        table = row._meta.db_table
        other.execute(f"SELECT FROM {table} WHERE id = %s FOR NO KEY UPDATE", [row.pk])
        futures = []
        for call in calls:
            futures.append(in_background(call))
            wait_for_lock_waiters(len(futures))
    return [future.result(20) for future in futures]
