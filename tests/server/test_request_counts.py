"""Each way through the server counts its request once."""

import asyncio
import weakref
from collections import Counter
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from granian.rsgi import ProtocolClosed
from prometheus_client import REGISTRY, CollectorRegistry, Histogram

from core.metrics import observe_all
from server import request_counts, thread_pools
from server.application import Application
from server.shortcut import Shortcut


class Connection:
    def __init__(self, method="GET", path="/", **headers):
        self.scope = SimpleNamespace(
            **{"method": method, "path": path, "query_string": "", "http_version": "1.1"},
            **{"server": "shop:80", "client": "127.0.0.1:1", "scheme": "http"},
            headers={"host": "testserver"} | {k.replace("_", "-"): v for k, v in headers.items()},
        )

    async def __call__(self):
        raise ProtocolClosed

    def response_bytes(self, status, headers, body):
        pass

    def response_stream(self, status, headers):
        return SimpleNamespace(send_bytes=lambda chunk: asyncio.sleep(0))


def answering(make_response):
    def django(environ, start_response):
        response = make_response()
        start_response("", list(response.items()))
        return response

    return django


def counted():
    return Counter(
        {
            tuple(sample.labels.values()): sample.value
            for family in REGISTRY.collect()
            for sample in family.samples
            if sample.name in {"rushcart_requests_total", "rushcart_request_seconds_count"}
        }
    )


@pytest.fixture
def serve(monkeypatch):
    """Gives what was counted, once every request is seen to have been timed as well."""
    monkeypatch.setattr(request_counts, "FLUSH_SECONDS", 0)

    async def one_by_one(application, connections):
        for each in connections:
            await asyncio.gather(application.__rsgi__(each.scope, each), return_exceptions=True)
            await asyncio.sleep(0.001)

    def serve(application, *connections):
        before = counted()
        asyncio.run(one_by_one(application, connections))
        new = counted() - before
        assert sum(count for labels, count in new.items() if len(labels) == 1) == len(connections)
        return {labels: count for labels, count in new.items() if len(labels) == 2}

    return serve


def test_kept_pages_are_counted_apart(serve):
    page = answering(lambda: HttpResponse(headers={"Cache-Control": "public, max-age=600"}))
    found = serve(Application(page), *[Connection()] * 3)
    assert found == {("browsing", "2xx"): 1, ("kept", "2xx"): 2}


def test_a_batched_request_is_of_its_routes_kind(serve):
    def refuse_all(requests):
        return [HttpResponse(status=409)] * len(requests)

    application = Application(answering(HttpResponse), Shortcut({"POST .*": refuse_all}))
    found = serve(application, *[Connection("POST", "/api/v1/orders/")] * 3)
    assert found == {("ordering", "2xx"): 1, ("ordering", "4xx"): 2}


def test_a_stream_is_counted_by_its_own_status(serve):
    stream = answering(lambda: StreamingHttpResponse([b"a"], status=404))
    assert serve(Application(stream), Connection(path="/admin/a/")) == {("staff", "4xx"): 1}


def test_a_client_that_hangs_up_is_not_the_shops_fault(serve):
    gone = Connection("POST", "/cart/", content_length="5")
    assert serve(Application(answering(HttpResponse)), gone) == {("ordering", "4xx"): 1}


def test_a_shed_request_is_told_from_a_crash(serve, monkeypatch, caplog):
    application = Application(answering(lambda: 1 / 0))
    request = Connection("POST", "/api/v1/orders/1/pay/", x_request_id="abc")
    assert serve(application, request) == {("paying", "5xx"): 1}
    [record] = caplog.records
    assert (record.request_id, record.exc_info[0]) == ("abc", ZeroDivisionError)

    monkeypatch.setattr(thread_pools, "MOST_WAITING", 0)
    monkeypatch.setattr(thread_pools._Pool, "_has_room", lambda pool: False)
    assert serve(application, request) == {("paying", "503"): 1}


def test_another_wsgi_server_counts_its_requests(monkeypatch):
    for name in ("collect", "freeze", "set_threshold"):  # Importing would tune this process.
        monkeypatch.setattr(f"gc.{name}", lambda *given: None)
    monkeypatch.setattr("django.setup", lambda **given: None)
    from shop import wsgi

    before = counted()
    environ = {"REQUEST_METHOD": "GET", "PATH_INFO": "/healthz", "wsgi.input": BytesIO()}
    wsgi.application(environ, lambda *given: None)
    assert counted() - before == {("health", "2xx"): 1, ("health",): 1}


def test_observing_many_at_once_is_observing_each():
    values = [7, 0, 1, 1, 0.5, 2, 1.5, 100]
    each, at_once = (
        Histogram("seconds", "", buckets=[1, 2, 3, 10], registry=CollectorRegistry()) for _ in "ab"
    )
    for value in values:
        each.observe(value)
    observe_all(at_once, values)
    samples = [one.collect()[0].samples[:-1] for one in (each, at_once)]  # But for `_created`.
    assert samples[0] == samples[1]
    assert samples[0][-1].value == sum(values)


def test_a_stream_that_crashes_is_ended_although_its_error_is_kept(serve, caplog):
    class Transport:
        async def send_bytes(self, chunk):
            pass

    def open_stream(status, headers):
        still_open.add(transport := Transport())
        return transport

    still_open, connection = weakref.WeakSet(), Connection(path="/admin/a/")
    connection.response_stream = open_stream
    crashing = answering(lambda: StreamingHttpResponse(b"a" * (1 // n) for n in [1, 0]))
    assert serve(Application(crashing), connection) == {("staff", "5xx"): 1}
    assert caplog.records[0].exc_info[0] is ZeroDivisionError
    assert not still_open
