"""Where a buyer's link leads: to the page that `SHOP_FRONTEND_URLS` names, or else the shop's."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse


class _Kind(NamedTuple):
    placeholders: tuple[str, ...] = ()
    # The storefront's page, which takes the first placeholder.
    page: str = ""
    # The placeholder without which a front end could not finish the job.
    secret: str = ""


KINDS = {
    "home": _Kind(page="storefront:home"),
    "product": _Kind(("handle", "product"), "storefront:product"),
    "drop": _Kind(("slug", "drop"), "storefront:drop"),
    "raffle": _Kind(("raffle",), "storefront:raffle"),
    "early_access": _Kind(("product",)),
    "order": _Kind(("order",)),
    "offer": _Kind(("order",)),
    "payment_return": _Kind(("order",)),
    "withdraw": _Kind(page="storefront:withdraw"),
    "signup": _Kind(),
    "forgot_password": _Kind(),
    "reset_password": _Kind(("key",), secret="key"),
    "confirm_email": _Kind(("key",), secret="key"),
    "subscribe": _Kind(("key",), secret="key"),
    "unsubscribe": _Kind(("token",), secret="token"),
}

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_IDS = frozenset({"product", "drop", "raffle", "order"})
# No placeholder in the host, and nothing at which a mail program would end the link.
_TEMPLATE = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?([/?#][!#-;=?-~]*)?", re.ASCII)


def is_mapped(kind: str) -> bool:
    return kind in settings.SHOP_FRONTEND_URLS


def frontend_url(kind: str, **values: object) -> str:
    """Empty if the front end names no such page."""
    template: str = settings.SHOP_FRONTEND_URLS.get(kind, "")
    return _PLACEHOLDER.sub(lambda found: quote(str(values[found[1]]), safe=""), template)


def page_url(kind: str, **values: object) -> str:
    """The front end's page, or else the storefront's. Empty if there is neither."""
    if is_mapped(kind) or not settings.SHOP_STOREFRONT:
        return frontend_url(kind, **values)
    arguments = [values[name] for name in KINDS[kind].placeholders[:1]]
    return settings.SHOP_URL + reverse(KINDS[kind].page, args=arguments)


def values_in(address: str, kind: str) -> dict[str, str]:
    """By placeholder, if it leads to the front end's page of this kind. It may be only a path."""
    if not is_mapped(kind):
        return {}
    template, given = urlsplit(settings.SHOP_FRONTEND_URLS[kind]), urlsplit(address)
    if given.netloc not in {"", template.netloc}:
        return {}
    query = dict(parse_qsl(given.query))
    parts = [(unquote(template.path), unquote(given.path))]
    parts += [
        (text, query.get(name, "")) for name, text in parse_qsl(template.query) if "{" in text
    ]
    if "{" in template.fragment:
        parts.append((unquote(template.fragment), unquote(given.fragment)))
    values: dict[str, str] = {}
    for pattern, text in parts:
        if not (found := re.fullmatch(_expression_for(pattern), text)):
            return {}
        values |= zip(_PLACEHOLDER.findall(pattern), found.groups(), strict=True)
    return values


def _expression_for(pattern: str) -> str:
    """A last slash makes no difference, and nor does a query inside a fragment."""
    expression = ""
    for index, piece in enumerate(_PLACEHOLDER.split(pattern.rstrip("/"))):
        value = "([0-9]{1,18})" if piece in _IDS else r"([^/?&\0]+)"
        expression += value if index % 2 else re.escape(piece)
    return expression + "/?(?:[?&].*)?"


def own_hosts() -> set[str]:
    """The shop's and its front end's, each with any port."""
    return {
        urlsplit(each).netloc for each in [settings.SHOP_URL, *settings.SHOP_FRONTEND_URLS.values()]
    }


def check_frontend_urls() -> None:
    """At start-up, because a wrong link would otherwise first show in a buyer's mail."""
    for name, template in settings.SHOP_FRONTEND_URLS.items():
        if problem := _problem_with(name, template):
            raise ImproperlyConfigured(f"SHOP_FRONTEND_URLS: {problem}")


def _problem_with(name: str, template: str) -> str:
    if (kind := KINDS.get(name)) is None:
        return f"{name!r} is no kind of page. The kinds are {', '.join(KINDS)}."
    if not _TEMPLATE.fullmatch(template) or {"{", "}"} & set(_PLACEHOLDER.sub("", template)):
        return f"{name} must look like https://example.com/page, in ASCII, not {template!r}."
    used = set(_PLACEHOLDER.findall(template))
    if unknown := used - set(kind.placeholders):
        known = ", ".join(f"{{{each}}}" for each in kind.placeholders) or "none"
        return f"{name} has no placeholder {{{min(unknown)}}}. It has {known}."
    if kind.secret and kind.secret not in used:
        return f"{name} needs {{{kind.secret}}}."
    return ""
