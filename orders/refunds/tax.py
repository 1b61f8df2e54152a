"""The tax in money that goes back. However it is split, it never passes the order's tax."""

from django.db.models import Q

from core.money import split
from orders.models import Order
from payments import services as payments
from payments.models import MADE_OUTSIDE, Payment, Status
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


def correct_tax_outside(order: Order, payment: Payment, missing: int) -> None:
    """A refund at the gateway took tax in proportion, and its goods now turn out to have another.

    Once all of the money has gone back, so has all of the tax.
    """
    left, tax_left = refundable_amount(payment), order.tax - refunded_tax(payment)
    missing = min(max(missing, tax_left - left), tax_left) if left > 0 else 0
    for refund in payment.refunds.filter(MADE_OUTSIDE).exclude(status=Status.FAILED):
        if change := min(max(missing, -refund.tax), refund.amount - refund.tax):
            payments.correct_tax(refund, change)
            missing -= change
