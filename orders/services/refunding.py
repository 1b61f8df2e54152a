"""Refunds take the same three steps as payments."""

import logging
from uuid import UUID

from django.db import Error
from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import ShopError, WrongState
from core.money import format_money, split
from orders import events
from orders.models import Order
from orders.services.locks import lock_order
from payments import calls
from payments import services as payments
from payments.gateways.base import Outcome
from payments.models import Payment, Refund, Status
from payments.selectors import applied_payment, refundable_amount, refunded_tax

logger = logging.getLogger(__name__)


def owe_refund(order: Order, *, amount: int, tax: int, cause: str) -> Refund | None:
    """Step 1, under the order's lock. Capped by what is left of the payment, and None for 0."""
    payment = applied_payment(order.pk) if amount else None
    return _start_capped(order, payment, amount=amount, tax=tax, cause=cause) if payment else None


def _start_capped(
    order: Order, payment: Payment, *, amount: int, tax: int, cause: str
) -> Refund | None:
    left = refundable_amount(payment)
    if left <= 0:
        return None
    amount = min(amount, left)
    if payment.applied:
        tax = tax_to_refund(order, payment, amount=amount, tax=tax, left=left)
    return payments.start_refund(payment=payment, amount=amount, tax=tax, cause=cause)


def tax_to_refund(order: Order, payment: Payment, *, amount: int, tax: int, left: int) -> int:
    """The last of the money takes the last of the tax, however earlier refunds were rounded."""
    tax_left = order.tax - refunded_tax(payment)
    return max(min(tax_left if amount >= left else tax, tax_left, amount), 0)


def tax_within(order: Order, amount: int) -> int:
    """The tax in money that is refunded for no goods in particular, in proportion."""
    return split(amount, [order.tax, order.total - order.tax])[0]


def left_to_refund(order: Order) -> int:
    payment = applied_payment(order.pk)
    return max(refundable_amount(payment), 0) if payment else 0


def send_refund(refund: Refund) -> None:
    """Steps 2 and 3, as far as they go. The refund is stored, so reconciliation does the rest."""
    try:
        settle_refund(refund)
    except (ShopError, Error) as error:
        logger.warning("Could not record the outcome of %s yet: %s", refund, error)


def settle_refund(refund: Refund) -> Refund | None:
    """The refund as it now stands, or None if the gateway did not answer."""
    outcome = calls.repay(refund)
    return record_refund_outcome(refund, outcome) if outcome else None


def record_refund_outcome(refund: Refund, outcome: Outcome) -> Refund:
    payment = refund.payment
    with bounded_transaction():
        order = lock_order(payment.subject)
        refund = Refund.objects.get(pk=refund.pk)
        status_before = refund.status
        payments.record_refund(refund, outcome)
        if refund.status != status_before:
            _tell(order, refund, format_money(refund.amount, payment.currency))
    return refund


def _tell(order: Order, refund: Refund, amount: str) -> None:
    order.save_changes()
    if refund.status == Status.SUCCEEDED:
        facts = {"refund": str(refund.pk), "amount": refund.amount}
        events.record(
            order, f"Refunded {amount}.", actor=events.GATEWAY, topic="order.refunded", **facts
        )
    else:
        text = f"The refund of {amount} failed. {refund.failure_reason}".strip()
        events.record(order, text, actor=events.GATEWAY)


def retry_refund(*, refund_id: UUID, actor: str) -> Refund:
    """Send a failed refund again: as a new one, unless it was staff who stopped it."""
    payment = Refund.objects.select_related("payment").get(pk=refund_id).payment
    with bounded_transaction():
        order = lock_order(payment.subject)
        failed = Refund.objects.get(pk=refund_id)
        if not failed.is_owed:
            raise WrongState("Only a failed refund that nobody has dealt with can be sent again.")
        if failed.stopped:
            payments.restart_refund(failed)
            refund: Refund | None = failed
        else:
            payments.set_attention(failed, "")
            owed = {"amount": failed.amount, "tax": failed.tax}
            refund = _start_capped(order, payment, cause=failed.cause, **owed)
        if refund is None:
            raise WrongState(_("Nothing is left of the payment, so this cannot be sent again."))
        order.save_changes()
        events.record(order, "Sent a failed refund again.", actor=actor)
    send_refund(refund)
    return refund
