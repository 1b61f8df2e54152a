"""Asks the live shop as different visitors would, and looks for answers that were mixed up."""

import re
import secrets
from functools import partial
from typing import Any

import httpx
from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage

from core.cdn import CHECK_PATH
from core.languages import has_several_languages
from core.shared_pages import shared_seconds
from core.trace_ids import HEADER
from operations.cdn_check.views import SENT_HEADERS
from payments.trial.report import Failed, Report

_API = "/api/v1/products/"
_FORGED = "192.0.2.99"
_TRIES = 3  # A CDN has many caches, and a shared copy lasts only a second.
_FIX_KEY = "Let the cache key cover it, as docs/cdn.md says."


class Probes:
    def __init__(self, client: httpx.Client, report: Report) -> None:
        self._client, self._report = client, report
        self._arrived: dict[str, Any] = {}
        self._page = "/" if settings.SHOP_STOREFRONT else _API

    def run(self) -> None:
        step = self._report.step
        if not step("The shop answers", self._reach):
            return
        step("Requests arrive whole", self._whole, advice="Let the CDN pass everything on.")
        step(
            "Private answers are not kept",
            self._private,
            advice="Buyers can see each other's pages. Remove any minimum or overriding TTL.",
        )
        step("Visitors have their own addresses", self._address)
        step("Webhooks get through", self._webhook, advice="Allow POST, and challenge no webhook.")
        if not step("Pages are served", self._browser_time):
            return
        for title, (path, one, other) in self._pairs().items():
            step(title, partial(self._kept_apart, path, one, other), advice=_FIX_KEY)

    def _pairs(self) -> dict[str, tuple[str, dict[str, str], dict[str, str]]]:
        origins = [{"Origin": f"https://{name}.invalid"} for name in ("one", "other")]
        pairs = {
            "Each site gets its own CORS answer": (_API, origins[0], origins[1]),
            "A token gets its own answer": (_API, {}, {"Authorization": "Bearer none"}),
        }
        if settings.SHOP_STOREFRONT:
            for name in (settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name):
                pairs[f"The {name} cookie gets its own page"] = "/", {}, {"Cookie": f"{name}=none"}
        if has_several_languages():
            first, second = ({"Accept-Language": code} for code in settings.SHOP_LANGUAGES[:2])
            chosen = {"Cookie": f"{settings.LANGUAGE_COOKIE_NAME}={settings.SHOP_LANGUAGES[1]}"}
            pairs["Each browser gets its language"] = self._page, first, second
            pairs["A chosen language is obeyed"] = self._page, first, first | chosen
        return pairs

    def _reach(self) -> str:
        headers = {
            "Accept-Language": settings.LANGUAGE_CODE,
            "Authorization": "Bearer none",
            "Cookie": "other=1",
            "Origin": "https://one.invalid",
            "X-Forwarded-For": _FORGED,
        }
        answer = self._get(_unused(CHECK_PATH), headers)
        if answer.status_code != 200:
            raise Failed(
                f"{CHECK_PATH} answered {answer.status_code}.",
                "The CDN must pass Host on, and call the shop over HTTPS.",
            )
        self._arrived = answer.json()
        if not (cdn := self._arrived["cdn"]):
            return "no CDN is in front of it"
        if self._arrived["is_set_up"]:
            return f"through a CDN, with SHOP_CDN={cdn}"
        return f"through a CDN, which may keep no pages until you set SHOP_CDN={cdn}"

    def _whole(self) -> str:
        lost = [name for name in SENT_HEADERS if name not in self._arrived["headers"]]
        if lost := lost + ([] if self._arrived["has_query"] else ["the query"]):
            raise Failed(f"the shop did not get {', '.join(lost)}.")
        return "with their query, cookies and headers"

    def _private(self) -> str:
        address = _unused(CHECK_PATH)
        if len({self._get(address).headers[HEADER] for _ in range(2 * _TRIES)}) < 2 * _TRIES:
            raise Failed("an answer marked private, no-store was given twice.")
        return "each came from the shop"

    def _address(self) -> str:
        address = self._arrived["address"]
        if address == _FORGED:
            raise Failed(
                "the shop believed a forged address.",
                "Let SHOP_PROXY_COUNT count only your own proxies, and not the CDN.",
            )
        if self._arrived["cdn"] and not self._arrived["sees_past_cdn"]:
            raise Failed(
                f"the shop sees {address}, and nothing proves that the CDN named it.",
                "Check SHOP_PROXY_COUNT, or let the CDN send SHOP_CDN_SECRET as X-CDN-Secret.",
            )
        return f"yours is {address}"

    def _webhook(self) -> str:
        _require_shop(self._client.post("/webhooks/no_such_gateway/", json={}))
        return "from this machine, at least"

    def _browser_time(self) -> str:
        answer = self._get(_unused(self._page))
        if answer.status_code != 200:
            is_refused = self._arrived["cdn"] == "cloudfront" and not self._arrived["is_set_up"]
            advice = "Mend any fault above, then set SHOP_CDN=cloudfront." if is_refused else ""
            raise Failed(f"{self._page} answered {answer.status_code}.", advice)
        control = answer.headers.get("Cache-Control", "")
        found = re.search(r"max-age=(\d+)", control)
        if found and int(found[1]) > shared_seconds():
            raise Failed(
                f"browsers are told to keep one for {found[1]} seconds.",
                "Let the browser TTL respect the origin.",
            )
        return f"with {control}"

    def _kept_apart(self, path: str, one: dict[str, str], other: dict[str, str]) -> str:
        for _ in range(_TRIES):
            address = _unused(path)
            if self._get(address, one).headers[HEADER] == self._get(address, other).headers[HEADER]:
                raise Failed("one visitor was given the other's answer.")
        return "no answer was shared"

    def _get(self, address: str, headers: dict[str, str] | None = None) -> httpx.Response:
        self._client.cookies.clear()
        return _require_shop(self._client.get(address, headers=headers))


def _require_shop(answer: httpx.Response) -> httpx.Response:
    """The shop gives each answer a new id, so one that comes twice was kept on the way."""
    if HEADER not in answer.headers:
        raise Failed(f"something else than the shop answered {answer.status_code}.")
    return answer


def _unused(path: str) -> str:
    """An address that no cache has seen, and no buyer will ask for."""
    return f"{path}?cdn-check={secrets.token_hex(8)}"
