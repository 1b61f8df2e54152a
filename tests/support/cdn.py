"""A CDN on loopback, which behaves as Cloudflare's and CloudFront's documentation describes."""

import re
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from django.http import parse_cookie

from operations.runtime.network import LOOPBACK

NODE = "127.0.0.2"  # The origin sees this address.
SECRET = "a-secret-for-the-stand-in"
_HOP_BY_HOP = {"connection", "content-length", "content-encoding", "transfer-encoding", "host"}


@dataclass(frozen=True)
class Rules:
    brand: str
    only_extensions: tuple[str, ...] = ()
    obeys_vary: bool = False
    key_headers: tuple[str, ...] = ()
    key_cookies: tuple[str, ...] = ()
    minimum_ttl: int = 0
    default_ttl: int = 0
    browser_ttl: int = 0
    secret: str = ""
    # Shows what happens to a shop that does not notice the CDN.
    is_hidden: bool = False


CACHE_EVERYTHING = Rules("cloudflare", key_headers=("origin",), default_ttl=7200, browser_ttl=14400)
CLOUDFLARE_DEFAULTS = replace(CACHE_EVERYTHING, only_extensions=(".css", ".csv", ".pdf", ".zip"))
CLOUDFLARE_RECIPE = Rules("cloudflare", key_headers=("origin",), obeys_vary=True)
MINIMUM_TTL = Rules("cloudfront", minimum_ttl=60, default_ttl=86400)
CLOUDFRONT_RECIPE = Rules(
    "cloudfront",
    key_headers=("host", "accept-language", "origin", "authorization"),
    key_cookies=("sessionid", "messages", "django_language", "has_turn", "completes_pages"),
    secret=SECRET,
)


class _Node(BaseHTTPRequestHandler):
    def do_GET(self):
        rules, cookies = self.server.rules, parse_cookie(self.headers.get("Cookie", ""))
        named = *map(self.headers.get, rules.key_headers), *map(cookies.get, rules.key_cookies)
        copies = self.server.copies.setdefault((self.path, named), [])
        for until, varying, answer in copies:
            if time.monotonic() < until and varying == self._varying(answer):
                return self._reply(answer, "HIT")
        answer = self._ask_origin()
        if seconds := self._seconds(answer):
            if _directives(answer).get("max-age", 0) < rules.browser_ttl:
                answer.headers["Cache-Control"] = f"public, max-age={rules.browser_ttl}"
            # Ten times as long, so that a slow machine still finds a one-second copy.
            copies.append((time.monotonic() + 10 * seconds, self._varying(answer), answer))
        return self._reply(answer, "MISS")

    def do_POST(self):
        self._reply(self._ask_origin(), "MISS")

    def _varying(self, answer):
        names = answer.headers.get_list("Vary", split_commas=True)
        return [self.headers.get(name) for name in names if self.server.rules.obeys_vary]

    def _seconds(self, answer):
        rules, given = self.server.rules, _directives(answer)
        if not self.path.partition("?")[0].endswith(rules.only_extensions or ""):
            return 0
        if given.keys() & {"private", "no-store", "no-cache"}:
            return rules.minimum_ttl if answer.status_code < 400 else 0
        return max(
            rules.minimum_ttl, given.get("s-maxage", given.get("max-age", rules.default_ttl))
        )

    def _ask_origin(self):
        rules, visitor = self.server.rules, self.client_address[0]
        headers = httpx.Headers(_end_to_end(self.headers.items()))
        headers["X-Forwarded-For"] = ", ".join([*headers.get_list("X-Forwarded-For"), visitor])
        if rules.secret:
            headers["X-CDN-Secret"] = rules.secret
        if not rules.is_hidden:
            marks = {
                "cloudflare": {
                    "CF-Ray": "1",
                    "CDN-Loop": "cloudflare",
                    "CF-Connecting-IP": visitor,
                },
                "cloudfront": {"X-Amz-Cf-Id": "1", "Via": "2.0 a.cloudfront.net (CloudFront)"},
            }
            headers.update(marks[rules.brand])
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.origin.cookies.clear()
        return self.server.origin.request(self.command, self.path, headers=headers, content=body)

    def _reply(self, answer, status):
        self.send_response_only(answer.status_code)
        for header in [*_end_to_end(answer.headers.multi_items()), ("X-Edge", status)]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(answer.content)


def _end_to_end(headers):
    return [(name, value) for name, value in headers if name.lower() not in _HOP_BY_HOP]


def _directives(answer):
    found = re.findall(r"([\w-]+)(?:=(\d+))?", answer.headers.get("Cache-Control", ""))
    return {name: int(value or 0) for name, value in found}


def client_at(address, url, trust=True):
    transport = httpx.HTTPTransport(verify=trust, local_address=address)
    return httpx.Client(base_url=url, transport=transport, trust_env=False, timeout=60)


@contextmanager
def stand_in_cdn(rules, origin_url, trust=True):
    """Yields a visitor's client."""
    with (
        ThreadingHTTPServer((LOOPBACK, 0), _Node) as server,
        client_at(NODE, origin_url, trust) as server.origin,
        client_at("127.0.0.3", f"http://{LOOPBACK}:{server.server_port}") as visitor,
    ):
        server.rules, server.copies = rules, {}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield visitor
        finally:
            server.shutdown()
