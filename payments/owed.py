"""What a customer is still owed for refunds that failed. All of it runs under the order's lock."""

from django.utils.translation import gettext as _

from core.money import format_money
from payments.models import Payment, Refund, Status
from payments.selectors import refundable_amount


def supersede_failed_refunds(payment: Payment, *, credit: int = 0) -> None:
    """Cut what is owed down to what is left, so that staff are never told to pay anything twice.

    `credit` is money that has just reached the customer outside the shop, and is set against it.
    """
    failed = payment.refunds.filter(status=Status.FAILED).exclude(attention="")
    if not (owed := list(failed.order_by("-stopped", "created_at"))):
        return
    # A stopped refund has kept its part of the payment.
    left = refundable_amount(payment) + sum(each.net_amount for each in owed if each.stopped)
    for refund in owed:
        covered = min(credit, refund.net_amount)
        rest = max(min(refund.net_amount - covered, left), 0)
        credit, left = credit - covered, left - rest
        if rest < refund.net_amount:
            reduce_to(refund, rest)


def reduce_to(refund: Refund, rest: int) -> None:
    refund.made_up, refund.superseded = refund.amount - rest, not rest
    refund.attention = owed_note(refund)
    refund.save(update_fields=["made_up", "superseded", "attention"])


def owed_note(refund: Refund) -> str:
    """What staff are told about a refund that failed."""
    if refund.settled_by_hand or refund.superseded:
        return ""
    if not refund.made_up:
        return _("The refund failed, so the customer is still owed this money.")
    text = _("The customer is still owed %(amount)s of this refund, and has had the rest.")
    return text % {"amount": format_money(refund.net_amount, refund.payment.currency)}
