"""A stored picture's name holds its size, so pages find its copies without a query or a read."""

import re
from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.core.files.storage import default_storage

PATH = "/uploads/"
# Stored pictures have copies of exactly these widths, so a new width needs a new form of name.
WIDTHS = (160, 320, 480, 640, 960, 1280)
CONTENT_TYPES = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp"}

_STEM = r"([0-9a-f]{32})-([1-9][0-9]{0,3})x([1-9][0-9]{0,4})"
_PICTURE = re.compile(rf"{_STEM}\.(jpg|png)")
# A picture, or one of its copies.
FILE_NAME = re.compile(rf"{_STEM}(\.jpg|\.png|-[0-9]{{1,4}}\.webp)")


@dataclass(frozen=True)
class Picture:
    """A JPEG, or a PNG if it has transparency, which every mail program and crawler can read.

    Its copies for browsers are WebP. The key comes from the content, so no file ever changes.
    """

    key: str
    width: int
    height: int
    extension: str

    @classmethod
    def at(cls, path: str) -> Self | None:
        """None for any other address, such as that of a picture on another site."""
        match = _PICTURE.fullmatch(path, len(PATH)) if path.startswith(PATH) else None
        return cls(match[1], int(match[2]), int(match[3]), match[4]) if match else None

    @property
    def name(self) -> str:
        return f"{self.key}-{self.width}x{self.height}.{self.extension}"

    @property
    def path(self) -> str:
        """What the database keeps. It names no host, so it outlives a move to another."""
        return PATH + self.name

    @property
    def url(self) -> str:
        """For the shop's own pages."""
        return _base() + self.name

    @property
    def absolute_url(self) -> str:
        """For mails, the API and other sites."""
        return (settings.SHOP_UPLOADS_URL or settings.SHOP_URL + PATH) + self.name

    @property
    def widths(self) -> list[int]:
        return [*(width for width in WIDTHS if width < self.width), self.width]

    @property
    def srcset(self) -> str:
        return ", ".join(f"{_base()}{self.copy_name(width)} {width}w" for width in self.widths)

    def copy_name(self, width: int) -> str:
        return f"{self.key}-{self.width}x{self.height}-{width}.webp"

    def copy_url(self, at_least: int) -> str:
        """The narrowest copy that is this wide, or else the widest."""
        width = next((each for each in self.widths if each >= at_least), self.width)
        return _base() + self.copy_name(width)


def absolute_url(address: str) -> str:
    """An upload's path as a whole URL. Any other address is returned as it is."""
    picture = Picture.at(address)
    return picture.absolute_url if picture else address


def address_to_keep(address: str) -> str:
    """The reverse of `absolute_url`. It also knows an upload under the shop's former host."""
    picture = Picture.at(PATH + address.rpartition("/")[2])
    if picture is None or address == picture.path:
        return address
    is_ours = address == picture.absolute_url or default_storage.exists(picture.name)
    return picture.path if is_ours else address


def _base() -> str:
    return str(settings.SHOP_UPLOADS_URL or PATH)
