"""Counts and times requests for `/metrics`, by kind and status."""

import asyncio
import time
from collections import defaultdict

from core.metrics import REQUEST_SECONDS, REQUESTS, observe_all
from server.environ import Environ
from server.priorities import Priority, priority_of

KEPT = "kept"  # A page or file that was sent from the process's own copy.
CRASHED = 500
HUNG_UP = 499  # As nginx logs it.
FLUSH_SECONDS = 1

_KINDS: dict[Priority, str] = {
    priority: priority.name.lower()
    for priority in Priority
    if priority not in {Priority.SHARED_PAGES, Priority.BATCHES}  # No request is of these kinds.
}


def kind_of(environ: Environ) -> str:
    return _KINDS[priority_of(environ["REQUEST_METHOD"], environ.get("PATH_INFO", ""))]


def count_requests(kind: str, status: int, durations: list[float]) -> None:
    # A 503 is the shop's own refusal, and any other 5xx is a fault.
    REQUESTS.labels(kind, "503" if status == 503 else f"{status // 100}xx").inc(len(durations))
    observe_all(REQUEST_SECONDS.labels(kind), durations)


def start_at_zero() -> None:
    """Prometheus sees no increase in a series that begins with its first event."""
    count_requests(KEPT, 200, [])
    for kind in _KINDS.values():
        for status in (200, 300, 400, 500, 503):
            count_requests(kind, status, [])


class RequestTally:
    """For the event loop, where the metrics' locks and files would slow every kept page."""

    def __init__(self) -> None:
        self._durations: defaultdict[tuple[str, int], list[float]] = defaultdict(list)

    def add(self, kind: str, status: int, arrived_at: float) -> None:
        if not self._durations:
            asyncio.get_running_loop().call_later(FLUSH_SECONDS, self.flush)
        self._durations[kind, status].append(time.monotonic() - arrived_at)

    def flush(self) -> None:
        while self._durations:
            (kind, status), durations = self._durations.popitem()
            count_requests(kind, status, durations)
