"""The name and the ports at which `up --domain` serves a shop."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from operations.runtime.programs import CannotStart

LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory"

_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_DOMAIN = re.compile(rf"localhost|({_LABEL}\.)+(?=[a-z]){_LABEL}")
_LONGEST_NAME = 253


@dataclass(frozen=True)
class Site:
    name: str
    url: str
    http_port: int
    https_port: int
    acme_directory: str  # Empty for Caddy's internal authority.

    @property
    def is_public(self) -> bool:
        return _is_public(self.name)


def site_for(
    name: str,
    *,
    http_port: int = 80,
    https_port: int = 443,
    acme_directory: str = "",
    shop_url: str = "",
) -> Site:
    """`shop_url` is the operator's own SHOP_URL, if there is one."""
    _check_name(name)
    url = f"https://{name}" if https_port == 443 else f"https://{name}:{https_port}"
    if shop_url.rstrip("/") == f"https://{name}":  # A router may forward 443 to another port.
        url = f"https://{name}"
    elif shop_url and shop_url.rstrip("/") != url:
        raise CannotStart(f"SHOP_URL is {shop_url}, but --domain serves {url}. Unset SHOP_URL.")
    if acme_directory and not re.fullmatch(r"https://[^\s/{}]+/[^\s{}]*", acme_directory):
        raise CannotStart(f"--acme-directory takes an address such as {LETS_ENCRYPT}.")
    authority = acme_directory or (LETS_ENCRYPT if _is_public(name) else "")
    return Site(name, url, http_port, https_port, authority)


def require_staying_public(served_url: str, site: Site | None) -> None:
    """At a local address, a real shop would still mail its buyers, with links that lead nowhere."""
    name = urlsplit(served_url).hostname
    if name and _is_public(name) and not (site and site.is_public):
        raise CannotStart(
            f"This is the shop at {served_url}. Start it with --domain {name}, "
            "or set SHOP_URL to move it. To practise, use another SHOP_DATA_DIR."
        )


def _is_public(name: str) -> bool:
    return not f".{name}".endswith(".localhost")


def _check_name(name: str) -> None:
    if _is_domain(name):
        return
    if not _is_domain(meant := _probably_meant(name)):
        raise CannotStart(f"--domain takes one name such as shop.example.com, not {name!r}.")
    if not name.isascii():
        rule = "a name in its ASCII form"
    elif name.lower() == meant:
        rule = "a name in small letters"
    else:
        rule = "only a name, without a scheme, port or path"
    raise CannotStart(f"--domain takes {rule}. Use --domain {meant}")


def _is_domain(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and bool(_DOMAIN.fullmatch(name))


def _probably_meant(text: str) -> str:
    import httpx  # Python's own codec follows an older standard, which turns ß into ss.

    with suppress(ValueError, httpx.InvalidURL):
        host = urlsplit(text.strip() if "//" in text else f"//{text.strip()}").hostname or ""
        return httpx.URL(scheme="https", host=host.rstrip(".")).raw_host.decode()
    return ""
