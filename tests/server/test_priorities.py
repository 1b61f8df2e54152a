"""Who waits, and who is shed, when a web process has no thread to spare."""

import asyncio
import threading
from functools import partial

import pytest

from core.errors import Crowded
from server import thread_pools
from server.priorities import Priority, priority_of
from server.thread_pools import ThreadPools
from shop.middleware import MOST_AT_ONCE


@pytest.mark.parametrize(
    ("priority", "requests"),
    [
        ("BROWSING", "GET /, GET /products/orders/1/, GET /api/v1/orders/, GET /accounts/login/"),
        ("SIGNING_IN", "POST /accounts/login/, POST /_allauth/app/v1/auth/login"),
        ("SIGNING_IN", "POST /admin/login/, GET /accounts/google/login/callback/"),
        ("JOINING", "POST /queue/1/join/, GET /queue/1/, GET /api/v1/waiting-room/1/"),
        ("POLLING", "GET /queue/position/x/"),
        ("JOINING", "PUT /api/v1/likes/product/1/, POST /coupons/claim/"),
        ("ORDERING", "POST /api/v1/orders/, POST /api/v1/cart/checkout/, GET /checkout/"),
        ("STAFF", "GET /admin/, PATCH /api/v1/staff/products/1/"),
        ("PAYING", "POST /api/v1/orders/1/pay/, POST /orders/1/pay/, GET /orders/1/"),
        ("GATEWAY", "POST /webhooks/stripe/, GET /payments/x/return/"),
        ("HEALTH", "GET /healthz, GET /metrics"),
    ],
)
def test_each_request_has_its_priority(priority, requests):
    assert {priority_of(*each.split()).name for each in requests.split(", ")} == {priority}


def test_the_pages_of_someone_whose_turn_it_is_count_as_ordering():
    assert priority_of("GET", "/products/cap/", "a=b; has_turn=1") == Priority.ORDERING
    assert priority_of("POST", "/orders/1/pay/", "has_turn=1") == Priority.PAYING


def test_what_is_shed_first_gives_up_first_and_the_middleware_sheds_nothing_more():
    patience = [each.patience for each in Priority]
    assert patience == sorted(patience)
    assert sum(each.threads for each in Priority) <= MOST_AT_ONCE


class Process:
    def __init__(self):
        self.pools, self.begun, self.go_on = ThreadPools(), [], threading.Event()

    def send(self, priority, count):
        def work(number):
            self.begun.append((priority, number))
            assert self.go_on.wait(30)

        runs = [self.pools.run(priority, lambda n=n: work(n)) for n in range(count)]
        self.last_sent = [asyncio.create_task(run) for run in runs]
        return asyncio.gather(*self.last_sent, return_exceptions=True)

    async def until_begun_or_shed(self, priority, count):
        def decided():
            begun = sum(kind == priority for kind, _ in self.begun)
            return begun + sum(run.done() for run in self.last_sent)

        while decided() < count:
            await asyncio.sleep(0.01)

    async def finish(self, *crowds):
        self.go_on.set()
        return [[type(each) for each in await crowd].count(Crowded) for crowd in crowds]


def test_requests_without_a_thread_are_shed_unbegun_while_other_kinds_are_served(monkeypatch):
    monkeypatch.setattr(Priority.BROWSING, "patience", 0.05)
    threads = Priority.BROWSING.threads

    async def scene():
        process = Process()
        browsing = process.send(Priority.BROWSING, threads + 5)
        await process.until_begun_or_shed(Priority.BROWSING, threads + 5)
        assert await process.pools.run(Priority.PAYING, lambda: "paid") == "paid"
        assert await process.finish(browsing) == [5]
        assert {number for _, number in process.begun} == set(range(threads))
        assert await process.pools.run(Priority.BROWSING, lambda: "shown") == "shown"

    asyncio.run(scene())


@pytest.mark.parametrize(
    ("behind", "sent", "served"),
    [
        (Priority.PAYING, 1, 1),
        (Priority.STAFF, 1, 12),
        (Priority.STAFF, 25, 1),
        (Priority.SIGNING_IN, 17, 12),
    ],
)
def test_the_crowd_gives_way_to_buyers_and_to_more_urgent_work_that_is_behind(
    monkeypatch, behind, sent, served
):
    monkeypatch.setattr(Priority.JOINING, "patience", 0.05)

    async def scene():
        process = Process()
        others = process.send(behind, sent)
        await process.until_begun_or_shed(behind, min(sent, behind.threads))
        await asyncio.sleep(0.6)
        joining = process.send(Priority.JOINING, 12)
        await process.until_begun_or_shed(Priority.JOINING, 12)
        assert await process.finish(others, joining) == [0, 12 - served]

    asyncio.run(scene())


def test_past_the_longest_line_a_request_is_shed_at_once(monkeypatch):
    monkeypatch.setattr(thread_pools, "MOST_WAITING", 2)

    async def scene():
        process = Process()
        checks = process.send(Priority.HEALTH, Priority.HEALTH.threads + 5)
        await asyncio.sleep(0)
        assert await process.finish(checks) == [3]

    asyncio.run(scene())


@pytest.mark.parametrize(("batches", "begun"), [(1, 1), (2, 0)])
def test_signing_in_stands_aside_while_a_crowd_arrives_and_then_goes_on(batches, begun):
    async def scene():
        pools, crowd_has_come, signed_in = ThreadPools(), threading.Event(), []
        work = partial(crowd_has_come.wait, 10)
        crowd = [asyncio.create_task(pools.run(Priority.BATCHES, work)) for _ in range(batches)]
        sign_in = asyncio.create_task(pools.run(Priority.SIGNING_IN, lambda: signed_in.append(1)))
        await asyncio.wait([sign_in], timeout=10 if begun else 0.2)
        assert len(signed_in) == begun
        crowd_has_come.set()
        await asyncio.gather(*crowd, sign_in)
        assert signed_in == [1]

    asyncio.run(scene())
