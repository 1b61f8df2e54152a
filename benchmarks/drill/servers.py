"""The shop under drill: two web servers, two workers and two beats on one PostgreSQL and Valkey."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import psutil

from benchmarks.drill import batch_trap
from benchmarks.drill.waiting import wait_for
from operations.runtime import programs
from operations.runtime.children import kill_tree
from operations.runtime.network import free_port, is_healthy
from operations.runtime.scratch import ScratchShop, scratch_shop

POOL_SIZE = 4
WORKERS = ["worker-1", "worker-2"]

# Granian's master exits if a process dies within 5.5 s of replacing another.
_CRASH_LOOP_SECONDS = 7
_PLENTY = "1000000"
SETTINGS = {
    "SHOP_HOLD_SECONDS": "3",
    "SHOP_PAYMENT_GRACE_SECONDS": "2",
    "SHOP_SWEEP_SECONDS": "1",
    # On but out of reach, so that every request asks Redis, as it does in production.
    "SHOP_RATE_LIMITS": "on",
    "SHOP_READS_PER_MINUTE": _PLENTY,
    "SHOP_ANONYMOUS_READS_PER_MINUTE": _PLENTY,
    "SHOP_WRITES_PER_MINUTE": _PLENTY,
    "SHOP_MAX_UNPAID_ORDERS": _PLENTY,
}
_SHORT_WAITS = {
    "SHOP_LOCK_WAIT_SECONDS": "2",
    "SHOP_POOL_SIZE": str(POOL_SIZE),
    "SHOP_POOL_WAIT_SECONDS": "3",
}


class Servers:
    """Each process gives PostgreSQL its name, which is how a fault finds the one at work."""

    def __init__(self, shop: ScratchShop, strategies: Sequence[str]) -> None:
        self.shop = shop
        self._strategies = {f"web-{n}": name for n, name in enumerate(strategies, 1)}
        self.ports = {name: free_port() for name in self._strategies}
        self._killed_at: dict[str, float] = {}
        self._left_to_supervisor: set[str] = set()

    def start_web(self, name: str) -> None:
        self.shop.start_web(
            name,
            workers=1,
            port=self.ports[name],
            SHOP_STOCK_STRATEGY=self._strategies[name],
            PGAPPNAME=name,
        )

    def start_worker(self, name: str) -> None:
        self.shop.start(name, programs.worker(), PGAPPNAME=name)

    def kill(self, name: str) -> None:
        kill_tree(psutil.Process(self.shop.pid(name)))

    def kill_below(self, name: str) -> None:
        """Spares a web server's master, which has to replace its process by itself."""
        now = time.monotonic()
        is_crash_loop = now - self._killed_at.get(name, -math.inf) < _CRASH_LOOP_SECONDS
        self._killed_at[name] = now
        if is_crash_loop:
            self.kill(name)
            self._left_to_supervisor.add(name)
        else:
            for child in psutil.Process(self.shop.pid(name)).children():
                kill_tree(child)

    def await_web(self, name: str) -> None:
        if name in self._left_to_supervisor:
            self._left_to_supervisor.remove(name)
            self.start_web(name)
        wait_for(lambda: is_healthy(self.ports[name]), f"{name} to answer again")

    def dead(self) -> list[str]:
        return [name for name, (_, run) in self.shop.processes.items() if run.poll() is not None]


@contextmanager
def running_servers(strategies: Sequence[str]) -> Iterator[Servers]:
    with scratch_shop(durable=True, migrate=True, **SETTINGS, **_SHORT_WAITS) as shop:
        batch_trap.install(shop)
        servers = Servers(shop, strategies)
        for number, name in enumerate(WORKERS, 1):
            servers.start_worker(name)
            shop.start(f"beat-{number}", programs.beat())
        for name in servers.ports:
            servers.start_web(name)
        yield servers
