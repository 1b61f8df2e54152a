from dataclasses import dataclass, field

from django.conf import settings

from branding.cache import Kept
from branding.links import Link, is_link
from branding.models import Branding


@dataclass(frozen=True, eq=False)
class Brand:
    """One reading of the shop's branding. It can be the key of a fragment that shows it."""

    row: Branding = field(default_factory=Branding)
    menu: tuple[Link, ...] = ()

    @property
    def name(self) -> str:
        return self.row.name or settings.SHOP_NAME

    @property
    def is_set(self) -> bool:
        """Whether the merchant has given the shop a look of its own."""
        return bool(self.row.name or self.row.logo or self.row.colour)


def read_brand() -> Brand:
    if (row := Branding.objects.first()) is None:
        return Brand()
    return Brand(
        row, tuple(Link(each.label, each.url) for each in row.menu.all() if is_link(each.url))
    )


current_brand = Kept(read_brand)
