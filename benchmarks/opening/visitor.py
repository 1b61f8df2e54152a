"""One person at the opening: what their browser sends, and how long they take between taps."""

import asyncio
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from benchmarks.browser import Browser, NoSuchButton, Page
from benchmarks.connections import Connection, Response
from benchmarks.opening.places import Place
from benchmarks.people import PASSWORD, Person
from benchmarks.purchases import ADDRESS

PAGE, JOINING, SIGNING_IN = "The page", "Joining", "Signing in"
CHECKOUT, PAYING = "Checkout", "Ordering and paying"
_LOOKING_SECONDS = 30
_SHORTEST_WAIT = 2  # As in product.js.
_ASSET = re.compile(r'="(/static/[^" ]+)"')
_TILE_ON_OFFER = re.compile(r'href="(/products/[^"]+)"(?:(?!</li>).)*?name="variant"', re.DOTALL)


@dataclass
class Log:
    statuses: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    # From a tap until its page is there, through redirects and any retries.
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))


class Visitor(Browser):
    def __init__(self, connection: Connection, person: Person | None, log: Log) -> None:
        super().__init__(connection, person.cookies if person else {})
        self._person, self._log, self._step, self._poll_url = person, log, "", ""
        self._assets: set[str] = set()
        self._first_poll: tuple[float, Response] | None = None
        self.must_sign_in = bool(person and not person.cookies)
        self.outcome, self.place = "still there at the end", Place()

    async def visit(self, path: str) -> None:
        try:
            page = await self._go(PAGE, path)
            if self._person:
                self.outcome = await self._try_to_buy(page, self._person)
            else:
                await self._stay(page, _LOOKING_SECONDS)
                self.outcome = "only looked"
        except NoSuchButton as dead_end:
            self.outcome = f"stuck: {dead_end}"
        finally:
            self.connection.close()

    async def note_position(self) -> None:
        """For the verdict, and so outside the log."""
        if self._poll_url:
            while (answer := await super().fetch(self._poll_url)).status in {0, 503}:
                await asyncio.sleep(1)  # The shop is still behind with those who were given up on.
            self.place.position = answer.json.get("shown", answer.json)["position"]  # As in 0.2.
            self.connection.close()

    async def fetch(
        self, path: str, form: dict[str, str] | None = None, headers: dict[str, str] | None = None
    ) -> Response:
        """What was shed or lost is sent again, as the busy page and the scripts do."""
        while True:
            response = await super().fetch(path, form, headers)
            self._log.statuses[self._step][response.status] += 1
            if response.status not in {0, 503}:
                return response
            [seconds] = response.headers("Retry-After") or ["1"]
            await asyncio.sleep(int(seconds) + random.randint(0, 4))

    async def _try_to_buy(self, page: Page, person: Person) -> str:
        await self._stay(page, random.uniform(1, 3))
        if not page.offers("Join") and _is_sold_out(page):
            return "came too late"
        self.place.pressed_at = time.monotonic()
        page = await self._join("Join, to the sign-in page" if self.must_sign_in else JOINING, page)
        if self.must_sign_in:
            await self._stay(page, random.uniform(2, 4))
            typed = {"login": person.email, "password": PASSWORD}
            page = await self._press(SIGNING_IN, page, "Sign in", typed)
            if not page.is_queue and page.offers("Join"):
                await self._stay(page, random.uniform(0.5, 1.5))
                page = await self._join(JOINING, page)
            elif not page.is_queue and _is_sold_out(page):
                return "came too late"
        self.place.joined_by = time.monotonic()
        if page.is_queue:
            if not await self._wait_for_turn(page):
                return "heard in the queue that nothing is left"
            page = await self._go("Going in", page.path.removesuffix("?shared"))
        self.place.admitted_by = min(self.place.admitted_by, time.monotonic())
        return await self._buy(page)

    async def _join(self, step: str, page: Page) -> Page:
        """Timed until the place shows, which on a shared copy takes the first poll."""
        with self._timed(step):
            page = await self.open(*page.joining())
            if page.is_queue and page.is_shared:
                self._first_poll = time.monotonic(), await self.fetch(self.poll_url(page))
        await self._load_assets(page)
        return page

    async def _wait_for_turn(self, page: Page) -> bool:
        await self._complete(page)
        self._poll_url = self.poll_url(page)
        sent, answer = self._first_poll or await self._poll(
            float(page.attribute("data-poll-seconds"))
        )
        while True:
            progress = answer.json
            if progress["done"]:
                self.place.admitted_by, self._poll_url = time.monotonic(), ""
                return True
            if progress["state"] == "waiting":
                self.place.waiting_at = sent
            self._poll_url = progress.get("poll_url", self._poll_url)
            if "sold-out" in progress["parts"]:
                return False
            sent, answer = await self._poll(progress["poll_seconds"])

    async def _poll(self, after: float) -> tuple[float, Response]:
        await asyncio.sleep(after)
        return time.monotonic(), await self._ask("Queue polls", self._poll_url)

    async def _buy(self, sale: Page) -> str:
        """Someone whose size has just gone tries another."""
        while sale.sizes:
            page = sale
            await self._stay(page, random.uniform(0.5, 1.5))
            if sale.path.startswith("/drops/"):
                page = await self._go("Going in", random.choice(_TILE_ON_OFFER.findall(sale.text)))
                await self._stay(page, random.uniform(0.5, 1.5))
            if page.sizes:
                size = {"variant": random.choice(page.sizes)}
                page = await self._check_out(await self._press(CHECKOUT, page, "Buy", size))
            if page.path.startswith("/orders/"):
                return "paid" if await self._is_paid(page) else "ordered, and could not pay"
            sale = await self._go("Going in", sale.path)
        return "were let in after the last unit went"

    async def _check_out(self, page: Page) -> Page:
        if page.offers("Review order"):
            await self._stay(page, random.uniform(1, 3))
            # The script asks for the total as soon as the address is whole.
            action, form = page.submission("Review order")
            typed, script = form | ADDRESS | {"update": ""}, {"X-Requested-With": "fetch"}
            with self._timed(CHECKOUT):
                page = Page(page.path, await self.fetch(action, typed, script))
            await asyncio.sleep(random.uniform(0.6, 1.5))
        else:
            await self._stay(page, random.uniform(0.5, 1.5))
        return (
            await self._press(PAYING, page, "Place order") if page.offers("Place order") else page
        )

    async def _is_paid(self, order: Page) -> bool:
        if progress := order.attribute("data-poll"):
            await asyncio.sleep(1)
            while not (await self._ask("Payment polls", progress)).json["done"]:
                await asyncio.sleep(_SHORTEST_WAIT)
            order = await self._go("Payment polls", order.path)
        return order.says_paid

    async def _stay(self, page: Page, seconds: float) -> None:
        """The page's scripts run until the next tap, which does not wait for their answers."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                own = await self._complete(page)
                if page.attribute("data-follow"):
                    await self._follow(page, is_own=bool(own.get("has_own_in_sale")))
                elif page.attribute("data-clock") and 'class="countdown' in page.text:
                    await self._ask("The clock", page.attribute("data-clock"))
                await asyncio.sleep(seconds)

    async def _complete(self, page: Page) -> dict[str, object]:
        if not self.personal_call(page):
            return {}
        with self._timed("Personal calls"):
            return await self.complete(page)

    async def _follow(self, page: Page, *, is_own: bool) -> None:
        """As product.js does: at once on a shared copy, and less often while nothing changes."""
        url, shown = page.attribute("data-follow"), None
        is_own = is_own or not re.search(" data-(without-cookies|own-parts)", page.text)
        wait: float = 0 if page.is_shared else _SHORTEST_WAIT
        while True:
            await asyncio.sleep(wait * random.uniform(0.8, 1.2))
            news = (await self._ask("Live polls", url, {} if is_own else {"Cookie": ""})).json
            is_own = is_own and not news.get("follows_shared_copy")
            parts = hash(tuple(news["parts"].values()))
            is_same, shown = parts == shown, parts
            wait = min(wait * 1.15, news["longest_wait"]) if is_same else _SHORTEST_WAIT

    async def _press(
        self, step: str, page: Page, label: str, typed: dict[str, str] | None = None
    ) -> Page:
        action, form = page.submission(label)
        return await self._go(step, action, form | (typed or {}))

    async def _go(self, step: str, path: str, form: dict[str, str] | None = None) -> Page:
        with self._timed(step):
            page = await self.open(path, form)
        await self._load_assets(page)
        return page

    async def _load_assets(self, page: Page) -> None:
        for asset in set(_ASSET.findall(page.text)) - self._assets:
            self._assets.add(asset)
            await self._ask("Styles and scripts", asset, {"Accept-Encoding": "gzip, br"})

    async def _ask(self, step: str, path: str, headers: dict[str, str] | None = None) -> Response:
        with self._timed(step):
            return await self.fetch(path, None, headers)

    @contextmanager
    def _timed(self, step: str) -> Iterator[None]:
        """What was given up on counts for as long as it had taken."""
        self._step, began = step, time.monotonic()
        try:
            yield
        finally:
            self._log.seconds[step].append(time.monotonic() - began)


def _is_sold_out(page: Page) -> bool:
    return page.response.status == 200 and bool(page.attribute("data-follow")) and not page.sizes
