"""The tax in money that goes back. However it is split, it never passes the order's tax."""

from django.db.models import Q

from core.money import split
from orders.models import Order
from payments.models import Payment
from payments.selectors import ACCEPTED, COUNTED, refundable_amount, refunded_tax


def tax_to_refund(
    order: Order, payment: Payment, *, amount: int, tax: int, counted: Q = COUNTED
) -> int:
    """The last of the money takes the last of the tax, however earlier refunds were rounded."""
    if not payment.applied:
        return 0
    tax_left = order.tax - refunded_tax(payment, counted)
    is_last = amount >= refundable_amount(payment, counted)
    return max(min(tax_left if is_last else tax, tax_left, amount), 0)


def tax_within(order: Order, amount: int) -> int:
    """The tax in money that is refunded for no goods in particular, in proportion."""
    return split(amount, [order.tax, order.total - order.tax])[0] if order.tax else 0


def tax_taken_outside(order: Order, payment: Payment, amount: int) -> int:
    """If the shop's unsent refunds no longer fit beside it, they will be refused and cut down."""
    counted = COUNTED if amount <= refundable_amount(payment) else ACCEPTED
    share = tax_within(order, amount)
    return tax_to_refund(order, payment, amount=amount, tax=share, counted=counted)
