"""Lets the requests that wait in one process be served together.

There is no timer and no thread of its own. Whoever finds nobody working takes everyone who is
waiting, so a lone request waits for nothing, and batches grow only when the process is busy.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from django.conf import settings

from core.db import release_connection
from core.errors import Crowded, Unavailable

Request = TypeVar("Request")
Answer = TypeVar("Answer")


@dataclass(eq=False)
class _Waiter(Generic[Request, Answer]):
    request: Request
    answer: Answer | None = None
    leads: bool = False
    woken: threading.Lock = field(default_factory=threading.Lock)


class Batcher(Generic[Request, Answer]):
    """`serve` gives an answer for each request. `fit` says how many of those waiting it takes.

    Where it `uses_database`, those who wait give up their connections, and their number is capped.
    """

    def __init__(
        self,
        serve: Callable[[list[Request]], Sequence[Answer]],
        fit: Callable[[list[Request]], int] = len,
        *,
        uses_database: bool = True,
    ) -> None:
        self._serve, self._fit, self._uses_database = serve, fit, uses_database
        self._lock = threading.Lock()
        self._waiting: deque[_Waiter[Request, Answer]] = deque()
        self._has_leader = False

    def submit(self, request: Request) -> Answer:
        me: _Waiter[Request, Answer] = _Waiter(request)
        me.woken.acquire()
        with self._lock:
            if self._uses_database and len(self._waiting) >= settings.SHOP_POOL_QUEUE:
                raise Crowded
            self._waiting.append(me)
            leads = me.leads = not self._has_leader
            self._has_leader = True
        try:
            if not leads:
                self._wait(me)
            if me.leads:
                self._serve_those_waiting()
        finally:
            self._leave(me)
        if me.answer is None:  # The thread that served this batch failed.
            raise Unavailable
        return me.answer

    def _wait(self, me: _Waiter[Request, Answer]) -> None:
        if self._uses_database:
            release_connection()
        if me.woken.acquire(timeout=settings.SHOP_POOL_WAIT_SECONDS):
            return
        with self._lock:
            if me in self._waiting and not me.leads:
                self._waiting.remove(me)
                raise Crowded
        # Too late to withdraw. A refusal now could be untrue, so wait for the answer.
        me.woken.acquire()

    def _serve_those_waiting(self) -> None:
        with self._lock:
            size = self._fit([waiter.request for waiter in self._waiting])
            batch = [self._waiting.popleft() for _ in range(size)]
        try:
            answers = self._serve([waiter.request for waiter in batch])
            for waiter, answer in zip(batch, answers, strict=True):
                waiter.answer = answer
        finally:
            for waiter in batch[1:]:  # The first is the leader.
                waiter.woken.release()

    def _leave(self, me: _Waiter[Request, Answer]) -> None:
        """A leader that leaves, for whatever reason, makes the first in line the next."""
        with self._lock:
            if me.answer is None and me in self._waiting:
                self._waiting.remove(me)
            if me.leads:
                self._has_leader = bool(self._waiting)
                if self._waiting:
                    self._waiting[0].leads = True
                    self._waiting[0].woken.release()
