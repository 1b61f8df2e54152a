"""What a crowd does in the storefront before it can order. Each checks what it was shown."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice

import uvloop

from benchmarks.browser import Browser, loopback_address
from benchmarks.connections import Connection, Job, Response, run_crowd
from benchmarks.people import PASSWORD, Person, make_people
from benchmarks.support import require
from operations.rehearsal.client import Client, Tally
from operations.runtime.scratch import ScratchShop

_PEOPLE = 200


class Visits:
    def __init__(self, shop: ScratchShop, port: int) -> None:
        self._port, self._sign_ins = port, 0
        self._people = make_people(shop, _PEOPLE, signed_in=_PEOPLE)
        self._staff = shop.tokens(1)[1]
        self._product, sale = self._new_product(), self._new_product(admit_per_minute=1)
        self._polls = [uvloop.run(self._join(person, sale)) for person in self._people]

    def anonymous_pages(self, count: int, *, clients: int) -> Tally:
        return self._get([({}, self._product)], count, clients, showing=b"Sign in")

    def signed_in_pages(self, count: int, *, clients: int) -> Tally:
        requests = [(person.cookies, self._product) for person in self._people]
        return self._get(requests, count, clients, showing=b"Buy now")

    def completed_pages(self, count: int, *, clients: int) -> Tally:
        """Until the page names its reader, which takes a shared copy a second call."""

        async def read(person: Person, connection: Connection) -> Response:
            browser = Browser(connection, person.cookies)
            page = await browser.open(self._product)
            own = await browser.complete(page)
            require(person.email in own.get("email", page.text), "A page did not name its reader.")
            return page.response

        return self._run([partial(read, person) for person in self._people], count, clients)

    def joins(self, count: int, *, clients: int) -> Tally:
        """From pressing Join on an open page, until the queue's page shows the place."""
        sale = self._new_product(admit_per_minute=1)
        presses: list[Job] = []

        async def look(person: Person, connection: Connection) -> Response:
            browser = Browser(connection, person.cookies)
            page = await browser.open(sale)
            await browser.complete(page)
            presses.append(partial(press, browser, page.joining()))
            return page.response

        async def press(
            browser: Browser, form: tuple[str, dict[str, str]], connection: Connection
        ) -> Response:
            browser.connection = connection
            page = await browser.open(*form)
            if page.is_queue and page.is_shared:
                place = await browser.fetch(browser.poll_url(page))
                require("position" in place.json, f"The first poll got {place.status}.")
            require(page.is_queue or page.offers("Buy"), f"Joining led to {page.path}.")
            return page.response

        self._run([partial(look, person) for person in self._people], count, clients)
        return self._run(presses, count, clients)

    def queue_polls(self, count: int, *, clients: int) -> Tally:
        return self._get([poll for poll in self._polls if poll[1]], count, clients, b"position")

    def sign_ins(self, count: int, *, clients: int) -> Tally:
        """The form is fetched and sent, each time from another address."""

        async def sign_in(person: Person, _: Connection) -> Response:
            self._sign_ins += 1
            browser = Browser(Connection(self._port, source=loopback_address(self._sign_ins)))
            action, form = (await browser.open("/accounts/login/")).submission("Sign in")
            typed = {"login": person.email, "password": PASSWORD}
            response = await browser.fetch(action, form | typed)
            browser.connection.close()
            require("sessionid" in browser.cookies, f"A sign-in got {response.status}.")
            return response

        return self._run([partial(sign_in, person) for person in self._people], count, clients)

    def _new_product(self, **rules: int) -> str:
        product = Client(self._port).new_product(self._staff, *[50] * 5, **rules)
        return f"/products/{product['handle']}/"

    async def _join(self, person: Person, sale: str) -> tuple[dict[str, str], str]:
        """The address that their queue page polls. The first is let in, and has none."""
        browser = Browser(Connection(self._port), person.cookies)
        queue = await browser.open(*(await browser.open(sale)).joining())
        browser.connection.close()
        return browser.cookies, browser.poll_url(queue)

    def _get(
        self, requests: list[tuple[dict[str, str], str]], count: int, clients: int, showing: bytes
    ) -> Tally:
        async def get(cookies: dict[str, str], path: str, connection: Connection) -> Response:
            response = await Browser(connection, cookies).fetch(path)
            require(showing in response.body, f"{path} got {response.status} without {showing!r}.")
            return response

        return self._run([partial(get, *request) for request in requests], count, clients)

    def _run(self, jobs: Sequence[Job], count: int, clients: int) -> Tally:
        return run_crowd(self._port, islice(cycle(jobs), count), concurrency=clients)
