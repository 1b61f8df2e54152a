"""Lets only a few of a process's buyers at one busy row into the database at a time.

It guards nothing: the row lock does. But PostgreSQL wakes the waiters for a busy row in no fair
order and at a cost that grows with their number, and each holds a connection that buyers of other
things could use. Here they wait in order of arrival, holding nothing.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from django.conf import settings

from core.db import release_connection, waiting_since
from core.errors import Busy, Unavailable

logger = logging.getLogger(__name__)

_CROWDED = "Too many people want this at once. Try again."


class _Turnstile:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.inside = 0
        self.waiting: deque[threading.Lock] = deque()
        self.moved_at = 0.0

    def enter(self, arrived_at: float) -> None:
        with self.lock:
            if self.inside < settings.SHOP_BUYERS_PER_ROW:
                self.inside += 1
                return
            if len(self.waiting) >= settings.SHOP_POOL_QUEUE:
                raise Unavailable(_CROWDED)
            turn = threading.Lock()
            turn.acquire()
            self.waiting.append(turn)
        try:
            release_connection()
            self._wait_for(turn, arrived_at)
        except BaseException:
            self._give_up(turn)
            raise

    def leave(self) -> None:
        with self.lock:
            if self.waiting:
                self.waiting.popleft().release()
            else:
                self.inside -= 1

    def stuck_since(self, arrived_at: float) -> float:
        return max(arrived_at, self.moved_at)

    def _wait_for(self, turn: threading.Lock, arrived_at: float) -> None:
        """A line that stands still is a lock wait. One that moves is a wait for a connection."""
        too_long_at = arrived_at + settings.SHOP_POOL_WAIT_SECONDS
        while True:
            now = time.monotonic()
            stuck_at = self.stuck_since(arrived_at) + settings.SHOP_LOCK_WAIT_SECONDS
            if now >= stuck_at:
                logger.warning("Gave up waiting for a lock at a turnstile.")
                raise Busy
            if now >= too_long_at:
                raise Unavailable(_CROWDED)
            if turn.acquire(timeout=min(stuck_at, too_long_at) - now):
                return

    def _give_up(self, turn: threading.Lock) -> None:
        with self.lock:
            if turn in self.waiting:
                self.waiting.remove(turn)
                return
        self.leave()  # The turn came just then, so pass it on.


_turnstiles: WeakValueDictionary[Hashable, _Turnstile] = WeakValueDictionary()
_turnstiles_lock = threading.Lock()


@contextmanager
def turn_at(kind: str, pk: int) -> Iterator[None]:
    with _turnstiles_lock:
        turnstile = _turnstiles.get((kind, pk)) or _turnstiles.setdefault((kind, pk), _Turnstile())
    arrived_at = time.monotonic()
    turnstile.enter(arrived_at)
    try:
        with waiting_since(turnstile.stuck_since(arrived_at)):
            yield
        turnstile.moved_at = time.monotonic()
    except (Busy, Unavailable):
        raise
    except Exception:  # A refusal such as "sold out" moves the line as well.
        turnstile.moved_at = time.monotonic()
        raise
    finally:
        turnstile.leave()
