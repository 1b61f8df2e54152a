"""When a product may be ordered."""

from datetime import datetime
from enum import StrEnum
from typing import Protocol

from catalog.errors import NotOnSale
from catalog.models import Product


class SaleTerms(Protocol):
    """A product, or any copy of these of its fields."""

    @property
    def title(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def paused(self) -> bool: ...
    @property
    def sale_starts_at(self) -> datetime | None: ...
    @property
    def sale_ends_at(self) -> datetime | None: ...


class SaleState(StrEnum):
    UNPUBLISHED = "unpublished"
    UPCOMING = "upcoming"
    OPEN = "open"
    PAUSED = "paused"
    ENDED = "ended"


_REFUSALS = {
    SaleState.UNPUBLISHED: "This product is not on sale.",
    SaleState.UPCOMING: "The sale of {title} has not opened yet.",
    SaleState.PAUSED: "The sale of {title} is paused.",
    SaleState.ENDED: "The sale of {title} has ended.",
}


def sale_state(product: SaleTerms, now: datetime) -> SaleState:
    if product.status != Product.Status.PUBLISHED:
        return SaleState.UNPUBLISHED
    if product.sale_ends_at and now >= product.sale_ends_at:
        return SaleState.ENDED
    if product.sale_starts_at and now < product.sale_starts_at:
        return SaleState.UPCOMING
    return SaleState.PAUSED if product.paused else SaleState.OPEN


def require_on_sale(product: SaleTerms, now: datetime) -> None:
    if (state := sale_state(product, now)) != SaleState.OPEN:
        raise NotOnSale(_REFUSALS[state].format(title=product.title), sale_state=state)
