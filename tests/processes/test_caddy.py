"""Caddy as `up --domain` sets it up, before a server that repeats what it was sent."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import psutil
import pytest

from operations.runtime import caddy, embedded
from operations.runtime.announcing import Announcer
from operations.runtime.domains import Site, site_for
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, free_port, has_certificate, is_listening
from operations.runtime.programs import CannotStart, Program
from tests.processes.tls import NAME, browser_for, trusting
from tests.support.racing import wait_until
from tests.support.secret_links import SECRET, SECRET_LINKS

pytestmark = pytest.mark.slow


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        if "X-Drop" in self.headers:
            return
        if "X-Too-Slow" in self.headers:
            self.rfile.read(1)  # All that comes. Unread, it would turn the close into a reset.
            self.send_error(408)
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = {"headers": dict(self.headers), "bytes": len(body), "filler": "x" * 2000}
        answer = json.dumps(seen).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(answer) + ("X-Cut-Short" in self.headers))
        self.send_header("Location", f"/unsubscribe/{SECRET}/")
        self.send_header("Set-Cookie", f"sessionid={SECRET}")
        self.end_headers()
        self.wfile.write(answer)

    do_POST = do_GET

    def log_message(self, *args):
        pass


@contextmanager
def echoing(port):
    with ThreadingHTTPServer((LOOPBACK, port), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield
        finally:
            server.shutdown()


@dataclass
class Proxy:
    site: Site
    folder: DataFolder
    web_port: int
    pid: int

    def log(self, name):
        return (self.folder.path / name).read_text()

    def has_certificate(self):
        return has_certificate(self.site.name, self.site.https_port)


@contextmanager
def running_caddy(path, site, **env):
    folder, web_port = DataFolder(path), free_port()
    server = caddy.server(site, folder, web_port)
    env = {"PATH": os.environ["PATH"], "HOME": str(path / "home"), **env}
    process = embedded.launch(server, folder, lambda: is_listening(site.https_port), env)
    try:
        yield Proxy(site, folder, web_port, process.pid)
    finally:
        server.stop(process)


def local_site(name=NAME, **options):
    return site_for(name, http_port=free_port(), https_port=free_port(), **options)


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with running_caddy(tmp_path_factory.mktemp("caddy"), local_site()) as proxy:
        wait_until(proxy.has_certificate, seconds=60)
        yield proxy


@pytest.fixture
def browser(proxy):
    with browser_for(proxy.site.url, trusting(proxy.folder.path)) as browser:
        yield browser


@pytest.fixture
def web(proxy):
    with echoing(proxy.web_port):
        yield


def test_a_local_name_opens_two_ports_on_loopback_and_writes_only_to_the_data_folder(proxy):
    sockets = [s for s in psutil.Process(proxy.pid).net_connections() if not s.raddr]
    assert {s.laddr.port for s in sockets} == {proxy.site.http_port, proxy.site.https_port}
    assert {s.laddr.ip for s in sockets} <= {LOOPBACK, "::1"}
    assert not (proxy.folder.path / "home").exists()


def test_the_system_does_not_trust_the_internal_authority(proxy):
    with (
        browser_for(proxy.site.url, ssl.create_default_context()) as stranger,
        pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"),
    ):
        stranger.get("/")


def test_http_leads_to_the_shops_own_address_whatever_host_is_named(proxy, browser):
    plain = f"http://{NAME}:{proxy.site.http_port}/cart/?a=%20b"
    answer = browser.get(plain, headers={"Host": "other.localhost"})
    assert (answer.status_code, answer.headers["Location"]) == (
        308,
        f"{proxy.site.url}/cart/?a=%20b",
    )


@pytest.mark.parametrize(
    ("sent", "passed_on"),
    [([], LOOPBACK), (["192.0.2.1", "192.0.2.2"], f"192.0.2.1, 192.0.2.2, {LOOPBACK}")],
)
def test_the_peer_is_appended_to_the_forwarded_addresses(web, browser, sent, passed_on):
    seen = browser.get("/", headers=[("X-Forwarded-For", each) for each in sent]).json()
    assert seen["headers"]["X-Forwarded-For"] == passed_on


def test_a_visitor_cannot_choose_the_host_or_the_scheme(proxy, web, browser):
    forged = {"Host": f"{NAME}:1", "X-Forwarded-Host": "other", "X-Forwarded-Proto": "http"}
    seen = browser.get("/", headers=forged).json()["headers"]
    host = f"{NAME}:{proxy.site.https_port}"
    assert [seen[name] for name in forged] == [host, host, "https"]
    assert browser.get("/", headers={"Host": "localhost"}).status_code == 421


def test_answers_are_compressed(web, browser):
    assert browser.get("/").headers["Content-Encoding"] == "gzip"


def answer_to_unfinished_post(proxy, path, *headers):
    with (
        socket.create_connection((LOOPBACK, proxy.site.https_port), timeout=20) as plain,
        trusting(proxy.folder.path).wrap_socket(plain, server_hostname=NAME) as client,
    ):
        lines = [f"POST {path} HTTP/1.1", f"Host: {NAME}", *headers, "", "{"]
        client.sendall("\r\n".join(lines).encode())
        with client.makefile("rb") as answer:
            return answer.read()[:12]  # Only once Caddy has closed the connection.


@pytest.mark.parametrize(
    ("path", "limit"), [("/api/", caddy.MAX_BODY_BYTES), ("/admin/x/", caddy.MAX_ADMIN_BODY_BYTES)]
)
def test_a_body_past_the_limit_is_refused_before_it_is_sent(proxy, path, limit):
    assert answer_to_unfinished_post(proxy, path, f"Content-Length: {limit + 1}") == b"HTTP/1.1 413"


def test_a_visitor_whose_body_the_shop_has_given_up_on_is_told_and_cut_off(proxy, web):
    assert (
        answer_to_unfinished_post(proxy, "/", "Content-Length: 100", "X-Too-Slow: 1")
        == b"HTTP/1.1 408"
    )


def test_the_admin_takes_a_larger_body(web, browser):
    size = caddy.MAX_BODY_BYTES + 1
    assert browser.post("/admin/x/", content=bytes(size)).json()["bytes"] == size


def test_a_post_waits_for_a_web_server_that_is_restarting(proxy, browser):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(browser.post, "/api/v1/orders/", content=b"order")
        with pytest.raises(TimeoutError):
            waiting.result(timeout=1)
        with echoing(proxy.web_port):
            assert waiting.result().json()["bytes"] == 5


def test_no_log_has_a_secret(proxy, web, browser):
    names = ["Authorization", "Cookie", "Referer", "X-Session-Token"]
    headers = dict.fromkeys(names, SECRET)
    links = [*SECRET_LINKS, f"/%75nsubscribe/{SECRET}/"]
    for link in links:
        browser.get(link, headers=headers).raise_for_status()
        assert browser.get(f"http://{NAME}:{proxy.site.http_port}{link}").status_code == 308
        assert browser.post(link, headers={**headers, "X-Drop": "1"}).status_code == 502
        with suppress(httpx.TransportError):
            browser.get(link, headers={**headers, "X-Cut-Short": "1"})
    wait_until(lambda: proxy.log("access.log").count('"status":502') >= len(links))
    assert '"path":"/unsubscribe/…"' in proxy.log("access.log")
    assert '"path":"/orders/1/"' in proxy.log("access.log")
    assert proxy.log("caddy.log").count('"status":502') >= len(links)
    assert SECRET not in proxy.log("access.log") + proxy.log("caddy.log")


def test_a_configuration_that_caddy_refuses_stops_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(caddy, "_issuer", lambda site: {"module": "unknown"})
    with pytest.raises(CannotStart, match=r"Caddy refuses .*tls.issuance.unknown"):
        caddy.server(local_site(), DataFolder(tmp_path), free_port())


def test_an_unreachable_authority_is_one_line_and_no_other_is_tried(tmp_path, capsys):
    with socket.socket() as closed:  # Bound and not listening, so the port stays ours.
        closed.bind((LOOPBACK, 0))
        directory = f"https://{LOOPBACK}:{closed.getsockname()[1]}/dir"
        with running_caddy(tmp_path, local_site(acme_directory=directory)) as proxy:
            wait_until(lambda: "will retry" in proxy.log("caddy.log"), seconds=60)
            announcer = Announcer(proxy.folder, proxy.web_port, proxy.site)
            announcer.hear_caddy(proxy.log("caddy.log").encode())
            [line] = capsys.readouterr().out.splitlines()
            assert line.startswith(f"No new certificate for {NAME} from {directory}")
            assert "connection refused" in line
            with echoing(proxy.web_port):
                announcer.look()
            assert "There is no certificate yet" in capsys.readouterr().out
            assert not proxy.has_certificate()


@contextmanager
def pebble(path, site, port):
    """Yields the certificate of its own https, and where it publishes its root."""
    certificate, key, management = path / "pebble.crt", path / "pebble.key", free_port()
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble"
        f" -addext subjectAltName=IP:{LOOPBACK}"
    )
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True)
    config = {
        "listenAddress": f"{LOOPBACK}:{port}",
        "managementListenAddress": f"{LOOPBACK}:{management}",
        "certificate": str(certificate),
        "privateKey": str(key),
        "httpPort": site.http_port,
        "tlsPort": site.https_port,
    }
    (path / "pebble.json").write_text(json.dumps({"pebble": config}))
    env = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0", "GODEBUG": "netdns=go"}
    server = Program("pebble", ["pebble", "-config", str(path / "pebble.json")], env)
    with embedded.running(
        server, DataFolder(path), lambda _: is_listening(port) and is_listening(management)
    ):
        yield certificate, f"https://{LOOPBACK}:{management}/roots/0"


@pytest.mark.skipif(not shutil.which("pebble"), reason="Pebble is not installed.")
def test_a_certificate_comes_by_acme_and_outlasts_a_restart(tmp_path):
    port = free_port()
    # Pebble finds this name in /etc/hosts, so no lookup leaves the machine.
    site = local_site("localhost", acme_directory=f"https://{LOOPBACK}:{port}/dir")
    with (
        pebble(tmp_path, site, port) as (certificate, roots),
        running_caddy(tmp_path, site, SSL_CERT_FILE=str(certificate)) as proxy,
    ):
        wait_until(proxy.has_certificate, seconds=60)
        with browser_for(roots, ssl.create_default_context(cafile=certificate)) as client:
            root = client.get(roots).text
    with (
        running_caddy(tmp_path, site) as proxy,
        echoing(proxy.web_port),
        browser_for(site.url, ssl.create_default_context(cadata=root)) as browser,
    ):
        wait_until(proxy.has_certificate, seconds=60)
        assert browser.get("/").status_code == 200
