from dataclasses import dataclass, field
from typing import NamedTuple, Self
from urllib.parse import quote

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import capfirst

from branding import colours
from branding.cache import Kept
from branding.hidden_links import hidden_among, own_path
from branding.links import Link, is_link, profiles_in
from branding.models import Branding, MenuLink, Theme
from branding.pages import ShopPages, read_pages
from core.uploads import Picture

BUSINESS_DETAILS = (
    *("company_name", "representative", "registration_number", "mail_order_number"),
    *("address", "phone", "email"),
)
_INITIAL = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<rect width="32" height="32" rx="8" fill="{}"/><text x="16" y="23" fill="{}" '
    'font-family="sans-serif" font-size="20" font-weight="700" text-anchor="middle">{}</text></svg>'
)


class Logo(NamedTuple):
    """A picture at the size at which a header shows it."""

    picture: Picture
    width: int
    height: int

    @classmethod
    def at(cls, path: str) -> Self | None:
        if (picture := Picture.at(path)) is None:
            return None
        scale = min(180 / picture.width, 44 / picture.height)
        width, height = (max(round(side * scale), 1) for side in (picture.width, picture.height))
        return cls(picture, width, height)

    @property
    def url(self) -> str:
        return self.picture.copy_url(2 * self.width)

    @property
    def is_transparent(self) -> bool:
        return self.picture.extension == "png"


@dataclass(frozen=True, eq=False)
class Brand:
    """One reading of the shop's branding. It can be the key of a fragment that shows it."""

    row: Branding = field(default_factory=Branding)
    menu_links: tuple[MenuLink, ...] = ()
    pages: ShopPages = field(default_factory=ShopPages)
    may_announce: bool = False

    @property
    def menu(self) -> tuple[Link, ...]:
        return tuple(Link(each.translated.label, each.url) for each in self.menu_links)

    @property
    def announcement(self) -> str:
        return self.row.translated.announcement if self.may_announce else ""

    @property
    def name(self) -> str:
        return self.row.name or settings.SHOP_NAME

    @property
    def is_set(self) -> bool:
        """Whether the merchant has given the shop a look of its own."""
        return bool(self.row.name or self.row.logo or self.row.colour)

    @property
    def logo(self) -> Logo | None:
        return Logo.at(self.row.logo)

    @property
    def dark_logo(self) -> Logo | None:
        return Logo.at(self.row.dark_logo) if self.row.theme == Theme.SYSTEM else None

    @property
    def icon(self) -> Picture | None:
        return Picture.at(self.row.icon)

    @property
    def icon_url(self) -> str:
        """A shop that has a look but no icon gets its initial."""
        if self.icon:
            return self.icon.copy_url(160)
        if not self.is_set:
            return static("storefront/icon.svg")
        drawing = format_html(_INITIAL, *self.shades[:2], self.name[:1].upper())
        return f"data:image/svg+xml,{quote(drawing)}"

    @property
    def shades(self) -> colours.Shades:
        return colours.light_shades(self.row.colour or colours.DEFAULT)

    @property
    def dark_shades(self) -> colours.Shades:
        return colours.dark_shades(self.row.colour or colours.DEFAULT)

    @property
    def stylesheet_url(self) -> str:
        return reverse("brand-colours", args=[self.row.colour[1:]]) if self.row.colour else ""

    @property
    def announcement_url(self) -> str:
        return _announced_link(self.row)

    @property
    def profiles(self) -> list[Link]:
        return profiles_in(self.row.social_links)

    @property
    def details(self) -> list[str]:
        """Who runs the shop, a fact a line, in the current language."""
        labelled = [
            f"{capfirst(Branding._meta.get_field(name).verbose_name)}: {value}"  # type: ignore[union-attr]
            for name in BUSINESS_DETAILS
            if (value := getattr(self.row, name))
        ]
        others = self.row.translated.other_details
        return labelled + [line for line in others.splitlines() if line.strip()]


def read_brand() -> Brand:
    if (row := Branding.objects.first()) is None:
        return Brand(pages=read_pages())
    links = [each for each in row.menu.all() if is_link(each.url)]
    hidden = hidden_among([*(link.url for link in links), _announced_link(row)])
    switched_off = {"/likes": not row.shows_likes, "/coupons": not row.shows_coupons}
    menu = tuple(
        link
        for link in links
        if link.url not in hidden and not switched_off.get(own_path(link.url).rstrip("/"))
    )
    return Brand(row, menu, read_pages(), may_announce=row.announcement_link not in hidden)


def _announced_link(row: Branding) -> str:
    return row.announcement_link if is_link(row.announcement_link) else ""


current_brand = Kept(read_brand, otherwise=Brand)


def current_pages() -> ShopPages:
    return current_brand().pages
