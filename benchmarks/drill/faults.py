"""What goes wrong. Each fault mends what an operator would mend, and nothing else."""

import os
import signal
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random

import psycopg
import redis

from benchmarks.drill import batch_trap
from benchmarks.drill.batch_trap import KilledBatch
from benchmarks.drill.sale import Purchase, Sale
from benchmarks.drill.servers import POOL_SIZE, WORKERS, Servers
from benchmarks.drill.waiting import poll, wait_for
from benchmarks.support import sql

# A payment waits for the first table in the gateway, and for the second once it has been charged.
_GATEWAY, _RECORDING = "payments_sandboxcharge", "payments_moneyentry"
_BURST = 8


class Faults:
    def __init__(self, servers: Servers, sale: Sale, seed: int) -> None:
        self._servers, self._shop, self._sale = servers, servers.shop, sale
        self._random = Random(seed)
        self.seconds_with_redis_frozen = self.seconds_after_postgres = float("nan")
        self.killed_batches: list[KilledBatch] = []

    def shuffled(self) -> list[Callable[[], None]]:
        faults = [
            self.kill_web_before_batch_commits,
            self.kill_web_as_batch_commits,
            self.kill_web_in_batch_of_payments,
            self.kill_web_mid_payment,
            self.kill_worker_mid_payment,
            self.crash_postgres,
            self.flush_redis,
            self.stop_redis,
            self.freeze_redis,
            self.hang_gateway,
            self.exhaust_pool,
        ]
        return self._random.sample(faults, len(faults))

    def kill_web_before_batch_commits(self) -> None:
        wait_for(lambda: self._kill_mid_batch(in_commit=False), "a batch to be caught")

    def kill_web_as_batch_commits(self) -> None:
        wait_for(lambda: self._kill_mid_batch(in_commit=True), "a batch to be caught")

    def kill_web_in_batch_of_payments(self) -> None:
        in_commit = self._random.random() < 0.5
        kill = partial(self._kill_mid_batch, in_commit=in_commit, paying=True)
        wait_for(kill, "a batch of payments to be caught")

    def kill_web_mid_payment(self) -> None:
        table, whole = self._random.choice([_GATEWAY, _RECORDING]), self._random.random() < 0.5
        kill = self._servers.kill if whole else self._servers.kill_below
        name = self._kill_when_held(self._servers.ports, table, kill)
        if whole:
            self._servers.start_web(name)
        self._servers.await_web(name)

    def kill_worker_mid_payment(self) -> None:
        table = self._random.choice([_GATEWAY, _RECORDING])
        self._servers.start_worker(self._kill_when_held(WORKERS, table, self._servers.kill))

    def crash_postgres(self) -> None:
        self._servers.kill("postgres")
        time.sleep(self._random.uniform(0.2, 3.5))
        self._shop.start_postgres()
        self.seconds_after_postgres = self._slowest_server(self._place)

    def flush_redis(self) -> None:
        with redis.Redis.from_url(self._shop.folder.redis_url) as server:
            server.flushall()

    def stop_redis(self) -> None:
        self._shop.stop("valkey")
        time.sleep(self._random.uniform(0.2, 1.5))
        self._slowest_server(self._place_and_pay)
        self._shop.start_valkey()

    def freeze_redis(self) -> None:
        # Now and then for longer than the workers wait for their broker.
        thaw_at = time.monotonic() + self._random.choice([1, 1, 2, 6])
        os.kill(self._shop.pid("valkey"), signal.SIGSTOP)
        try:
            self.seconds_with_redis_frozen = self._slowest_server(self._place_and_pay)
            time.sleep(max(0, thaw_at - time.monotonic()))
        finally:
            os.kill(self._shop.pid("valkey"), signal.SIGCONT)

    def hang_gateway(self) -> None:
        """Either it says nothing at all, or it answers questions while charges hang."""
        with self._locked(_GATEWAY, self._random.choice(["ACCESS EXCLUSIVE", "EXCLUSIVE"])):
            time.sleep(self._random.uniform(1, 3))

    def exhaust_pool(self) -> None:
        """Readers are held up with every connection of a server, until it turns one away."""
        port = self._random.choice(self._sale.ports)
        purchase, order_id = self._place(port)
        readers = POOL_SIZE + 2
        with ThreadPoolExecutor(readers) as threads, self._locked("orders_order"):
            reads = [
                threads.submit(self._sale.read, port, purchase, order_id) for _ in range(readers)
            ]
            wait_for(
                lambda: any(read.done() and read.result().status == 503 for read in reads),
                "a 503 from a server with no connection left",
            )

    def _kill_mid_batch(self, *, in_commit: bool, paying: bool = False) -> bool:
        """A burst of requests makes a batch. Each is sent again until it has its order."""
        name, other = self._random.sample(list(self._servers.ports), 2)
        ports, burst = self._servers.ports, [self._sale.probe() for _ in range(_BURST)]
        with (
            ThreadPoolExecutor(_BURST) as threads,
            batch_trap.armed(self._shop, name, in_commit=in_commit, paying=paying) as held_orders,
        ):
            if paying:
                for placed in list(threads.map(partial(self._place, ports[name]), burst)):
                    threads.submit(self._sale.pay, ports[name], *placed, "ok")
            else:
                for purchase in burst:
                    threads.submit(self._sale.order, ports[name], purchase)
            if orders := poll(held_orders, 3):
                self._servers.kill_below(name)
            # It counts only if the batch was still held when its process had died.
            if caught := bool(orders) and held_orders() == orders:
                self.killed_batches.append(KilledBatch(orders, in_commit, paying))
        for purchase in burst:
            self._place(ports[other], purchase)
        self._servers.await_web(name)
        return caught

    def _kill_when_held(
        self, names: Collection[str], table: str, kill: Callable[[str], None]
    ) -> str:
        """Kill whichever of these is first caught waiting for the table, and name it."""
        waiters = (
            "SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)"
            f" WHERE NOT granted AND relation = '{table}'::regclass"
        )

        def caught() -> list[str]:
            return [name for [name] in sql(self._shop, waiters) if name in names]

        def attempt() -> str | None:
            port = self._random.choice(self._sale.ports)
            self._sale.pay(port, *self._place(port), "lost")  # Leaves a worker something to do.
            with self._locked(table):
                if held := poll(caught, 3):
                    kill(held[0])
                    return held[0]
            return None

        return wait_for(attempt, f"one of {', '.join(names)} to be in the middle of a payment")

    @contextmanager
    def _locked(self, table: str, mode: str = "ACCESS EXCLUSIVE") -> Iterator[None]:
        with psycopg.connect(self._shop.folder.database_url) as connection:
            connection.execute(f"LOCK TABLE {table} IN {mode} MODE")
            yield

    def _slowest_server(self, work: Callable[[int], object]) -> float:
        began = time.monotonic()
        with ThreadPoolExecutor() as threads:
            list(threads.map(work, self._sale.ports))
        return time.monotonic() - began

    def _place(self, port: int, again: Purchase | None = None) -> tuple[Purchase, int]:
        purchase = again or self._sale.probe()
        order = wait_for(lambda: self._sale.order(port, purchase).order, "an order to be taken")
        return purchase, order["id"]

    def _place_and_pay(self, port: int) -> None:
        wait_for(
            lambda: self._sale.pay(port, *self._place(port), "ok").status == 200,
            "an order to be paid",
        )
