"""An HTTP client for loopback. It shares the shop's cores, so it does as little as it can."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, NamedTuple
from uuid import uuid4

import uvloop

from operations.rehearsal.client import Answer, Tally
from operations.runtime.network import LOOPBACK

_LENGTH = re.compile(r"\r\ncontent-length: (\d+)", re.IGNORECASE)


class Response(NamedTuple):
    status: int  # 0 when none came.
    head: str
    body: bytes

    def headers(self, name: str) -> list[str]:
        return re.findall(rf"\r\n{name}: ([^\r]*)", self.head, re.IGNORECASE)

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def code(self) -> str:
        return "ok" if 200 <= self.status < 400 else Answer(self.status, self.body).code


class Connection:
    def __init__(self, port: int, *, source: str = LOOPBACK, keep_alive: bool = True) -> None:
        self.port, self._source, self._keep_alive = port, source, keep_alive
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes = b""
    ) -> Response:
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value)
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: {LOOPBACK}:{self.port}\r\n"
            f"{lines}Content-Length: {len(body)}\r\n\r\n"
        )
        try:
            if not self._streams or self._streams[0].at_eof():  # The server closes idle ones.
                self.close()
                self._streams = await asyncio.open_connection(
                    LOOPBACK, self.port, local_addr=(self._source, 0)
                )
            self._streams[1].write(head.encode() + body)
            return await _read_response(self._streams[0])
        except (OSError, asyncio.IncompleteReadError):
            self.close()
            return Response(0, "", b"")
        except asyncio.CancelledError:  # Or the next request would get this one's answer.
            self.close()
            raise
        finally:
            if not self._keep_alive:
                self.close()

    async def call(
        self, method: str, route: str, token: str, body: Any = None, *, key: str = ""
    ) -> Response:
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        if key:
            headers["Idempotency-Key"] = key
        payload = b"" if body is None else json.dumps(body).encode()
        return await self.send(method, f"/api/v1/{route}", headers, payload)

    async def order(self, token: str, *variants: int) -> Response:
        lines = [{"variant": variant, "quantity": 1} for variant in variants]
        return await self.call("POST", "orders/", token, {"lines": lines}, key=uuid4().hex)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


async def _read_response(reader: asyncio.StreamReader) -> Response:
    head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
    body = b""
    if length := _LENGTH.search(head):
        body = await reader.readexactly(int(length[1]))
    elif "chunked" in head:
        while size := int(await reader.readline(), 16):
            body += (await reader.readexactly(size + 2))[:-2]
        await reader.readline()
    return Response(int(head[9:12]), head, body)


Job = Callable[[Connection], Awaitable[Response]]


def run_crowd(port: int, jobs: Iterable[Job], *, concurrency: int) -> Tally:
    """Clients that start together, each taking the next job when its last is answered."""
    waiting, codes, latencies = iter(list(jobs)), Counter[str](), []

    async def work() -> None:
        connection = Connection(port)
        for job in waiting:
            began = time.perf_counter()
            response = await job(connection)
            latencies.append(1000 * (time.perf_counter() - began))
            codes[response.code] += 1
        connection.close()

    async def all_work() -> float:
        began = time.perf_counter()
        await asyncio.gather(*(work() for _ in range(concurrency)))
        return time.perf_counter() - began

    return Tally(codes, uvloop.run(all_work()), latencies)
