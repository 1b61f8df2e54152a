"""One person at the opening: what their browser sends, and how long they take between taps."""

import asyncio
import math
import random
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from benchmarks.browser import Browser, NoSuchButton, Page
from benchmarks.connections import Connection, Response
from benchmarks.people import PASSWORD, Person

ADDRESS = {
    "country": "US",
    "name": "A Buyer",
    "line1": "1 Main Street",
    "city": "Albany",
    "region": "NY",
    "postal_code": "12207",
    "phone": "+1 518 555 0100",
}
_LOOKING_SECONDS = 30
_ASSET = re.compile(r'(?:src|href)="(/static/[^"]+)"')
_SIZE_ON_OFFER = re.compile(r'name="variant" value="(\d+)"(?![^>]*disabled)')


@dataclass
class Log:
    statuses: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    # From a tap until its page is there, through redirects and any retries.
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))


class Visitor(Browser):
    def __init__(self, connection: Connection, person: Person | None, log: Log) -> None:
        super().__init__(connection, dict(person.cookies) if person else {})
        self._person, self._log, self._step = person, log, ""
        self._assets: set[str] = set()
        self.outcome = "still there at the end"
        self.joined_between = math.inf, math.inf
        self.still_waiting_at = 0.0  # When the last poll that said "wait" was sent.
        self.admitted_by = math.inf  # When the first answer that let them in came back.

    async def visit(self, product: str) -> None:
        try:
            page = await self._go("Product page", product)
            self.outcome = await (self._try_to_buy(page) if self._person else self._look(page))
        except NoSuchButton as dead_end:
            self.outcome = f"stuck: {dead_end}"
        finally:
            self.connection.close()

    async def fetch(self, path: str, form: dict[str, str] | None = None) -> Response:
        """What was shed is sent again, as the busy page and the scripts do."""
        while True:
            response = await super().fetch(path, form)
            self._log.statuses[self._step][response.status] += 1
            if response.status != 503:
                return response
            await asyncio.sleep(int(response.headers("Retry-After")[0]) + random.randint(0, 4))

    async def _look(self, page: Page) -> str:
        await self._watch(page, _LOOKING_SECONDS)
        return "only looked"

    async def _try_to_buy(self, page: Page) -> str:
        assert self._person
        if not self._person.cookies:
            form = await self._go("Sign-in page", f"/accounts/login/?next={page.path}")
            await asyncio.sleep(random.uniform(2, 4))
            typed = {"login": self._person.email, "password": PASSWORD}
            page = await self._press("Signing in", form, "Sign in", typed)
        await self._watch(page, random.uniform(1, 3))
        if not _SIZE_ON_OFFER.search(page.text):
            return "came too late"
        began = time.monotonic()
        page = await self._press("Joining", page, "Join")
        self.joined_between = began, time.monotonic()
        if page.path.startswith("/queue/"):
            if not await self._wait_for_turn(page):
                return "heard in the queue that nothing is left"
            page = await self._go("Going in", page.path)
        self.admitted_by = min(self.admitted_by, time.monotonic())
        return await self._buy(page)

    async def _wait_for_turn(self, page: Page) -> bool:
        [url], [first_wait] = page.attributes("data-poll"), page.attributes("data-poll-seconds")
        seconds = float(first_wait)
        while True:
            await asyncio.sleep(seconds)
            sent = time.monotonic()
            progress = (await self._ask("Queue polls", url)).json
            if progress["done"]:
                self.admitted_by = time.monotonic()
                return True
            if progress["state"] == "waiting":
                self.still_waiting_at = sent
            if "sold-out" in progress["parts"]:
                return False
            url, seconds = progress.get("poll_url", url), progress["poll_seconds"]

    async def _buy(self, product: Page) -> str:
        """Someone whose size has just gone tries another."""
        while sizes := _SIZE_ON_OFFER.findall(product.text):
            await asyncio.sleep(random.uniform(0.5, 1.5))
            page = await self._press("Checkout", product, "Buy", {"variant": random.choice(sizes)})
            if "Review order" in page.text:
                await asyncio.sleep(random.uniform(1, 3))
                page = await self._press("Checkout", page, "Review order", ADDRESS)
            if "Place order" in page.text:
                await asyncio.sleep(random.uniform(0.5, 1.5))
                page = await self._press("Ordering and paying", page, "Place order")
            if page.path.startswith("/orders/"):
                return "paid" if ">Paid<" in page.text else "ordered, and could not pay"
            product = await self._go("Going in", product.path)
        return "were let in after the last unit went"

    async def _watch(self, page: Page, seconds: float) -> None:
        """An open product page asks for news, at once if it is a shared copy."""
        [url], until = page.attributes("data-follow"), time.monotonic() + seconds
        wait = 2 if "sessionid" in self.cookies else 0
        cookies = self.cookies
        if "data-without-cookies" in page.text:
            self.cookies = {}
        while time.monotonic() + (wait := wait * random.uniform(0.8, 1.2)) < until:
            await asyncio.sleep(wait)
            wait = (await self._ask("Product polls", url)).json["longest_wait"]
        self.cookies = cookies
        await asyncio.sleep(until - time.monotonic())

    async def _press(
        self, step: str, page: Page, label: str, typed: dict[str, str] | None = None
    ) -> Page:
        action, form = page.submission(label)
        return await self._go(step, action, form | (typed or {}))

    async def _go(self, step: str, path: str, form: dict[str, str] | None = None) -> Page:
        self._step, began = step, time.monotonic()
        page = await self.open(path, form)
        self._log.seconds[step].append(time.monotonic() - began)
        for asset in set(_ASSET.findall(page.text)) - self._assets:
            self._assets.add(asset)
            await self._ask("Styles and scripts", asset)
        return page

    async def _ask(self, step: str, path: str) -> Response:
        self._step, began = step, time.monotonic()
        response = await self.fetch(path)
        self._log.seconds[step].append(time.monotonic() - began)
        return response
