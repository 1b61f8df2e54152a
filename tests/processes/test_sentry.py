"""Real processes report to a stand-in for Sentry."""

import gzip
import json
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from operations.runtime import programs
from operations.runtime.network import LOOPBACK
from shop import __version__
from tests.processes.support import environment, get, manage, refusal
from tests.support.racing import wait_until

PRIVATE = "Mina-Park-12-Mill-Lane"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.is_answering.wait()
        text = gzip.decompress(body).decode() if body else ""
        self.server.received.append((self.headers, text))
        with suppress(OSError):
            self.send_response(200)
            self.end_headers()

    def log_message(self, *args):
        pass


class Sentry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((LOOPBACK, 0), Receiver)
        self.received, self.is_answering = [], threading.Event()
        self.is_answering.set()
        self.settings = {
            "SENTRY_DSN": f"http://key@{LOOPBACK}:{self.server_port}/1",
            "DJANGO_SETTINGS_MODULE": "tests.processes.faulty_app.settings",
            "no_proxy": LOOPBACK,
        }

    def events(self, count):
        def found():
            items = [json.loads(line) for _, text in self.received for line in text.splitlines()]
            return [item for item in items if "platform" in item]

        wait_until(lambda: len(found()) >= count, seconds=60)
        assert PRIVATE not in str([(headers.items(), text) for headers, text in self.received])
        assert {event["release"] for event in found()} == {f"rushcart@{__version__}"}
        return found()


@pytest.fixture(scope="module")
def stand_in():
    with Sentry() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.is_answering.set()
        server.shutdown()


@pytest.fixture
def sentry(stand_in):
    stand_in.received.clear()
    return stand_in


@pytest.fixture(scope="module")
def port(shop, stand_in):
    yield shop.start_web("reporting", workers=1, **stand_in.settings)
    shop.stop("reporting")


def raised(event):
    return [each["type"] for each in event["exception"]["values"]]


def test_a_crash_is_reported_without_anything_of_the_request_or_the_row(sentry, port):
    answer = httpx.post(
        f"http://{LOOPBACK}:{port}/faulty/duplicate/{PRIVATE}/?key={PRIVATE}",
        data={"name": PRIVATE},
        headers=dict.fromkeys(["Cookie", "Referer", "User-Agent", "X-Forwarded-For"], PRIVATE),
        trust_env=False,
        timeout=60,
    )
    [event] = sentry.events(1)
    assert raised(event) == ["UniqueViolation", "IntegrityError"]
    assert event["transaction"] == "/faulty/duplicate/<token>/"
    assert event["tags"] == {
        "request_id": answer.headers["X-Request-ID"],
        "constraint": "twice_pkey",
    }
    assert event["exception"]["values"][-1]["stacktrace"]["frames"]


def test_a_logged_error_is_reported_without_its_values_and_a_refusal_not_at_all(sentry, port):
    statuses = [get(port, f"/faulty/{each}/").status_code for each in ["busy", "crowded", "none"]]
    assert statuses == [409, 503, 404]
    elsewhere = httpx.get(f"http://{LOOPBACK}:{port}/", headers={"Host": "a b"}, trust_env=False)
    assert elsewhere.status_code == 400
    get(port, f"/faulty/complain/?name={PRIVATE}")
    messages = [event["message"] for event in sentry.events(2)]
    assert messages == ["Could not greet %s.", "(The text is in the shop's log.)"]


def test_a_crash_outside_django_is_reported(sentry, port):
    url = f"http://{LOOPBACK}:{port}/faulty/stream/?name={PRIVATE}"
    with httpx.stream("GET", url, trust_env=False, timeout=60):
        [event] = sentry.events(1)
    assert (event["logger"], raised(event)) == ("server.application", ["ValueError"])
    assert event["tags"]["request_id"]


def test_outgoing_calls_carry_no_tracing_headers(sentry, port):
    get(port, f"/faulty/call-out/?url=http://{LOOPBACK}:{sentry.server_port}/").raise_for_status()
    assert len(sentry.received) == 2
    sent = {name.lower() for headers, _ in sentry.received for name in headers}
    assert not sent & {"sentry-trace", "baggage", "traceparent"}


def test_a_sentry_that_hangs_holds_up_no_request_and_a_flood_is_cut_short(sentry, port):
    sentry.is_answering.clear()
    try:
        assert {get(port, "/faulty/broken/").status_code for _ in range(25)} == {500}
        get(port, f"/faulty/complain/?name={PRIVATE}")
    finally:
        sentry.is_answering.set()
    wait_until(lambda: "exception" not in sentry.events(12)[-2])
    *crashes, _, _ = sentry.events(12)
    assert 10 <= len(crashes) <= 20  # A minute may have ended meanwhile.
    assert crashes[0]["exception"]["values"][0]["value"] == "This view is broken."


def test_a_commands_crash_is_reported(sentry, tmp_path):
    finished = manage(
        tmp_path, "shell", "-v0", "-c", "int(input())", typed=PRIVATE, **sentry.settings
    )
    assert PRIVATE in finished.stderr
    assert [raised(event) for event in sentry.events(1)] == [["ValueError"]]


def test_a_tasks_crash_is_reported(sentry, shop):
    shop.start("reporting-worker", programs.worker(), **sentry.settings)
    try:
        send = f"from shop.celery import app; app.send_task('count', ['{PRIVATE}'])"
        shop.manage("shell", "-v0", "-c", send)
        assert [raised(event) for event in sentry.events(1)] == [["ValueError"]]
    finally:
        shop.stop("reporting-worker")


def run_python(code, folder, **settings):
    env = environment(folder, DJANGO_SETTINGS_MODULE="shop.settings", SECRET_KEY="x", **settings)
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)


def test_the_library_is_needed_only_with_the_setting(sentry, tmp_path):
    code = "import sys; sys.modules['sentry_sdk'] = None; from shop.cli import main; main()"
    assert run_python(code, tmp_path).returncode == 0
    dsn = sentry.settings["SENTRY_DSN"]
    assert "`sentry` extra" in refusal(run_python(code, tmp_path, SENTRY_DSN=dsn))


def test_a_malformed_dsn_is_refused_without_being_repeated(tmp_path):
    line = refusal(manage(tmp_path, "check", SENTRY_DSN=PRIVATE))
    assert "SENTRY_DSN must look like" in line
    assert PRIVATE not in line
