"""Keeps the shop right behind a CDN that has not been set up as docs/cdn.md says.

A visitor can forge every header that is read here, so none may change what others are given. The
shop's server therefore keeps its copies as Django made them, and rewords them on the way out.
"""

import re
from collections.abc import Mapping, MutableMapping
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.errors import ShopError
from core.shared_pages import public_seconds
from core.uploads.pictures import PATH as UPLOADS_PATH

Headers = list[tuple[str, str]]

CHECK_PATH = "/cdn-check/"
# In the WSGI variables when the server, and not the middleware, calls this module.
GUARDED_BY_SERVER = "rushcart.guards_cdn"

_CACHED_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
_NEVER_REFUSED = frozenset({"/healthz", CHECK_PATH})
_OWN_PROXY = re.compile(r"\s*[\d.]+ Caddy\s*")  # `up --domain` runs it, and it keeps nothing.


class CloudFrontNotSetUp(ShopError):
    status, code = 503, "unavailable"
    default_detail = _(
        "This shop is not yet set up for CloudFront, which could show one buyer's page to another. "
        "Its operator must follow docs/cdn.md and set SHOP_CDN=cloudfront."
    )


def cdn_of(meta: Mapping[str, Any]) -> str:
    """The value of `SHOP_CDN` that this request calls for. docs/nginx.conf tells the same apart."""
    if meta.get("HTTP_X_AMZ_CF_ID"):
        return "cloudfront"
    if meta.get("HTTP_CF_RAY"):
        return "cloudflare"
    via = meta.get("HTTP_VIA")
    return "other" if meta.get("HTTP_CDN_LOOP") or (via and not _OWN_PROXY.fullmatch(via)) else ""


def guard_request(meta: MutableMapping[str, Any]) -> None:
    """Refuse what CloudFront might keep.

    With a minimum TTL it keeps an answer whatever its headers say, and nothing in a request shows
    whether it has one.
    """
    if cdn_of(meta) != "cloudfront" or settings.SHOP_CDN == "cloudfront":
        return
    if _is_file(meta):
        meta.pop("HTTP_COOKIE", None)  # The page for a missing file would name the customer.
    elif meta["REQUEST_METHOD"] in _CACHED_METHODS and meta["PATH_INFO"] not in _NEVER_REFUSED:
        raise CloudFrontNotSetUp


def guarded_headers(meta: Mapping[str, Any], headers: Headers) -> Headers:
    """These headers, or new ones that keep an answer which varies out of a CDN that may mix it up.

    Cloudflare also lengthens the browser's time only for what it may keep itself.
    """
    if cdn_of(meta) in {"", settings.SHOP_CDN} or _is_file(meta):
        return headers
    values = {name.lower(): value.lower() for name, value in headers}
    control = values.get("cache-control", "")
    varies = values.get("vary", "") not in {"", "accept-encoding"}
    if not varies or "private" in control or "no-store" in control:
        return headers
    others = [header for header in headers if header[0].lower() != "cache-control"]
    guarded = [("Cache-Control", "private, no-cache"), *others]
    if meta.get("HTTP_X_PROXY_CACHE") == "nginx" and (seconds := public_seconds(control)):
        # docs/nginx.conf keeps the copies apart. Before 1.23, nginx obeys whichever comes first.
        guarded.insert(0, ("X-Accel-Expires", str(seconds)))
    return guarded


def _is_file(meta: Mapping[str, Any]) -> bool:
    return bool(meta["PATH_INFO"].startswith((settings.STATIC_URL, UPLOADS_PATH)))
