"""Receives a request's body before the request is given a thread or a connection."""

import asyncio
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from granian.rsgi import HTTPProtocol

from core.errors import BodyTooSlow, Crowded, TooLarge
from server.environ import Environ

IN_MEMORY_BYTES = 64 * 2**10
# Above the largest file that the admin imports, so that its form can word the refusal.
MAX_UPLOAD_BYTES = 256 * 2**20
# For all the bodies that one process has on disk at once.
MAX_SPOOLED_BYTES = 2**30
# A long body earns more time as it arrives, at the pace of a poor mobile link.
SLOWEST_BYTES_PER_SECOND = 16 * 2**10


class SpooledBody(SpooledTemporaryFile[bytes]):
    total_bytes = 0

    def __init__(self) -> None:
        super().__init__(max_size=IN_MEMORY_BYTES)
        self.size = 0

    def add(self, chunk: bytes) -> None:
        if SpooledBody.total_bytes + len(chunk) > MAX_SPOOLED_BYTES:
            raise Crowded
        self.size += len(chunk)
        SpooledBody.total_bytes += len(chunk)
        try:
            self.write(chunk)
        except OSError:  # The disk is full.
            raise Crowded from None

    def close(self) -> None:
        SpooledBody.total_bytes -= self.size
        self.size = 0
        super().close()


async def receive_body(environ: Environ, protocol: HTTPProtocol) -> None:
    """Put the whole body in `wsgi.input`, which the caller must close."""
    is_chunked = "HTTP_TRANSFER_ENCODING" in environ
    length = 0 if is_chunked else int(environ.get("CONTENT_LENGTH", 0))
    environ["wsgi.input"] = BytesIO()
    if not (is_chunked or length):
        return
    try:
        async with asyncio.timeout(settings.SHOP_BODY_SECONDS) as deadline:
            if is_chunked or length > IN_MEMORY_BYTES:
                received = await _spool(environ, protocol, deadline)
            else:
                received = environ["wsgi.input"].write(await protocol())
    except TimeoutError:
        raise BodyTooSlow from None
    if received < length:  # The client hung up, and half a form must not pass for a whole one.
        raise BodyTooSlow
    body: IO[bytes] = environ["wsgi.input"]
    body.seek(0)
    environ["CONTENT_LENGTH"] = str(received)


async def _spool(environ: Environ, protocol: HTTPProtocol, deadline: asyncio.Timeout) -> int:
    is_upload = environ.get("CONTENT_TYPE", "").startswith("multipart/form-data")
    limit = MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    environ["wsgi.input"] = body = SpooledBody()
    loop = asyncio.get_running_loop()
    first_deadline = loop.time() + settings.SHOP_BODY_SECONDS
    async for chunk in protocol:
        if limit and body.size + len(chunk) > limit:
            raise TooLarge
        body.add(chunk)
        earned = first_deadline + body.size / SLOWEST_BYTES_PER_SECOND
        deadline.reschedule(min(earned, loop.time() + settings.SHOP_BODY_SECONDS))
    return body.size
