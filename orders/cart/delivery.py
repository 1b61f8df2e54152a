"""What checkout must ask for, and which shipping it can offer. Nothing here writes."""

from collections.abc import Sequence

from django.utils import timezone

from accounts.models import User
from addresses import Address
from orders.order_items import Line, Terms, items_for, listings_for
from orders.placing.prepare import published_items
from orders.pricing.address_needs import AddressNeeds, DeliveryNeeds
from orders.pricing.shipping import ShippingOption
from orders.pricing.totals import PriceList


def delivery_needs(*, lines: Sequence[Line]) -> DeliveryNeeds:
    return AddressNeeds().of([item.listing for item in items_for(lines, listings_for([lines]))])


def countries_served() -> frozenset[str] | None:
    """None for anywhere."""
    return AddressNeeds().countries


def shipping_options(
    *, lines: Sequence[Line], address: Address, customer: User | None = None, coupon: str = ""
) -> list[ShippingOption]:
    """The methods that can take these lines to `address`, with their prices, the cheapest first.

    The customer's coupon counts, because a discount can take an order below free shipping.
    """
    now, terms = timezone.now(), Terms(address=address, coupon=coupon)
    customer_id = customer.pk if customer else 0
    prices = PriceList([(customer_id, terms)], now)
    order = prices.price_goods(customer_id, published_items(lines, now), terms)
    return prices.shipping_options(order)
