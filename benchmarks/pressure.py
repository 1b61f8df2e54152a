"""A huge order, slow payments, a stuck lock, a flood, and memory after many orders."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

import psycopg

from benchmarks.scenarios import PLENTY, Scenarios
from benchmarks.support import largest_web_process, print_table, require, sql
from operations.rehearsal.client import Answer, Client, run_crowd
from operations.runtime.scratch import ScratchShop, scratch_shop

Row = tuple[str, str]


class Pressure:
    def __init__(self, shop: ScratchShop) -> None:
        self._shop, self._port = shop, shop.start_web()
        [self._customer], self._staff = shop.tokens(1)
        [self._hot] = self._variants(1)

    def memory(self, orders: int) -> Iterator[Row]:
        Scenarios(self._shop, self._port).hot_item(orders, clients=32)
        largest = largest_web_process(self._shop)
        yield f"Largest web process after {orders:,} orders", f"{largest / 1e6:.0f} MB"

    def huge_order(self) -> Iterator[Row]:
        variants = self._variants(557) + self._variants(557)
        yield "An order of one line", _timed(partial(self._order, self._hot), "ok")
        yield "An order of 1,114 lines", _timed(partial(self._order, *variants), "ok")

    def slow_payments(self) -> Iterator[Row]:
        routes = [f"orders/{self._order(self._hot).json['id']}/pay/" for _ in range(32)]

        def pay(route: str) -> Answer:
            return Client(self._port).call("POST", route, self._customer, {"token": "slow"})

        with ThreadPoolExecutor(len(routes)) as threads:
            payments = threads.map(pay, routes)
            time.sleep(2)
            took = _timed(partial(self._order, self._hot), "ok")
            in_flight = "SELECT count(*) FROM payments_payment WHERE status = 'processing'"
            require(sql(self._shop, in_flight) == [(32,)], "The payments were not in flight.")
            require({each.status for each in payments} == {200}, "A slow payment failed.")
        yield "An order while 32 payments wait on the gateway", took

    def stuck_lock(self) -> Iterator[Row]:
        with psycopg.connect(self._shop.folder.database_url) as blocker:
            blocker.execute("SELECT FROM inventory_stock FOR NO KEY UPDATE")
            yield "`busy`, behind a stuck lock", _timed(partial(self._order, self._hot), "busy")

    def flood(self, clients: int) -> Iterator[Row]:
        seconds = defaultdict(list)

        def order(client: Client) -> Answer:
            began = time.perf_counter()
            answer = client.order(self._customer, self._hot)
            seconds[answer.code].append(time.perf_counter() - began)
            return answer

        run_crowd(self._port, [order] * clients, concurrency=clients)
        require(set(seconds) <= {"ok", "unavailable"}, f"Unexpected answers: {set(seconds)}")
        for code, times in sorted(seconds.items()):
            spread = f"median {median(times):.1f} s, slowest {max(times):.1f} s"
            yield f"{clients:,} orders at once: {len(times):,} `{code}`", spread
        yield "The next order", _timed(partial(self._order, self._hot), "ok")

    def _order(self, *variants: int) -> Answer:
        return Client(self._port).order(self._customer, *variants)

    def _variants(self, count: int) -> list[int]:
        product = Client(self._port).new_product(self._staff, *[PLENTY] * count)
        return [variant["id"] for variant in product["variants"]]


def _timed(call: Callable[[], Answer], expected: str) -> str:
    began = time.perf_counter()
    answer = call()
    require(answer.code == expected, f"Expected {expected}, got {answer}")
    return f"{1000 * (time.perf_counter() - began):,.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=20_000)
    parser.add_argument("--flood", type=int, default=2000)
    options = parser.parse_args()
    with scratch_shop(SHOP_RATE_LIMITS="off", SHOP_CAP_UNPAID_ORDERS="off") as shop:
        pressure = Pressure(shop)
        rows = [
            *pressure.memory(options.orders),
            *pressure.huge_order(),
            *pressure.slow_payments(),
            *pressure.stuck_lock(),
            *pressure.flood(options.flood),
        ]
        require(not shop.audit(), "The audit found differences.")
    print_table(["Case", "Measured"], rows)


if __name__ == "__main__":
    main()
