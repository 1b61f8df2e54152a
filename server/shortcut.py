"""Answers a crowd's polls many at a time, without a thread and a trip through Django for each."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from core.languages import in_language, language_of
from server.answers import Answer
from server.environ import Environ

logger = logging.getLogger(__name__)

# Takes the last part of each path. Gives each one's body, or None to leave it to Django.
AnswerAll = Callable[[Sequence[str]], Sequence[bytes | None]]

MOST_WAITING = 512
_MOST_HOSTS = 64
# What Django's own checks and headers depend on.
_KEY_VARIABLES = ("HTTP_HOST", "HTTP_X_FORWARDED_HOST", "HTTP_X_FORWARDED_PROTO", "wsgi.url_scheme")


class _Poll(NamedTuple):
    part: str
    language: str
    answered: asyncio.Future[bytes | None]


class Shortcut:
    """For `GET {prefix}{part}/`. Django answers the first for each host, and lends its headers."""

    def __init__(self, prefix: str, answer_all: AnswerAll) -> None:
        self._prefix, self._answer_all = prefix, answer_all
        self._headers: dict[Hashable, list[tuple[str, str]]] = {}
        self._waiting: list[_Poll] = []
        self._serving: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1)

    async def get(self, environ: Environ) -> Answer | None:
        headers = self._headers.get(_key(environ)) if self._applies_to(environ) else None
        if headers is None or len(self._waiting) >= MOST_WAITING:
            return None
        answered = asyncio.get_running_loop().create_future()
        part = environ["PATH_INFO"][len(self._prefix) : -1]
        self._waiting.append(_Poll(part, language_of(environ), answered))
        self._serving = self._serving or asyncio.create_task(self._serve_those_waiting())
        body = await answered
        return Answer(200, [*headers], body) if body else None

    def offer(self, environ: Environ, answer: Answer) -> None:
        """Learn from Django's answer that this host is allowed, and which headers it gets."""
        if answer.status == 200 and self._applies_to(environ) and len(self._headers) < _MOST_HOSTS:
            its_own = {"x-request-id", "content-length", "set-cookie"}
            shared = [header for header in answer.headers if header[0].lower() not in its_own]
            self._headers[_key(environ)] = shared

    def _applies_to(self, environ: Environ) -> bool:
        path: str = environ["PATH_INFO"]
        is_plain_get = environ["REQUEST_METHOD"] == "GET" and "HTTP_ORIGIN" not in environ
        return path.startswith(self._prefix) and path.endswith("/") and is_plain_get

    async def _serve_those_waiting(self) -> None:
        """There is no timer, so a lone poll waits for nothing."""
        while self._waiting:
            batch, self._waiting = self._waiting, []
            for language in {poll.language for poll in batch}:
                await self._serve([poll for poll in batch if poll.language == language], language)
        self._serving = None

    async def _serve(self, polls: Sequence[_Poll], language: str) -> None:
        work = self._thread.submit(self._bodies_for, [poll.part for poll in polls], language)
        for poll, body in zip(polls, await asyncio.wrap_future(work), strict=True):
            if not poll.answered.done():
                poll.answered.set_result(body)

    def _bodies_for(self, parts: Sequence[str], language: str) -> Sequence[bytes | None]:
        try:
            with in_language(language):
                return self._answer_all(parts)
        except Exception:
            logger.exception("The shortcut for %s failed, so Django answers.", self._prefix)
            return [None] * len(parts)


def _key(environ: Environ) -> Hashable:
    return language_of(environ), *map(environ.get, _KEY_VARIABLES)
