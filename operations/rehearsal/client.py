"""A small HTTP client for a scratch shop on loopback, light enough to share its cores."""

import http.client
import json
import statistics
import threading
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol
from uuid import uuid4

from operations.runtime.network import LOOPBACK


class Answer(NamedTuple):
    status: int  # 0 when none came.
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def code(self) -> str:
        """`ok`, or the problem's code."""
        if 200 <= self.status < 300:
            return "ok"
        try:
            return str(self.json["code"])
        except (ValueError, KeyError, TypeError):
            return f"http_{self.status}" if self.status else "no_answer"


class Client:
    def __init__(self, port: int, *, timeout: float = 60) -> None:
        self._connection = http.client.HTTPConnection(LOOPBACK, port, timeout=timeout)

    def call(
        self, method: str, route: str, token: str = "", body: Any = None, *, key: str = ""
    ) -> Answer:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if key:
            headers["Idempotency-Key"] = key
        return self.send(method, f"/api/v1/{route}", body, headers)

    def send(self, method: str, path: str, body: Any, headers: dict[str, str]) -> Answer:
        payload = None if body is None else json.dumps(body).encode()
        try:
            self._connection.request(
                method, path, payload, {"Content-Type": "application/json", **headers}
            )
            response = self._connection.getresponse()
            return Answer(response.status, response.read())
        except (OSError, http.client.HTTPException):
            self.close()
            return Answer(0, b"")

    def order(self, token: str, *variants: int, key: str = "", **terms: Any) -> Answer:
        lines = [{"variant": variant, "quantity": 1} for variant in variants]
        return self.call(
            "POST", "orders/", token, {"lines": lines, **terms}, key=key or uuid4().hex
        )

    def new_product(self, staff: str, *stocks: int, **fields: Any) -> dict[str, Any]:
        variants = [
            {"price": 18000, "stock": stock, "options": {"Size": str(size)}}
            for size, stock in enumerate(stocks, 1)
        ]
        body = {"title": "Rehearsal", "variants": variants, **fields}
        answer = self.call("POST", "staff/products/", staff, body)
        if answer.status != 201:
            raise RuntimeError(f"The scratch shop refused a product: {answer}")
        return answer.json

    def close(self) -> None:
        self._connection.close()


class Job(Protocol):
    def __call__(self, client: Client, /) -> Answer: ...


@dataclass(frozen=True)
class Tally:
    codes: Counter[str]
    seconds: float
    latencies_ms: list[float]

    @property
    def per_second(self) -> float:
        return len(self.latencies_ms) / self.seconds

    @property
    def p50_ms(self) -> float:
        return statistics.median(self.latencies_ms)

    @property
    def p99_ms(self) -> float:
        return sorted(self.latencies_ms)[len(self.latencies_ms) * 99 // 100]


def run_crowd(port: int, jobs: Iterable[Job], *, concurrency: int) -> Tally:
    """Clients that start together, each taking the next job when its last is answered."""
    waiting, start = iter(list(jobs)), threading.Barrier(concurrency + 1)

    def work() -> list[tuple[str, float]]:
        client, results = Client(port), []
        start.wait()
        for job in waiting:
            began = time.perf_counter()
            answer = job(client)
            results.append((answer.code, 1000 * (time.perf_counter() - began)))
        client.close()
        return results

    with ThreadPoolExecutor(concurrency) as threads:
        clients = [threads.submit(work) for _ in range(concurrency)]
        start.wait()
        began = time.perf_counter()
        results = [result for client in clients for result in client.result()]
        seconds = time.perf_counter() - began
    return Tally(Counter(code for code, _ in results), seconds, [ms for _, ms in results])
