"""What an order costs. A quote and an order are priced by the same function."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from fractions import Fraction

from django.conf import settings

from catalog.models import option_label
from core.compiled import run
from core.errors import Invalid
from core.money import MAX_AMOUNT, round_half_up, split
from coupons.selectors import usable_claim
from orders.basket import Item, Terms
from orders.models import Order, OrderLine, ShippingMethod

# One round trip, whether or not the shop has shipping methods or tax rates.
_DELIVERY = """\
SELECT EXISTS (SELECT FROM orders_shippingmethod), to_json(method), rate.percent, rate.included
FROM (SELECT) AS always
LEFT JOIN orders_shippingmethod AS method ON method.id = %s::bigint
LEFT JOIN orders_taxrate AS rate ON rate.country = %s::text
"""


@dataclass(frozen=True)
class _Delivery:
    method: ShippingMethod | None
    tax_percent: Decimal
    tax_included: bool

    def tax_on(self, amount: int) -> int:
        rate = Fraction(self.tax_percent) / 100
        return round_half_up(amount * (rate / (1 + rate) if self.tax_included else rate))


def price_order(*, customer_id: int, items: Sequence[Item], terms: Terms, now: datetime) -> Order:
    """An unsaved order with its `items`. The parts of discount and tax add up exactly."""
    delivery = _choose_delivery(terms)
    order = Order(
        currency=settings.SHOP_CURRENCY,
        subtotal=sum(item.subtotal for item in items),
        address=terms.address,
        tax_percent=delivery.tax_percent,
        tax_included=delivery.tax_included,
    )
    if terms.coupon:
        claim = usable_claim(
            customer_id=customer_id, code=terms.coupon, subtotal=order.subtotal, now=now
        )
        order.coupon_claim, order.coupon_code = claim, claim.coupon.code
        order.discount = claim.coupon.discount_on(order.subtotal)
    goods = order.subtotal - order.discount
    if delivery.method:
        order.shipping_method_name = delivery.method.name
        order.shipping = delivery.method.price_for(goods)
    order.tax = delivery.tax_on(goods + order.shipping)
    order.total = goods + order.shipping + (0 if order.tax_included else order.tax)
    if max(order.subtotal, order.total) > MAX_AMOUNT:
        raise Invalid.field("lines", "The total is too large.")
    order.items = _price_lines(order, items)
    return order


def _price_lines(order: Order, items: Sequence[Item]) -> list[OrderLine]:
    discounts = split(order.discount, [item.subtotal for item in items])
    nets = [item.subtotal - discount for item, discount in zip(items, discounts, strict=True)]
    *taxes, _tax_on_shipping = split(order.tax, [*nets, order.shipping])
    return [
        OrderLine(
            variant_id=offer.variant_id,
            stock_id=offer.stock_id,
            title=offer.title,
            label=option_label(offer.options, offer.option_names),
            sku=offer.sku,
            quantity=quantity,
            unit_price=offer.price,
            discount=discount,
            tax=tax,
            total=net if order.tax_included else net + tax,
        )
        for (offer, quantity), discount, net, tax in zip(items, discounts, nets, taxes, strict=True)
    ]


def _choose_delivery(terms: Terms) -> _Delivery:
    country = terms.address["country"] if terms.address else None
    [(any_method, chosen, percent, included)] = run(_DELIVERY, [terms.shipping_method, country])
    method = ShippingMethod(**chosen) if chosen else None
    if any_method or terms.shipping_method:
        _require_shipping(terms, method, country)
    return _Delivery(method, percent or Decimal(0), bool(included))


def _require_shipping(terms: Terms, method: ShippingMethod | None, country: str | None) -> None:
    errors = {}
    if country is None:
        errors["address"] = ["This field is required."]
    if terms.shipping_method is None:
        errors["shipping_method"] = ["This field is required."]
    elif method is None:
        errors["shipping_method"] = ["There is no such shipping method."]
    elif country and not method.serves(country):
        errors["shipping_method"] = [f"{method.name} does not ship to {country}."]
    if errors:
        raise Invalid.fields(errors)


def part_for_units(amount: int, units: int, *, count: int, taken: int, taken_units: int) -> int:
    """What `count` more of a line's units carry of `amount`, when others have `taken` theirs.

    Units carry equal parts, and the first to come back carry the odd minor units: 20.00 over
    three is 6.67, 6.67 and 6.66.
    """
    each, odd = divmod(amount, units)
    odd_left = odd - (taken - each * taken_units)
    return each * count + min(count, odd_left)
