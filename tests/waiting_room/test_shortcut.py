"""Requests that the server answers together, ahead of Django."""

import asyncio
import json
import threading
from io import BytesIO

import pytest
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse
from django.test import RequestFactory
from django_redis import get_redis_connection

from core.proof_of_work import ProofRequired, require_proof
from server.answers import Answer
from server.shortcut import MOST_BODY_BYTES, MOST_WAITING, Shortcut
from server.thread_pools import ThreadPools
from storefront.views.queue_polls import answer_polls
from tests.support.database import statements
from tests.waiting_room.support import redis_stopped
from waiting_room.queue import _key

HEADERS = [("Content-Type", "text/plain"), ("X-Frame-Options", "DENY")]


def polled(tickets):
    requests = [RequestFactory().get(f"/queue/position/{each}/") for each in tickets]
    return [response and response.content for response in answer_polls(requests)]


@pytest.fixture
def signed(drop):
    drop.change(paused=True)
    return [drop.poll(each)["ticket"].signed() for each in drop.line_up(3)]


def test_polls_answered_together_get_what_the_view_would_say(signed, client):
    with statements() as sql:
        *bodies, forged = polled([*signed, signed[0], "forged"])
    assert (sql, forged) == ([], None)
    for ticket, body in zip([*signed, signed[0]], bodies, strict=True):
        from_view = client.get(f"/queue/position/{ticket}/").json()
        assert json.loads(body) == from_view | {"poll_seconds": pytest.approx(2, abs=0.5)}


def test_whatever_needs_the_database_is_left_to_the_view(signed, drop, client, empty_redis):
    def left_to_the_view():
        return [body is None for body in polled(signed)]

    def ask_the_view():
        assert client.get(f"/queue/position/{signed[0]}/").status_code == 200

    get_redis_connection().hset(_key(drop.id, "state"), "refresh_at", 0)
    assert left_to_the_view() == left_to_the_view() == [True] * 3
    ask_the_view()
    assert left_to_the_view() == [False] * 3
    with redis_stopped():
        assert left_to_the_view() == [True] * 3
    drop.change(paused=False)
    assert left_to_the_view() == [True, False, False]  # The first turn has yet to be recorded.
    empty_redis()
    assert left_to_the_view() == [True] * 3
    ask_the_view()
    assert left_to_the_view() == [False, True, True]  # Their places have yet to be restored.


def asking(part="a", **variables):
    line = {"REQUEST_METHOD": "GET", "PATH_INFO": f"/p/{part}/", "HTTP_HOST": "shop"}
    return {**line, "wsgi.input": BytesIO(), "rushcart.arrived_at": 0, **variables}


def answers(answer_all, requests, *, django_said=200):
    shortcut = Shortcut({r"GET /p/\w+/": answer_all})
    its_own = [("Content-Length", "1"), ("Set-Cookie", "a=b"), ("Location", "/theirs/")]
    shortcut.offer(asking(), Answer(django_said, [*HEADERS, *its_own], b"x"))

    async def ask_all():
        return await asyncio.gather(*(shortcut.get(each, ThreadPools()) for each in requests))

    return asyncio.run(ask_all())


def echo(requests):
    parts = [request.path.split("/")[2] for request in requests]
    return [
        None if part == "hard" else HttpResponse(f"{part} of {len(parts)}", "text/plain")
        for part in parts
    ]


def test_requests_that_wait_together_are_answered_together():
    found = answers(echo, [asking("a"), asking("hard"), asking("b")])
    assert found == [Answer(200, HEADERS, b"a of 3"), None, Answer(200, HEADERS, b"b of 3")]


def test_only_requests_like_one_that_django_accepted_take_the_shortcut():
    others = [
        asking(HTTP_HOST="other"),
        asking(HTTP_X_FORWARDED_PROTO="http"),
        asking(HTTP_ORIGIN="https://other.example"),
        asking(REQUEST_METHOD="POST"),
        asking(PATH_INFO="/cart/"),
        asking(CONTENT_LENGTH=str(MOST_BODY_BYTES + 1)),
    ]
    assert answers(echo, others) == [None] * 6
    assert answers(echo, [asking()], django_said=400) == [None]


def test_django_gets_what_is_too_much_for_the_shortcut_or_breaks_it(caplog):
    assert answers(echo, [asking()] * (MOST_WAITING + 2)).count(None) == 2
    assert answers(lambda parts: 1 / 0, [asking()] * 2) == [None, None]
    assert "ZeroDivisionError" in caplog.text


def test_nobody_waits_behind_a_batch_that_is_stuck(monkeypatch):
    monkeypatch.setattr("server.shortcut.STUCK_SECONDS", 0.05)
    thawed, pools = threading.Event(), ThreadPools()
    shortcut = Shortcut({r"GET /p/\w+/": lambda requests: thawed.wait(10) and echo(requests)})
    shortcut.offer(asking(), Answer(200, HEADERS, b"x"))

    async def ask():
        first = asyncio.create_task(shortcut.get(asking("a"), pools))
        await asyncio.sleep(0.01)
        behind = [await shortcut.get(asking(part), pools) for part in "bc"]
        thawed.set()
        return behind, (await first).body, (await shortcut.get(asking("d"), pools)).body

    assert asyncio.run(ask()) == ([None, None], b"a of 1", b"d of 1")


def test_the_poll_that_tells_of_a_turn_puts_its_browser_ahead_of_the_crowd(signed, drop, client):
    drop.change(paused=False)
    first, second = (client.get(f"/queue/position/{each}/") for each in signed[:2])
    assert (list(first.cookies), list(second.cookies)) == (["has_turn"], [])


def test_a_request_that_django_cannot_read_spoils_no_other():
    faulty = asking(CONTENT_TYPE="text/plain; a*=bogus''%41")
    assert answers(echo, [faulty, asking("b")]) == [None, Answer(200, HEADERS, b"b of 1")]


def test_a_line_outlives_a_thread_that_would_not_start(monkeypatch):
    shortcut, broken = Shortcut({r"GET /p/\w+/": echo}), ThreadPools()
    shortcut.offer(asking(), Answer(200, HEADERS, b"x"))
    monkeypatch.setattr(broken, "run", lambda *arguments: 1 / 0)

    async def ask():
        async with asyncio.timeout(10):
            return [await shortcut.get(asking(), pools) for pools in (broken, ThreadPools())]

    assert asyncio.run(ask()) == [None, Answer(200, HEADERS, b"a of 1")]


def test_made_up_hosts_do_not_keep_the_real_one_from_its_batches():
    shortcut = Shortcut({r"GET /p/\w+/": echo})
    for number in range(100):
        shortcut.offer(asking(HTTP_X_FORWARDED_HOST=str(number)), Answer(200, HEADERS, b"x"))
    shortcut.offer(asking(), Answer(200, HEADERS, b"x"))
    assert asyncio.run(shortcut.get(asking(), ThreadPools())).body == b"a of 1"


def test_a_proof_that_a_batch_has_used_up_is_still_good_for_django(settings, monkeypatch):
    settings.SHOP_PROOF_OF_WORK, reasons = ["join"], iter([None, "used"])
    monkeypatch.setattr("core.proof_of_work._spend", lambda *arguments: next(reasons))
    handed_on = asking()
    assert answers(lambda batch: [require_proof(*batch, "join")], [handed_on]) == [None]
    require_proof(WSGIRequest(handed_on), "join")
    with pytest.raises(ProofRequired):
        require_proof(WSGIRequest(asking()), "join")
