"""A pool of threads for each priority. Requests wait for theirs in order, and not for ever."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from core.errors import Crowded
from core.metrics import SHED, THREAD_WAIT
from server.priorities import BUYING, CROWD, UNHURRIED, Priority

Result = TypeVar("Result")

MOST_WAITING = 4096
# A rush is over by then. If it is not, what has stood aside goes on, slowly.
ASIDE_SECONDS = 10


class _Waiter(NamedTuple):
    since: float
    may_start: asyncio.Future[bool]


class _Threads:
    """Made on demand, for all pools. The last to fall idle goes first, as its caches are warm."""

    def __init__(self) -> None:
        self._idle: list[ThreadPoolExecutor] = []

    async def run(self, work: Callable[[], Result]) -> Result:
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1)
        future = thread.submit(work)
        future.add_done_callback(lambda _: self._idle.append(thread))
        return await asyncio.wrap_future(future)


class _Pool:
    def __init__(self, priority: Priority, above: list["_Pool"], threads: _Threads) -> None:
        self._priority, self._above, self._threads = priority, above, threads
        self._waiting: deque[_Waiter] = deque()
        self._running = 0
        self._shed = SHED.labels(priority.name.lower())
        self._waited = THREAD_WAIT.labels(priority.name.lower())

    async def run(self, work: Callable[[], Result]) -> Result:
        if not self._waiting and self._has_room():
            self._running += 1
        elif not await self._wait():
            self._shed.inc()
            raise Crowded
        try:
            return await self._threads.run(work)
        finally:
            self._running -= 1
            self._start_waiters()

    async def _wait(self) -> bool:
        if len(self._waiting) >= MOST_WAITING:
            return False
        loop = asyncio.get_running_loop()
        self._waiting.append(waiter := _Waiter(time.monotonic(), loop.create_future()))
        timer = loop.call_later(self._priority.patience, self._give_up, waiter)
        try:
            return await waiter.may_start
        finally:
            timer.cancel()
            self._waited.inc(time.monotonic() - waiter.since)

    def _give_up(self, waiter: _Waiter) -> None:
        if not waiter.may_start.done():
            self._waiting.remove(waiter)
            waiter.may_start.set_result(False)

    def resume_soon(self) -> None:
        """Not at once, because a line that has just ended a batch may be about to begin another."""
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._start_waiters)

    def _start_waiters(self) -> None:
        while self._waiting and self._has_room():
            may_start = self._waiting.popleft().may_start
            if not may_start.done():
                self._running += 1
                may_start.set_result(True)

    def _has_room(self) -> bool:
        """While more urgent requests need the processor, this pool runs an eighth of its threads.

        It does not stop, because what holds those up may be a gateway and not the processor.
        """
        if self._stands_aside():
            return False
        threads = self._priority.threads
        if self._running < max(threads // 8, 1):
            return True
        return self._running < threads and not any(map(self._gives_way_to, self._above))

    def _stands_aside(self) -> bool:
        """Batches of several kinds at once mean that a crowd is arriving, and need all there is."""
        if self._priority not in UNHURRIED:
            return False
        if self._waiting and time.monotonic() - self._waiting[0].since > ASIDE_SECONDS:
            return False
        return any(each._priority is Priority.BATCHES and each._running > 1 for each in self._above)

    def _gives_way_to(self, other: "_Pool") -> bool:
        # A purchase waits for the GIL after each statement, behind every thread that is running.
        if other._running and other._priority in BUYING and self._priority in CROWD:
            return True
        return bool(other._waiting) and time.monotonic() - other._waiting[0].since > 0.5


class ThreadPools:
    def __init__(self) -> None:
        self._pools: dict[Priority, _Pool] = {}
        threads = _Threads()
        for priority in reversed(Priority):
            self._pools[priority] = _Pool(priority, list(self._pools.values()), threads)
        self._unhurried = [self._pools[priority] for priority in UNHURRIED]

    async def run(self, priority: Priority, work: Callable[[], Result]) -> Result:
        """Raises `Crowded`, with the work not begun, if no thread comes free in time."""
        try:
            return await self._pools[priority].run(work)
        finally:
            for pool in self._unhurried if priority is Priority.BATCHES else ():
                pool.resume_soon()
