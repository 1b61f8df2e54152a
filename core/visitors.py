"""The network address of the person behind a request, past the shop's proxies and any CDN."""

from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.crypto import constant_time_compare


def visitor_address(meta: Mapping[str, Any]) -> str:
    """For a request with these WSGI variables.

    Each proxy adds whoever called it to `X-Forwarded-For`, and the visitor can have written
    anything before that. So only the shop's own proxies are believed, and a CDN that proves itself.
    """
    address: str = meta.get("REMOTE_ADDR", "")
    trusted = settings.SHOP_PROXY_COUNT + has_cdn_secret(meta)
    if trusted and (forwarded := meta.get("HTTP_X_FORWARDED_FOR")):
        address = _without_port(forwarded.split(",")[-trusted:][0].strip())
    # Cloudflare's customers can rewrite `X-Forwarded-For` from its addresses, but not this.
    if (named := meta.get("HTTP_CF_CONNECTING_IP")) and _is_cloudflare(address):
        with suppress(ValueError):
            return str(ip_address(named))
    return address


def has_cdn_secret(meta: Mapping[str, Any]) -> bool:
    secret = settings.SHOP_CDN_SECRET
    return bool(secret) and constant_time_compare(meta.get("HTTP_X_CDN_SECRET", ""), secret)


def _is_cloudflare(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in settings.SHOP_CLOUDFLARE_RANGES)


def _without_port(address: str) -> str:
    """Some proxies add the client's port, which is different for each connection."""
    if address.startswith("[") or address.count(":") == 1:
        with suppress(ValueError):
            return urlsplit(f"//{address}").hostname or address
    return address
