"""Keeps the answers that say `Cache-Control: public`, as a CDN would, in each web process.

Someone with a session may be given a copy too, but it is never made from their request: Django is
asked without their cookies, so nothing of theirs can be in it.
"""

import asyncio
import math
import re
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from io import BytesIO

from django.conf import settings

from core.languages import language_of
from core.shared_pages import (
    FOR_EVERYBODY_HEADER,
    completes_shared_copy,
    is_anonymous,
    may_know_other_languages,
    public_seconds,
)
from core.uploads.pictures import PATH as UPLOADS_PATH
from server.answers import Answer
from server.environ import Environ

MAX_BYTES = 4 * 2**20
# While a page is renewed, its old copy is sent for at most this long. Then requests wait.
STALE_SECONDS = 1

_KEY_VARIABLES = (
    "PATH_INFO",
    "QUERY_STRING",
    "HTTP_HOST",
    "HTTP_X_FORWARDED_HOST",
    "HTTP_X_FORWARDED_PROTO",
)
# Left out when one visitor's request is the pattern for a renewal.
_OWN_VARIABLES = frozenset(
    {"HTTP_COOKIE", "HTTP_IF_MODIFIED_SINCE", "HTTP_IF_NONE_MATCH", "HTTP_RANGE", "CONTENT_LENGTH"}
)


@dataclass
class _Copy:
    headers: list[tuple[str, str]]
    body: bytes | None  # None only notes that the page is being asked for, or is not shared.
    size: int
    made_at: float
    seconds: int
    varies_by_cookie: bool
    is_for_everybody: bool
    renewal: asyncio.Task[None] | None = None

    def suits(self, environ: Environ) -> bool:
        if self.is_for_everybody and completes_shared_copy(environ):
            return True
        return self.body is not None and (not self.varies_by_cookie or is_anonymous(environ))


class PageCache:
    def __init__(self, ask_django: Callable[[Environ], Awaitable[Answer | None]]) -> None:
        self._ask_django = ask_django
        self._copies: dict[Hashable, _Copy] = {}
        self._bytes = 0

    async def get(self, environ: Environ) -> Answer | None:
        if not _may_share(environ):
            return None
        copy = self._copies.get(key := _key(environ))
        if copy is None and completes_shared_copy(environ):
            copy = self._note_absence(key, -math.inf, is_for_everybody=True)
        if copy and (overdue := time.monotonic() - copy.made_at - copy.seconds) >= 0:
            if (suits := copy.suits(environ)) or completes_shared_copy(environ):
                copy.renewal = copy.renewal or asyncio.create_task(self._renew(environ))
            if suits and copy.renewal and overdue >= STALE_SECONDS:
                await asyncio.shield(copy.renewal)
                copy = self._copies.get(key)
        if copy is None or copy.body is None or not copy.suits(environ):
            return None
        age = int(time.monotonic() - copy.made_at)
        return Answer(200, [*copy.headers, ("Age", str(age))], copy.body)

    def offer(self, environ: Environ, answer: Answer) -> None:
        """Keep Django's answer to this request, if everyone may have it."""
        # Some static files, such as checkout's, are only ever asked for with a session.
        is_file = environ["PATH_INFO"].startswith((settings.STATIC_URL, UPLOADS_PATH))
        is_static = is_file and answer.status == 200
        if not (_may_share(environ) and (is_static or is_anonymous(environ))):
            return
        self._drop(key := _key(environ))
        headers = {name.lower(): value.lower() for name, value in answer.headers}
        varies_by = set(re.findall(r"[^\s,]+", headers.get("vary", "")))
        seconds = public_seconds(headers.get("cache-control", ""))
        is_public = seconds and "set-cookie" not in headers
        if answer.status != 200 or not is_public or varies_by - {"cookie", "accept-language"}:
            return
        size = len(answer.body) + len(repr(key)) + 2**10
        if size > MAX_BYTES / 8:
            return
        kept = [header for header in answer.headers if header[0].lower() != "x-request-id"]
        by_cookie, for_all = "cookie" in varies_by, FOR_EVERYBODY_HEADER.lower() in headers
        self._keep(
            key, _Copy(kept, answer.body, size, time.monotonic(), seconds, by_cookie, for_all)
        )

    async def _renew(self, environ: Environ) -> None:
        """Ask for the page as nobody in particular, once for all who want it."""
        plain = {name: value for name, value in environ.items() if name not in _OWN_VARIABLES}
        if not may_know_other_languages(environ):  # The cookie that is left out may have chosen it.
            plain["HTTP_ACCEPT_LANGUAGE"] = language_of(environ)
        answer = None
        try:
            answer = await self._ask_django(plain | {"wsgi.input": BytesIO()})
        finally:
            self._drop(_key(environ))
            if answer:
                self.offer(plain, answer)
            if _key(environ) not in self._copies and completes_shared_copy(environ):
                self._note_absence(_key(environ), time.monotonic(), is_for_everybody=False)

    def _note_absence(self, key: Hashable, at: float, *, is_for_everybody: bool) -> _Copy:
        size = len(repr(key)) + 2**10
        return self._keep(key, _Copy([], None, size, at, 1, True, is_for_everybody))

    def _keep(self, key: Hashable, copy: _Copy) -> _Copy:
        self._copies[key] = copy
        self._bytes += copy.size
        while self._bytes > MAX_BYTES:
            self._drop(next(iter(self._copies)))
        return copy

    def _drop(self, key: Hashable) -> None:
        if copy := self._copies.pop(key, None):
            self._bytes -= copy.size


def _may_share(environ: Environ) -> bool:
    return environ["REQUEST_METHOD"] == "GET" and "HTTP_AUTHORIZATION" not in environ


def _key(environ: Environ) -> Hashable:
    """Browsers have countless ways to ask for one language, and all of them get the same copy."""
    is_own = may_know_other_languages(environ)
    language = environ.get("HTTP_ACCEPT_LANGUAGE") if is_own else language_of(environ)
    return language, *map(environ.get, _KEY_VARIABLES)
