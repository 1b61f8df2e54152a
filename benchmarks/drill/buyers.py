"""Seeded buyers, who double-click, change their minds, walk away and retry."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from random import Random

from benchmarks.drill.history import UNKNOWN, Exchange
from benchmarks.drill.sale import Purchase, Sale

_PROMPT_TOKENS = {"ok": 60, "decline": 15, "lost": 15}
# These take many seconds to settle, which near the end would only be spent waiting.
_ALL_TOKENS = {**_PROMPT_TOKENS, "late": 10, "slow": 5}
_TRIES = 8

Request = Callable[[int], Exchange]  # Takes the port of a web server.


class Buyer:
    def __init__(self, sale: Sale, customer: str, seed: str, closing: threading.Event) -> None:
        self._sale, self._customer, self._seed, self._closing = sale, customer, seed, closing
        self._random = Random(seed)

    def shop(self) -> None:
        for number in count():
            if self._closing.wait(self._random.uniform(0.1, 0.5)):
                return
            # Seeded afresh, so that one purchase's luck does not change the next one's plan.
            self._random = Random(key := f"{self._seed}-{number}")
            self._buy(Purchase(self._customer, key, self._choose()))

    def _choose(self) -> dict[int, int]:
        items = [*self._sale.scarce(), self._sale.plentiful]
        chosen = self._random.sample(items, self._random.choice([1, 1, 2]))
        return {variant: self._random.choice([1, 1, 2]) for variant in chosen}

    def _buy(self, purchase: Purchase) -> None:
        sale = self._sale
        placed = self._insist(lambda port: sale.order(port, purchase))
        if placed.order is None or self._chance(0.1):
            return
        order_id = placed.order["id"]

        def pay(port: int) -> Exchange:
            weights = _PROMPT_TOKENS if sale.winding_down else _ALL_TOKENS
            [token] = self._random.choices(list(weights), list(weights.values()))
            return sale.pay(port, purchase, order_id, token)

        def cancel(port: int) -> Exchange:
            return sale.cancel(port, purchase, order_id)

        if self._chance(0.05):  # Pays at about the moment when the hold lapses.
            self._closing.wait(self._random.uniform(2.7, 3.1))
        if self._chance(0.1):
            self._at_once(pay, cancel)
        elif self._insist(pay).code == "payment_declined":
            self._insist(pay)
        if self._chance(0.25):
            self._insist(cancel)
        if self._chance(0.2):
            self._insist(lambda port: sale.order(port, purchase))
        self._insist(lambda port: sale.read(port, purchase, order_id))

    def _insist(self, request: Request) -> Exchange:
        """Send it again, to either server, for as long as a patient client would."""
        for _ in range(_TRIES):
            if self._chance(0.15):
                answer = self._at_once(request, request)
            else:
                answer = request(self._random.choice(self._sale.ports))
            if answer.code not in {*UNKNOWN, "busy"}:
                break
            time.sleep(0.2)
        return answer

    def _at_once(self, first: Request, second: Request) -> Exchange:
        one, other = self._random.sample(self._sale.ports, 2)
        with ThreadPoolExecutor(1) as thread:
            beside = thread.submit(second, other)
            answer = first(one)
        beside.result()
        return answer

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


@contextmanager
def crowd(sale: Sale, seed: int) -> Iterator[None]:
    """Buyers shop during the block, and finish what they began."""
    closing = threading.Event()
    with ThreadPoolExecutor(len(sale.customers)) as threads:
        buyers = [
            threads.submit(Buyer(sale, customer, f"{seed}-{number}", closing).shop)
            for number, customer in enumerate(sale.customers)
        ]
        try:
            yield
        finally:
            closing.set()
    for buyer in buyers:
        buyer.result()
