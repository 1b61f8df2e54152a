"""Who may be given a page that is kept for everyone, and when a request may go round Django."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.urls import Resolver404, resolve

from core.own_apps import own_urlconfs

# Set while a visitor has a turn from a waiting room. Their pages are their own, and not shed.
TURN_COOKIE = "has_turn"
# The storefront's script sets it to 1 for someone with a session, which shows that their browser
# can complete a shared copy. A redirect sets it to 0, so that the next page is their own.
COMPLETES_COOKIE = "completes_pages"
# On a shared answer that nothing would have worded otherwise for someone with a session.
FOR_EVERYBODY_HEADER = "X-For-Everybody"

# docs/nginx.conf names the same pages.
_CROWD_PAGE = re.compile(r"/\?|/(products|drops|collections|pages)/|/queue/[\w/]+\?shared")
_SHIPPED_URLCONF = "shop.urls"
# One of each kind of address that the server answers in batches.
_BATCHED_PATHS = (
    "/api/v1/orders/",
    "/live/own/shop/",
    "/queue/position/ticket/",
    "/queue/1/",
    "/queue/1/join/",
    "/queue/drops/1/",
    "/queue/drops/1/join/",
)


def is_anonymous(meta: Mapping[str, Any]) -> bool:
    """Whether a request with these WSGI variables carries nothing that could change a page."""
    cookies = meta.get("HTTP_COOKIE", "")
    personal = [settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name]
    if may_know_other_languages(meta):
        personal.append(settings.LANGUAGE_COOKIE_NAME)
    return "HTTP_AUTHORIZATION" not in meta and not any(name in cookies for name in personal)


def completes_shared_copy(meta: Mapping[str, Any]) -> bool:
    """Whether a crowd's page may be answered with the copy for nobody, despite a session."""
    cookies = meta.get("HTTP_COOKIE", "")
    return (
        f"{COMPLETES_COOKIE}=1" in cookies
        and TURN_COOKIE not in cookies
        and CookieStorage.cookie_name not in cookies
        and bool(_CROWD_PAGE.match(f"{meta['PATH_INFO']}?{meta.get('QUERY_STRING', '')}"))
        and shared_seconds() > 0
        and not has_own_code()
    )


def shared_seconds() -> int:
    """How long a shared page may be kept.

    A shop's own middleware could put anything into a page, so such a shop must ask for sharing.
    """
    if settings.SHOP_PAGE_CACHE_SECONDS is not None:
        return int(settings.SHOP_PAGE_CACHE_SECONDS)
    return 0 if has_own_middleware() else 1


def public_seconds(cache_control: str) -> int:
    """How long a `Cache-Control` header, in lower case, lets a shared cache keep its answer."""
    directives = dict(re.findall(r"([\w-]+)(?:=(\d+))?", cache_control))
    if "public" not in directives or directives.keys() & {"private", "no-store", "no-cache"}:
        return 0
    return int(directives.get("s-maxage") or directives.get("max-age") or 0)


def may_know_other_languages(meta: Mapping[str, Any]) -> bool:
    """A shop's own middleware or views may, and their copies must then be kept apart."""
    return _is_own_path(meta.get("PATH_INFO", "/"))


@lru_cache(maxsize=512)
def _is_own_path(path: str) -> bool:
    has_own_urls = settings.ROOT_URLCONF != _SHIPPED_URLCONF
    is_of_own_app = any(_view_at(path, urlconf) for urlconf in own_urlconfs())
    return has_own_code() or is_of_own_app or (has_own_urls and not _is_shipped_view(path))


@cache
def has_own_code() -> bool:
    """A shop's own middleware or views, which a fast path would go round."""
    return has_own_middleware() or bool(rerouted_paths())


def has_own_middleware() -> bool:
    return bool(unskippable_middleware())


@cache
def unskippable_middleware() -> list[str]:
    """The shop's own that it has not vouched for. Any of them could be guarding the site."""
    known = {*settings.SHIPPED_MIDDLEWARE, *settings.SHOP_SKIPPABLE_MIDDLEWARE}
    return [name for name in settings.MIDDLEWARE if name not in known]


@cache
def rerouted_paths() -> list[str]:
    """The batched addresses that the shop's own URLconf has taken over, wrapped or moved."""
    if settings.ROOT_URLCONF == _SHIPPED_URLCONF:
        return []
    return [path for path in _BATCHED_PATHS if not _is_shipped_view(path)]


def _is_shipped_view(path: str) -> bool:
    return _view_at(path, settings.ROOT_URLCONF) is _view_at(path, _SHIPPED_URLCONF)


def _view_at(path: str, urlconf: str) -> object:
    try:
        return resolve(path, urlconf).func
    except Resolver404:
        return None


@receiver(setting_changed)
def _forget_own_code(**kwargs: Any) -> None:
    for answer in (unskippable_middleware, rerouted_paths, has_own_code, _is_own_path):
        answer.cache_clear()
