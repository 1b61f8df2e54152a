"""What checkout must ask for, and which shipping it can offer. Nothing here writes."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from accounts.models import User
from catalog.models import LimitBy
from orders.addresses import Address
from orders.models import ShippingMethod
from orders.order_items import Line, Offer, Terms, items_for, offers_for
from orders.pricing import PriceList
from orders.services.drafting import published_items
from orders.shipping import ShippingOption, ShippingRates
from orders.tax import charges_tax


class DeliveryNeeds(NamedTuple):
    address: bool
    shipping_method: bool
    countries: frozenset[str] | None  # Where the order can go, or None for anywhere.


def delivery_needs(*, lines: Sequence[Line]) -> DeliveryNeeds:
    return needs_of([item.offer for item in items_for(lines, offers_for([lines]))])


def needs_of(offers: Sequence[Offer]) -> DeliveryNeeds:
    """An address is needed to ship the goods, to tax them, or to tell who their buyer is."""
    identifies = any({LimitBy.PHONE, LimitBy.ADDRESS} & set(offer.limit_by) for offer in offers)
    if any(offer.requires_shipping for offer in offers):
        if served := list(ShippingMethod.objects.values_list("countries", flat=True)):
            return DeliveryNeeds(address=True, shipping_method=True, countries=_union(served))
    elif not any(offer.taxable for offer in offers):
        return DeliveryNeeds(address=identifies, shipping_method=False, countries=None)
    return DeliveryNeeds(address=identifies or charges_tax(), shipping_method=False, countries=None)


def countries_served() -> frozenset[str] | None:
    """None for anywhere."""
    return _union(list(ShippingMethod.objects.values_list("countries", flat=True)))


def _union(served: Sequence[Sequence[str]]) -> frozenset[str] | None:
    return frozenset().union(*served) if served and all(served) else None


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
    return ShippingRates([address]).options_for(order)
