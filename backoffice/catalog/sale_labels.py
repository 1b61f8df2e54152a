"""How a sale stands, in a word or two for staff."""

from datetime import datetime

from django.utils.translation import gettext as _

from catalog.sale_rules import HasSaleRules, SaleState, sale_state
from catalog.supply import Supply


def state_for_staff(product: HasSaleRules, now: datetime) -> SaleState:
    """Buyers see a countdown, but staff must know that a paused drop will not open at its end."""
    state = sale_state(product, now)
    is_ahead = state in {SaleState.UPCOMING, SaleState.RAFFLE}
    return SaleState.PAUSED if is_ahead and product.paused else state


def sale_label(state: SaleState, supply: str = Supply.AVAILABLE) -> str:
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
