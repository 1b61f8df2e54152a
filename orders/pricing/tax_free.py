"""The part of a payment or a refund that bears no tax, for gateways that report tax."""

from collections.abc import Sequence

from orders.models import CancellationLine, Order, ReturnLine, TaxRate
from payments.models import Payment

RefundedLines = Sequence[ReturnLine | CancellationLine]


def tax_free_amount(order: Order) -> int:
    """A shop with no tax rates has the tax in its prices, but for goods that are not taxable."""
    is_calculated = order.tax_basis == Order.TaxBasis.CALCULATOR
    if not order.tax and (is_calculated or TaxRate.objects.exists()):
        return order.total
    goods = sum(line.total for line in order.items if not line.taxable)
    return goods + (0 if _is_shipping_taxed(order) else order.shipping)


def tax_free_within(order: Order, payment: Payment, amount: int, lines: RefundedLines) -> int:
    """What `amount` has beyond its `lines` is shipping. With no lines, it takes its share."""
    if not lines or payment.tax_free in {0, payment.amount}:
        return payment.tax_free * amount // payment.amount
    goods = sum(each.amount for each in lines if not (each.line.paid_line or each.line).taxable)
    shipping = amount - sum(each.amount for each in lines)
    return goods + (0 if _is_shipping_taxed(order) else shipping)


def _is_shipping_taxed(order: Order) -> bool:
    if order.tax:
        return order.tax > sum(line.tax for line in order.items)
    return any(line.taxable for line in order.items)
