"""The links that staff type. Each leads to a page, an inbox or a phone, and never runs a script."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.translation import gettext as _

# Browsers read "//host" and "/\host" as another site.
_NOT_WEB = re.compile(r"/(?![/\\])\S*|mailto:[^\s@]+@\S+|tel:\+?[0-9().-]+")
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+([/?#]|$)")
_NETWORKS = {
    "bandcamp.com": "Bandcamp",
    "bsky.app": "Bluesky",
    "discord.com": "Discord",
    "discord.gg": "Discord",
    "facebook.com": "Facebook",
    "instagram.com": "Instagram",
    "kakao.com": "Kakao",
    "naver.com": "Naver",
    "pinterest.com": "Pinterest",
    "soundcloud.com": "SoundCloud",
    "spotify.com": "Spotify",
    "threads.com": "Threads",
    "threads.net": "Threads",
    "tiktok.com": "TikTok",
    "twitter.com": "X",
    "x.com": "X",
    "youtu.be": "YouTube",
    "youtube.com": "YouTube",
}


class Link(NamedTuple):
    label: str
    url: str


def completed(typed: str) -> str:
    """People leave out the scheme, as browsers let them."""
    return f"https://{typed}" if _BARE_HOST.match(typed) else typed


def is_link(address: str) -> bool:
    return bool(_NOT_WEB.fullmatch(address)) or _is_web_address(address)


def validate_link(address: str) -> None:
    if not is_link(address):
        raise ValidationError(
            _("Enter an address that starts with /, https://, mailto: or tel:, without spaces.")
        )


def validate_profiles(addresses: str) -> None:
    message = _("“%(address)s” is not a web address. Copy it from your profile's page.")
    if wrong := [each for each in addresses.split() if not _is_web_address(each)]:
        raise ValidationError([message % {"address": each} for each in wrong])


def profiles_in(addresses: str) -> list[Link]:
    return [Link(_network_of(each), each) for each in addresses.split() if _is_web_address(each)]


def _network_of(address: str) -> str:
    host = (urlsplit(address).hostname or "").removeprefix("www.")
    return _NETWORKS.get(".".join(host.split(".")[-2:]), host)


def _is_web_address(address: str) -> bool:
    try:
        URLValidator(schemes=["http", "https"])(address)
    except ValidationError:
        return False
    return True
