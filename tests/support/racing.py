"""Runs calls at once on real connections, and counts what came of them."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from core.errors import ShopError
from tests.support.database import other_connection


def race(calls, *, at_once=32):
    """Results in the order of `calls`. A refusal is a result; any other exception is raised."""
    calls = list(calls)
    at_once = min(at_once, len(calls))
    start = threading.Barrier(at_once)
    with ThreadPoolExecutor(at_once, initializer=start.wait, initargs=(30,)) as threads:
        return list(threads.map(_attempt, calls))


def in_background(call):
    """A future for the result of `call`, made on a connection of its own."""
    threads = ThreadPoolExecutor(1)
    future = threads.submit(_attempt, call)
    threads.shutdown(wait=False)
    return future


def _attempt(call):
    try:
        return call()
    except ShopError as refusal:
        return refusal
    finally:
        connection.close()


def tally(results):
    """Counts results by error code, or as "ok". Takes refusals and HTTP responses alike."""
    return Counter(map(_code, results))


def _code(result):
    if isinstance(result, ShopError):
        return result.code
    return result.json()["code"] if getattr(result, "status_code", 200) >= 400 else "ok"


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
