"""A raffle and a waitlist that go on through the faults, and what must be true of them after."""

import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from random import Random
from typing import Any

import psycopg

from benchmarks.drill.servers import Servers
from benchmarks.support import new_raffle, require, sql
from operations.rehearsal.client import Client

# Fewer pay than there are units, so every fan must be made an offer in the end.
_FANS, _UNITS, _PAYERS, _SECONDS_TO_PAY = 24, 5, 2, 2

_CANDIDATES = """(
    SELECT id, variant_id, customer_id, order_id FROM drops_entry
    UNION ALL SELECT id, variant_id, customer_id, order_id FROM drops_place)"""
_OPEN_OFFERS = f"""
    SELECT fan, o.id FROM orders_order o JOIN (
        SELECT order_id, row_number() OVER (ORDER BY id) - 1 AS fan
        FROM {_CANDIDATES} c WHERE variant_id = %s
    ) line ON line.order_id = o.id WHERE o.status = 'pending'"""
_OUTCOME = f"""
    SELECT
        ARRAY(SELECT order_id FROM {_CANDIDATES} c WHERE variant_id = v.id),
        ARRAY(SELECT order_id FROM orders_orderline WHERE variant_id = v.id),
        ARRAY(SELECT (payload ->> 'order')::bigint FROM core_event
            WHERE topic = 'offer.made' AND payload -> 'variant' = to_jsonb(v.id)),
        (SELECT count(*) FROM orders_orderline l JOIN orders_order o ON o.id = l.order_id
            WHERE variant_id = v.id AND o.status = 'paid'),
        s.total - s.reserved - s.sold - s.waiting, p.in_raffle
    FROM catalog_variant v JOIN inventory_stock s ON s.id = v.stock_id
    JOIN catalog_product p ON p.id = v.product_id WHERE v.id = %s"""


@dataclass(frozen=True)
class Outcome:
    """Of one raffle or waitlist."""

    offers: list[int | None]  # The order that each fan's entry or place names.
    orders: list[int]
    announced: list[int]
    paid: int
    orderable: int
    in_raffle: bool

    def problems(self) -> Iterator[str]:
        if missed := self.offers.count(None):
            yield f"Stranded unit: {missed} fans were never made an offer."
        if self.in_raffle or self.orderable != _UNITS - self.paid:
            yield f"Stranded unit: what was not paid for is not on sale, in {self}."
        offers = Counter(filter(None, self.offers))
        if not offers == Counter(self.orders) == Counter(self.announced):
            yield f"Double offer: fans, orders and events do not match one to one, in {self}."


class Fans:
    """They pay for an offer, cancel it or let it lapse."""

    def __init__(self, servers: Servers, seed: int) -> None:
        self._shop, self._ports = servers.shop, list(servers.ports.values())
        self._tokens, staff = servers.shop.tokens(_FANS)
        self._random = Random(seed)
        self._payers = self._random.sample(range(_FANS), _PAYERS)
        with closing(Client(self._ports[0])) as client:
            self._variants = [self._enter(client, staff), self._wait(client, staff)]

    @contextmanager
    def answering(self) -> Iterator[None]:
        closing_time = threading.Event()

        def answer() -> None:
            while not closing_time.wait(0.7):
                with suppress(psycopg.OperationalError):  # PostgreSQL is one of the faults.
                    self._answer_offers()

        with ThreadPoolExecutor(1) as thread:
            answers = thread.submit(answer)
            try:
                yield
            finally:
                closing_time.set()
        answers.result()

    def outcomes(self) -> list[Outcome]:
        return [Outcome(*sql(self._shop, _OUTCOME, [each])[0]) for each in self._variants]

    def problems(self) -> list[str]:
        return [problem for outcome in self.outcomes() for problem in outcome.problems()]

    def _enter(self, client: Client, staff: str) -> int:
        product = client.new_product(staff, _UNITS)
        variant: int = product["variants"][0]["id"]
        raffle = new_raffle(client, staff, product["id"], open_for=600, pay_within=_SECONDS_TO_PAY)
        self._all_put(client, f"raffles/{raffle}/entry/", {"variant": variant})
        close = "UPDATE drops_raffle SET entries_close_at = now() + interval '2 s' WHERE id = %s"
        sql(self._shop, close, [raffle])
        return variant

    def _wait(self, client: Client, staff: str) -> int:
        product = client.new_product(staff, 0, waitlist=True, offer_seconds=_SECONDS_TO_PAY)
        variant: int = product["variants"][0]["id"]
        self._all_put(client, f"waitlist/{variant}/", {})
        restock = {"delta": _UNITS, "reason": "Restock"}
        route = f"staff/stock/{variant}/adjustments/"
        answer = client.call("POST", route, staff, restock, key=f"restock-{variant}")
        require(answer.code == "ok", f"The scratch shop refused a restock: {answer}")
        return variant

    def _all_put(self, client: Client, route: str, body: Any) -> None:
        for token in self._tokens:
            answer = client.call("PUT", route, token, body)
            require(answer.code == "ok", f"The scratch shop refused a fan: {answer}")

    def _answer_offers(self) -> None:
        for variant in self._variants:
            for fan, order in sql(self._shop, _OPEN_OFFERS, [variant]):
                if fan in self._payers:
                    self._post(fan, f"orders/{order}/pay/", {"token": "ok"})
                elif fan % 2:
                    self._post(fan, f"orders/{order}/cancel/", {})

    def _post(self, fan: int, route: str, body: Any) -> None:
        with closing(Client(self._random.choice(self._ports))) as client:
            client.call("POST", route, self._tokens[fan], body)
