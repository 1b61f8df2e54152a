"""Whole purchases through the storefront, on a shop that ships and charges tax."""

import json
from collections.abc import Iterable
from functools import partial

from benchmarks.browser import Browser, loopback_address
from benchmarks.connections import Connection, Response, run_crowd
from benchmarks.people import Person, make_people
from benchmarks.support import processor_seconds, require, sql
from operations.rehearsal.client import Client, Tally
from operations.runtime.scratch import ScratchShop

ADDRESS = {
    "country": "US",
    "name": "A Buyer",
    "line1": "1 Main Street",
    "city": "Albany",
    "region": "NY",
    "postal_code": "12207",
    "phone": "+1 518 555 0100",
}
_PEOPLE = 200


class Purchases:
    def __init__(self, shop: ScratchShop, port: int) -> None:
        self._shop, self._port, self._people = (
            shop,
            port,
            make_people(shop, _PEOPLE, signed_in=_PEOPLE),
        )
        self.staff = shop.tokens(1)[1]
        # For each run, the milliseconds that one purchase took of each part of the shop.
        self.processor_ms: list[dict[str, float]] = []
        for route, body in {
            "staff/shipping-methods/": {"name": "Post", "price": 500, "countries": ["US"]},
            "staff/tax-rates/": {"country": "US", "region": "NY", "percent": "8.875"},
        }.items():
            answer = Client(port).call("POST", route, self.staff, body)
            require(answer.status == 201, f"{route} was refused.")
        save_addresses(shop, self._people)

    def buy(self, count: int, *, clients: int) -> Tally:
        """The product page and its personal call, Buy now, checkout, paying and the order page."""
        product = Client(self._port).new_product(self.staff, *[count] * 5, limit_per_customer=1)

        async def buy(number: int, _: Connection) -> Response:
            connection = Connection(self._port, source=loopback_address(number))
            browser = Browser(connection, self._people[number].cookies)
            page = await browser.open(f"/products/{product['handle']}/")
            await browser.complete(page)
            action, form = page.submission("Buy")
            page = await browser.open(action, form | {"variant": page.sizes[number % 5]})
            page = await browser.open(*page.submission("Place order"))
            connection.close()
            require(page.says_paid, f"A purchase ended unpaid, at {page.path}.")
            return page.response

        before = processor_seconds(self._shop)
        tally = run_crowd(self._port, [partial(buy, n) for n in range(count)], concurrency=clients)
        after = processor_seconds(self._shop)
        self.processor_ms.append(
            {part: 1000 * (after[part] - before[part]) / count for part in after}
        )
        return tally


def save_addresses(shop: ScratchShop, people: Iterable[Person]) -> None:
    sql(
        shop,
        "INSERT INTO orders_savedaddress (customer_id, address)"
        " SELECT id, %s FROM accounts_user WHERE email = ANY(%s)",
        [json.dumps(ADDRESS), [person.email for person in people]],
    )
