"""How an order that the shop offers to someone differs from one that they ask for."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from catalog.sale_rules import require_on_sale
from core.errors import Invalid
from orders.models import Order
from orders.order_items import Item
from orders.order_requests import OrderRequest
from orders.pricing.totals import PriceList


def items_to_offer(items: Sequence[Item], origin: str, now: datetime) -> list[Item]:
    """A raffle goes ahead of the public opening, and a waitlist has the units kept for it."""
    offered = []
    for listing, quantity in items:
        listing = listing._replace(in_raffle=False)
        if origin == Order.Origin.RAFFLE:
            listing = listing._replace(sale_starts_at=None)
        elif listing.kept:
            listing = listing._replace(available=(listing.available or 0) + listing.kept, kept=0)
        require_on_sale(listing, now)
        offered.append(Item(listing, quantity))
    return offered


def price_offer(request: OrderRequest, items: Sequence[Item], prices: PriceList) -> Order:
    """Without a usable address the unit is still held, and its buyer completes the order."""
    customer_id, terms = request.customer_id, request.terms
    if terms.address or not prices.needs.of([item.listing for item in items]).address:
        with suppress(Invalid):
            if terms.address and not terms.shipping_method:
                options = prices.shipping_options(prices.price_goods(customer_id, items, terms))
                terms = replace(terms, shipping_method=options[0].id if options else None)
            return prices.price_order(customer_id, items, terms)
    return prices.price_incomplete(customer_id, items, terms)
