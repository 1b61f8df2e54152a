"""Answers a crowd's requests many at a time, without a thread and the middleware for each."""

import asyncio
import logging
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from io import BytesIO
from typing import NamedTuple

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import connection
from django.http import HttpRequest, HttpResponse

from catalog.cache import ARRIVED_AT
from core.errors import Crowded
from core.languages import in_language, language_of
from core.proof_of_work import PROVEN
from server.answers import Answer
from server.environ import Environ
from server.priorities import BUYING, Priority, priority_of
from server.thread_pools import ThreadPools

logger = logging.getLogger(__name__)

# Takes requests that no middleware has seen. Gives each one's answer, or None to ask Django.
AnswerAll = Callable[[Sequence[HttpRequest]], Sequence[HttpResponse | None]]
Headers = list[tuple[str, str]]

MOST_WAITING = 2048
MOST_BODY_BYTES = 16 * 2**10
_LARGEST_BATCH = 256
_MOST_HOSTS = 64
# Behind a batch that takes this long, requests go to Django, which has a limit for every wait.
STUCK_SECONDS = 3
# What Django's own checks and headers depend on.
_KEY_VARIABLES = ("HTTP_HOST", "HTTP_X_FORWARDED_HOST", "HTTP_X_FORWARDED_PROTO", "wsgi.url_scheme")
_LENDING_STATUSES = {200, 201, 302, 409}
_NEVER_LENT = {
    "x-request-id",
    "content-length",
    "set-cookie",
    "location",
    "etag",
    "expires",
    "retry-after",
}


class Shortcut:
    """Django answers the first request for each route and host, and lends its headers."""

    def __init__(self, routes: Mapping[str, AnswerAll]) -> None:
        """Each route is a regular expression for the whole of "METHOD /path"."""
        self._lines = [(re.compile(route), _Line(each)) for route, each in routes.items()]

    async def get(self, environ: Environ, pools: ThreadPools) -> Answer | None:
        """Call once the body has been received."""
        line = self._line_for(environ)
        return await line.wait(environ, pools) if line else None

    def offer(self, environ: Environ, answer: Answer) -> None:
        """Learn from Django's answer that this host is allowed, and which headers it gets."""
        line = self._line_for(environ) if answer.status in _LENDING_STATUSES else None
        if line:
            if _key(environ) not in line.headers and len(line.headers) >= _MOST_HOSTS:
                del line.headers[next(iter(line.headers))]
            lent = [header for header in answer.headers if header[0].lower() not in _NEVER_LENT]
            line.headers[_key(environ)] = lent

    def _line_for(self, environ: Environ) -> "_Line | None":
        asked = f"{environ['REQUEST_METHOD']} {environ['PATH_INFO']}"
        for route, line in self._lines:
            if route.fullmatch(asked):
                return line if _is_plain(environ) else None
        return None


class _Waiter(NamedTuple):
    environ: Environ
    language: str
    lent: Headers
    answered: asyncio.Future[Answer | None]


class _Line:
    """One route's requests. Each batch has a thread, so polls never wait for another's SQL."""

    def __init__(self, answer_all: AnswerAll) -> None:
        self.headers: dict[Hashable, Headers] = {}
        self._answer_all = answer_all
        self._waiting: list[_Waiter] = []
        self._serving: asyncio.Task[None] | None = None
        self._is_stuck = False

    async def wait(self, environ: Environ, pools: ThreadPools) -> Answer | None:
        lent = self.headers.get(key := _key(environ))
        if lent is None or self._is_stuck or len(self._waiting) >= MOST_WAITING:
            return None
        answered = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiter(environ, key[0], lent, answered))
        self._serving = self._serving or asyncio.create_task(self._serve_those_waiting(pools))
        return await answered

    async def _serve_those_waiting(self, pools: ThreadPools) -> None:
        """Nothing waits for a batch to fill, so a lone request is answered at once."""
        while self._waiting:
            batch, others = list[_Waiter](), list[_Waiter]()
            for each in self._waiting:
                fits = each.language == self._waiting[0].language and len(batch) < _LARGEST_BATCH
                (batch if fits else others).append(each)
            self._waiting = others
            _settle(batch, await self._serve(batch, pools))
        self._serving = None

    async def _serve(self, batch: Sequence[_Waiter], pools: ThreadPools) -> Sequence[Answer | None]:
        priority = priority_of(batch[0].environ["REQUEST_METHOD"], batch[0].environ["PATH_INFO"])
        watch = asyncio.get_running_loop().call_later(STUCK_SECONDS, self._give_way)
        try:
            return await pools.run(
                priority if priority in BUYING else Priority.BATCHES,
                partial(self._answers_for, batch),
            )
        except Exception as error:
            if not isinstance(error, Crowded):
                logger.exception("%s failed, so Django answers.", self._answer_all.__name__)
            return [None] * len(batch)
        finally:
            watch.cancel()
            self._is_stuck = False

    def _give_way(self) -> None:
        waiting, self._waiting, self._is_stuck = self._waiting, [], True
        _settle(waiting, [None] * len(waiting))

    def _answers_for(self, batch: Sequence[_Waiter]) -> Sequence[Answer | None]:
        ARRIVED_AT.set(max(each.environ["rushcart.arrived_at"] for each in batch))
        requests = [_request_of(each.environ) for each in batch]
        readable = [each for each in requests if each is not None]
        try:
            with in_language(batch[0].language):
                responses = dict(zip(readable, self._answer_all(readable), strict=True))
            found = [None if each is None else responses[each] for each in requests]
            return [
                None if response is None else _answer_of(response, waiter.lent)
                for waiter, response in zip(batch, found, strict=True)
            ]
        finally:
            connection.close()  # Back to the pool, as at the end of a request.


def _settle(waiters: Sequence[_Waiter], answers: Sequence[Answer | None]) -> None:
    for waiter, answer in zip(waiters, answers, strict=True):
        if not waiter.answered.done():
            waiter.answered.set_result(answer)


def _is_plain(environ: Environ) -> bool:
    """Another site's request may need CORS headers, and a long body is not held in memory."""
    origin = environ.get("HTTP_ORIGIN")
    is_ours = (
        origin is None
        or origin.partition("://")[2] == environ.get("HTTP_HOST")
        or origin in settings.CSRF_TRUSTED_ORIGINS
    )
    is_short = int(environ.get("CONTENT_LENGTH", 0)) <= MOST_BODY_BYTES
    return is_ours and is_short and "HTTP_TRANSFER_ENCODING" not in environ


def _key(environ: Environ) -> tuple[str, Hashable]:
    return language_of(environ), tuple(map(environ.get, _KEY_VARIABLES))


def _request_of(environ: Environ) -> HttpRequest | None:
    """With a copy of the body, which Django may yet have to read."""
    environ[PROVEN] = set()
    try:
        return WSGIRequest(environ | {"wsgi.input": BytesIO(environ["wsgi.input"].getvalue())})
    except (ValueError, LookupError):  # A malformed Content-Type must not spoil its neighbours.
        return None


def _answer_of(response: HttpResponse, lent: Headers) -> Answer:
    own = list(response.items())
    names = {name.lower() for name, _value in own}
    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    others = [header for header in lent if header[0].lower() not in names]
    return Answer(response.status_code, [*own, *others, *cookies], response.content)
