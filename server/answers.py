"""Calls Django on a pool's thread, and brings its answer back to the server."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from granian.rsgi import HTTPProtocol, ProtocolClosed, ProtocolError

from catalog.cache import ARRIVED_AT
from core.cdn import guarded_headers
from server.environ import Environ

WSGIApplication = Callable[[Environ, Any], Any]

STREAMED_STATUS = "rushcart.streamed_status"
# A stream that says it is no longer than this, such as a style sheet, is sent in one piece.
_SMALL_BYTES = 256 * 2**10


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


def send(answer: Answer, environ: Environ, protocol: HTTPProtocol) -> None:
    protocol.response_bytes(answer.status, guarded_headers(environ, answer.headers), answer.body)


def call_django(
    django: WSGIApplication,
    environ: Environ,
    protocol: HTTPProtocol | None,
    loop: asyncio.AbstractEventLoop,
) -> Answer | None:
    """A whole answer is returned, to be sent without the thread. A stream is sent from here."""
    ARRIVED_AT.set(environ["rushcart.arrived_at"])
    started: list[Any] = []
    with closing(django(environ, lambda *given: started.extend(given))) as response:
        status, headers = response.status_code, started[1]
        if not response.streaming or 0 <= int(response.get("Content-Length", -1)) <= _SMALL_BYTES:
            return Answer(status, headers, b"".join(response))
        if protocol:
            headers = guarded_headers(environ, headers)
            environ[STREAMED_STATUS] = status
            _stream(response, protocol.response_stream(status, headers), loop)
    return None


def _stream(chunks: Iterable[bytes], transport: Any, loop: asyncio.AbstractEventLoop) -> None:
    async def send_chunk(chunk: bytes) -> None:
        await transport.send_bytes(chunk)

    try:
        with suppress(ProtocolClosed, ProtocolError):  # The client has gone.
            for chunk in chunks:
                asyncio.run_coroutine_threadsafe(send_chunk(chunk), loop).result()
    finally:
        transport = None  # The answer ends only when this is freed, and a traceback would keep it.
