"""What the crowd does to Rushcart. Each scenario checks every answer's code."""

import random
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from itertools import cycle, islice
from typing import Any
from uuid import uuid4

from benchmarks.connections import Connection, Response, run_crowd
from benchmarks.support import new_raffle, require
from operations.rehearsal.client import Client, Tally
from operations.runtime.scratch import ScratchShop

PLENTY = 10**9
_REGULARS = 2000
_ORDERS_EACH = 5  # Within the cap on unpaid orders.


class Scenarios:
    def __init__(self, shop: ScratchShop, port: int) -> None:
        self.port, self._shop = port, shop
        self._regulars, self._staff = shop.tokens(_REGULARS)
        self._newcomers: list[str] = []

    def hot_item(self, count: int, *, clients: int) -> Tally:
        [variant] = self._variants(PLENTY)
        buyers = self._buyers(count)
        return self._run(buyers, clients, lambda token, client: client.order(token, variant))

    def three_lines(self, count: int, *, clients: int) -> Tally:
        variants, dice = self._variants(*[PLENTY] * 500), random.Random(1)

        async def buy(token: str, client: Connection) -> Response:
            return await client.order(token, *dice.sample(variants, 3))

        return self._run(self._buyers(count), clients, buy)

    def sold_out(self, count: int, *, clients: int) -> Tally:
        [variant] = self._variants(0)

        async def buy(token: str, client: Connection) -> Response:
            return await client.order(token, variant)

        return self._run(self._visitors(count), clients, buy, "out_of_stock")

    def order_and_pay(self, count: int, *, clients: int) -> Tally:
        [variant] = self._variants(PLENTY)

        async def buy(token: str, client: Connection) -> Response:
            order = (await client.order(token, variant)).json["id"]
            return await client.call("POST", f"orders/{order}/pay/", token, {"token": "ok"})

        return self._run(self._visitors(count), clients, buy)

    def coupon_claims(self, count: int, *, clients: int) -> Tally:
        coupon = {"code": uuid4().hex, "amount_off": 100, "quantity": count}
        Client(self.port).call("POST", "staff/coupons/", self._staff, coupon)
        return self._call(count, clients, "POST", f"coupons/{coupon['code']}/claim/")

    def raffle_entries(self, count: int, *, clients: int) -> Tally:
        product = self._product(10)
        raffle = new_raffle(
            Client(self.port), self._staff, product["id"], open_for=3600, pay_within=60
        )
        route, body = f"raffles/{raffle}/entry/", {"variant": product["variants"][0]["id"]}
        visitors = self._visitors(count)
        return self._run(
            visitors, clients, lambda token, client: client.call("PUT", route, token, body)
        )

    def likes(self, count: int, *, clients: int) -> Tally:
        return self._call(count, clients, "PUT", f"likes/product/{self._product(1)['id']}/")

    def product_reads(self, count: int, *, clients: int) -> Tally:
        """With tokens, since all the clients share one address and its rate limit."""
        return self._call(count, clients, "GET", f"products/{self._product(PLENTY)['id']}/")

    def _visitors(self, count: int) -> Iterable[str]:
        return islice(cycle(self._regulars), count)

    def _buyers(self, count: int) -> Iterable[str]:
        """Customers with no unpaid orders yet."""
        needed = -(-count // _ORDERS_EACH)
        if len(self._newcomers) < needed:
            self._newcomers += self._shop.tokens(max(needed, 6000))[0]
        return islice(cycle([self._newcomers.pop() for _ in range(needed)]), count)

    def _product(self, *stocks: int) -> dict[str, Any]:
        return Client(self.port).new_product(self._staff, *stocks)

    def _variants(self, *stocks: int) -> list[int]:
        return [variant["id"] for variant in self._product(*stocks)["variants"]]

    def _call(self, count: int, clients: int, method: str, route: str) -> Tally:
        visitors = self._visitors(count)
        return self._run(visitors, clients, lambda token, client: client.call(method, route, token))

    def _run(
        self,
        tokens: Iterable[str],
        clients: int,
        act: Callable[[str, Connection], Awaitable[Response]],
        expected: str = "ok",
    ) -> Tally:
        jobs = [partial(act, token) for token in tokens]
        tally = run_crowd(self.port, jobs, concurrency=clients)
        require(tally.codes == {expected: len(jobs)}, f"Unexpected answers: {tally.codes}")
        return tally
