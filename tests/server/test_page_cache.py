import asyncio
from types import SimpleNamespace

import pytest

from server import page_cache
from server.answers import Answer
from server.page_cache import PageCache

PUBLIC = {"Cache-Control": "public, max-age=1", "Vary": "Cookie, Accept-Language"}


def asking(**variables):
    return {"REQUEST_METHOD": "GET", "PATH_INFO": "/", "HTTP_HOST": "shop", **variables}


class Cache(PageCache):
    """Notes what it asks Django for, and gets `next_answer` once that is set."""

    def __init__(self):
        super().__init__(self.ask_django)
        self.asked, self.next_answer = [], None

    async def ask_django(self, environ):
        self.asked.append(environ)
        return await self.next_answer

    def find(self, environ):
        return asyncio.run(self.get(environ))


def holding(headers=PUBLIC, status=200, **variables):
    cache = Cache()
    cache.offer(asking(**variables), Answer(status, list(headers.items()), b"page"))
    return cache


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(page_cache, "time", clock)
    return clock


@pytest.mark.parametrize(
    "other",
    [
        {"HTTP_COOKIE": "a=b; sessionid=x"},
        {"HTTP_COOKIE": "messages=x"},
        {"HTTP_AUTHORIZATION": "Bearer x"},
        {"HTTP_HOST": "other"},
        {"HTTP_ACCEPT_LANGUAGE": "ko"},
        {"HTTP_X_FORWARDED_PROTO": "https"},
        {"QUERY_STRING": "page=2"},
        {"REQUEST_METHOD": "POST"},
    ],
)
def test_a_copy_is_neither_given_to_nor_taken_from_a_different_request(settings, other):
    settings.SHOP_LANGUAGES = ["en", "ko"]
    assert holding().find(asking(HTTP_COOKIE="analytics=1")).body == b"page"
    assert holding().find(asking(**other)) is None
    assert holding(**other).find(asking()) is None


@pytest.mark.parametrize(
    "headers",
    [
        {"Set-Cookie": "a=b"},
        {"Cache-Control": "max-age=1"},
        {"Cache-Control": "public, max-age=1, no-store"},
        {"Cache-Control": "public, max-age=5, s-maxage=0"},
        {"Vary": "Cookie, User-Agent"},
    ],
)
def test_only_what_everyone_may_have_is_kept(headers):
    assert holding(PUBLIC | headers).find(asking()) is None


def test_a_static_file_is_shared_with_signed_in_visitors_but_not_its_request_id():
    signed_in = {"PATH_INFO": "/static/queue.js", "HTTP_COOKIE": "sessionid=x"}
    cache = holding({"Cache-Control": "max-age=60, public", "X-Request-ID": "first"}, **signed_in)
    copy = cache.find(asking(**signed_in))
    assert dict(copy.headers) == {"Cache-Control": "max-age=60, public", "Age": "0"}


@pytest.mark.parametrize(("status", "then"), [(200, b"new"), (404, None)])
def test_a_crowd_briefly_gets_the_old_page_and_then_waits_for_one_renewal(clock, status, then):
    async def crowd():
        cache = holding({"Cache-Control": "public, max-age=1"})
        cache.next_answer = asyncio.get_running_loop().create_future()
        clock.now = 1.2
        old = await cache.get(asking(HTTP_COOKIE="sessionid=x"))
        assert (old.body, dict(old.headers)["Age"]) == (b"page", "1")
        clock.now = 2
        waiting = [asyncio.create_task(cache.get(asking())) for _ in range(5)]
        await asyncio.sleep(0)
        cache.next_answer.set_result(Answer(status, list(PUBLIC.items()), b"new"))
        assert [each and each.body for each in await asyncio.gather(*waiting)] == [then] * 5
        assert ["HTTP_COOKIE" in environ for environ in cache.asked] == [False]

    asyncio.run(crowd())


def test_a_page_that_is_gone_drops_its_copy():
    cache = holding()
    cache.offer(asking(), Answer(404, list(PUBLIC.items()), b""))
    assert cache.find(asking()) is None


def test_the_oldest_copies_make_room():
    cache, page = Cache(), Answer(200, list(PUBLIC.items()), bytes(page_cache.MAX_BYTES // 10))
    for number in range(30):
        cache.offer(asking(QUERY_STRING=str(number)), page)
    kept = [number for number in range(30) if cache.find(asking(QUERY_STRING=str(number)))]
    assert kept == list(range(21, 30))
