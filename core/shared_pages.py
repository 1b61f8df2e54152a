"""Who may be given a page that is kept for everyone."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.signals import setting_changed
from django.dispatch import receiver

# Set while a visitor has a turn from a waiting room. It only keeps their pages from being shed.
TURN_COOKIE = "has_turn"


def is_anonymous(meta: Mapping[str, Any]) -> bool:
    """Whether a request with these WSGI variables carries nothing that could change a page."""
    cookies = meta.get("HTTP_COOKIE", "")
    personal = [settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name]
    if has_own_code():
        personal.append(settings.LANGUAGE_COOKIE_NAME)
    return "HTTP_AUTHORIZATION" not in meta and not any(name in cookies for name in personal)


def shared_seconds() -> int:
    """How long a shared page may be kept.

    A shop's own middleware could put anything into a page, so such a shop must ask for sharing.
    """
    if settings.SHOP_PAGE_CACHE_SECONDS is not None:
        return int(settings.SHOP_PAGE_CACHE_SECONDS)
    return 0 if has_own_middleware() else 1


def has_own_code() -> bool:
    """A shop's own middleware or views, which may also know more languages than the shop does."""
    return has_own_middleware() or settings.ROOT_URLCONF != "shop.urls"


@cache
def has_own_middleware() -> bool:
    """Cached, because every fragment of a page asks."""
    return not set(settings.MIDDLEWARE).issubset(settings.SHIPPED_MIDDLEWARE)


@receiver(setting_changed)
def _forget_middleware(**kwargs: Any) -> None:
    has_own_middleware.cache_clear()
