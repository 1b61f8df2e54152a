"""Runs calls at once on real connections, and counts what came of them."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from django.db import connection

from core.errors import ShopError

Call = Callable[[], Any]


def race(calls: Iterable[Call], *, at_once: int = 32) -> list[Any]:
    """Results in the order of `calls`. A refusal is a result; any other exception is raised."""
    calls = list(calls)
    at_once = min(at_once, len(calls))
    start = threading.Barrier(at_once)
    with ThreadPoolExecutor(at_once, initializer=start.wait, initargs=(30,)) as threads:
        return list(threads.map(_attempt, calls))


def in_background(call: Call) -> Future[Any]:
    """A future for the result of `call`, made on a connection of its own."""
    threads = ThreadPoolExecutor(1)
    future = threads.submit(_attempt, call)
    threads.shutdown(wait=False)
    return future


def _attempt(call: Call) -> Any:
    try:
        return call()
    except ShopError as refusal:
        return refusal
    finally:
        connection.close()


def tally(results: Iterable[Any]) -> Counter[str]:
    """Counts results by error code, or as "ok". Takes refusals and HTTP responses alike."""
    return Counter(map(_code, results))


def _code(result: Any) -> str:
    if isinstance(result, ShopError):
        return result.code
    return result.json()["code"] if getattr(result, "status_code", 200) >= 400 else "ok"
