"""How a sale stands, in a word or two for staff."""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.models import Drop, Product
from catalog.sale_edits import rules_of
from catalog.sale_rules import SaleState, sale_state
from catalog.supply import Supply, supply_of


class Badge(NamedTuple):
    style: str
    label: str


def product_badge(product: Product, supply: str = Supply.AVAILABLE) -> Badge:
    now = timezone.now()
    state = sale_state(product, now)
    if product.is_published and state == SaleState.UNPUBLISHED:
        return Badge(SaleState.UPCOMING, _("Not announced"))
    # Staff must know that a paused sale will not open when its time comes.
    if product.paused and state in {SaleState.UPCOMING, SaleState.RAFFLE}:
        state = SaleState.PAUSED
    if state == SaleState.UPCOMING and product.early_access_at and product.early_access_at <= now:
        return Badge(state, _("Early access"))
    return Badge(state, _label(state, supply))


def drop_badge(drop: Any) -> Badge:
    """For a drop that was read `with_supply`."""
    held = Supply.ALL_HELD if drop.has_held else Supply.SOLD_OUT
    return product_badge(Product(**rules_of(drop)), Supply.AVAILABLE if drop.has_units else held)


def with_supply(drops: QuerySet[Drop]) -> QuerySet[Drop]:
    products = Product.objects.filter(drop=OuterRef("pk")).alias(supply=supply_of())
    return drops.annotate(
        has_units=Exists(products.filter(supply=Supply.AVAILABLE)),
        has_held=Exists(products.filter(supply=Supply.ALL_HELD)),
    )


def _label(state: SaleState, supply: str) -> str:
    if state == SaleState.OPEN and supply != Supply.AVAILABLE:
        return _("All held") if supply == Supply.ALL_HELD else _("Sold out")
    if state == SaleState.UPCOMING and supply == Supply.SOLD_OUT:
        return _("Upcoming, no stock")
    return {
        SaleState.UNPUBLISHED: _("Unpublished"),
        SaleState.UPCOMING: _("Upcoming"),
        SaleState.OPEN: _("Open"),
        SaleState.PAUSED: _("Paused"),
        SaleState.ENDED: _("Ended"),
        SaleState.RAFFLE: _("Raffle"),
    }[state]
