"""As much of a browser as a benchmark needs: cookies, redirects, and forms read from the page."""

import re
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks.connections import Connection, Response
from operations.runtime.network import LOOPBACK

_ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')
_FORM = re.compile(r"<form\b([^>]*)>(.*?)</form>", re.DOTALL)
_BUTTON = re.compile(r"<button\b([^>]*)>(.*?)</button>", re.DOTALL)
_SELECT = re.compile(r"<select\b([^>]*)>(.*?)</select>", re.DOTALL)
_SIZE_ON_OFFER = re.compile(r'name="variant" value="(\d+)"(?![^>]*disabled)')
# Set by a page's script, to say that it can put the personal parts into a shared copy.
COMPLETES_PAGES = {"completes_pages": "1"}


def loopback_address(number: int) -> str:
    """One of many, so that each client meets the rate limits as it would on the internet."""
    return str(ip_address("127.1.0.1") + number)


class NoSuchButton(LookupError):
    pass


@dataclass(frozen=True)
class Page:
    path: str
    response: Response

    @cached_property
    def text(self) -> str:
        return self.response.body.decode()

    @cached_property
    def sizes(self) -> list[str]:
        """The variants that can be chosen."""
        return _SIZE_ON_OFFER.findall(self.text)

    @property
    def is_shared(self) -> bool:
        return " data-shared" in self.text

    @property
    def is_queue(self) -> bool:
        return " data-queue" in self.text

    @property
    def says_paid(self) -> bool:
        return self.path.startswith("/orders/") and ">Paid<" in self.text

    def attribute(self, name: str) -> str:
        """Its first value in the page, or nothing."""
        found = re.search(rf' {name}="([^"]*)"', self.text)
        return unescape(found[1]) if found else ""

    def joining(self) -> tuple[str, dict[str, str]]:
        """The submission of Join, with the field that the page's script adds."""
        action, form = self.submission("Join")
        return action, form | {"scripts": "1"}

    def offers(self, label: str) -> bool:
        try:
            return bool(self.submission(label))
        except NoSuchButton:
            return False

    def submission(self, label: str) -> tuple[str, dict[str, str]]:
        """Where the button whose text begins so would send its form, and with what values."""
        for form, inside in _FORM.findall(self.text):
            for tag, text in _BUTTON.findall(inside):
                button = _attributes(tag)
                is_usable = not button.keys() & {"disabled", "hidden"}
                if is_usable and text.strip().lower().startswith(label.lower()):
                    action = button.get("formaction") or _attributes(form).get("action")
                    pressed = {button["name"]: button.get("value", "")} if "name" in button else {}
                    return (action or self.path).partition("#")[0], _values(inside) | pressed
        raise NoSuchButton(f"{self.path} answered {self.response.status} with no {label!r}.")


class Browser:
    def __init__(self, connection: Connection, cookies: dict[str, str] | None = None) -> None:
        self.connection, self.cookies = connection, dict(cookies or {})
        self._origin, self._path = f"http://{LOOPBACK}:{connection.port}", "/"

    async def open(self, path: str, form: dict[str, str] | None = None) -> Page:
        response = await self.fetch(path, form)
        while 300 <= response.status < 400:
            target = urlsplit(response.headers("Location")[0])
            path = f"{target.path}?{target.query}".removesuffix("?")
            response = await self.fetch(path)
        self._path = path
        if b" data-has-session" in response.body:
            self.cookies |= COMPLETES_PAGES
        return Page(path, response)

    def personal_call(self, page: Page) -> str:
        """Where the page's script asks for what is this person's own, if it does."""
        if page.is_shared and COMPLETES_PAGES.keys() <= self.cookies.keys():
            return page.attribute("data-own-sale") or page.attribute("data-own-parts")
        return ""

    def poll_url(self, queue: Page) -> str:
        """A shared copy leaves a gap for the ticket, which is in a cookie."""
        ticket = self.cookies.get("queue_ticket", "").strip('"')
        return queue.attribute("data-poll").replace("/TICKET/", f"/{ticket}/")

    async def complete(self, page: Page) -> dict[str, Any]:
        path = self.personal_call(page)
        return (await self.fetch(path)).json if path else {}

    async def fetch(
        self, path: str, form: dict[str, str] | None = None, headers: dict[str, str] | None = None
    ) -> Response:
        headers = {
            "Accept-Language": "en-US,en;q=0.9",
            "Referer": self._origin + self._path,
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
            **(headers or {}),
        }
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers |= {"Origin": self._origin, "Sec-Fetch-Site": "same-origin"}
        method, body = ("GET", b"") if form is None else ("POST", urlencode(form).encode())
        response = await self.connection.send(method, path, headers, body)
        for cookie in response.headers("Set-Cookie"):
            name, _, value = cookie.strip().partition(";")[0].partition("=")
            self.cookies[name] = value
            if "Max-Age=0" in cookie:
                del self.cookies[name]
        return response


def _attributes(tag: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(tag)}


def _values(form: str) -> dict[str, str]:
    values = {}
    for field in map(_attributes, re.findall(r"<input\b([^>]*)>", form)):
        is_unchecked = field.get("type") in {"radio", "checkbox"} and "checked" not in field
        if "name" in field and "disabled" not in field and not is_unchecked:
            values[field["name"]] = field.get("value", "")
    for select, inside in _SELECT.findall(form):
        options = re.findall(r"<option\b([^>]*)>", inside)
        chosen = next((option for option in options if " selected" in option), options[0])
        values[_attributes(select)["name"]] = _attributes(chosen).get("value", "")
    return values
