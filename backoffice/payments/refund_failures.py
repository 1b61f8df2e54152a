"""A cancellation or return stands even if its refund fails, so success is not the whole news."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.money import format_money
from orders.selectors import get_order
from payments.models import Refund, Status


def report_refund(request: HttpRequest, *, order_id: int, cause: str) -> None:
    """Says what became of it, for an action on one order."""
    refund = report_failed_refund(request, order_id=order_id, cause=cause)
    if refund and refund.status == Status.SUCCEEDED:
        amount = format_money(refund.amount, refund.payment.currency)
        messages.success(request, _("%(amount)s has been refunded.") % {"amount": amount})


def report_failed_refund(request: HttpRequest, *, order_id: int, cause: str) -> Refund | None:
    """Speaks only if the refund has not been made."""
    order_id = get_order(order_id).paid_order.pk
    refund = Refund.objects.filter(payment__subject=order_id, cause=cause).last()
    if refund is None:
        return None
    facts = {"amount": format_money(refund.net_amount, refund.payment.currency), "order": order_id}
    if refund.is_owed:
        text = _(
            "The refund of %(amount)s for Order %(order)s failed, so the customer is still owed it."
        )
        messages.error(request, f"{text % facts} {refund.failure_reason}".strip())
    elif refund.superseded:
        text = _(
            "Nothing was refunded for Order %(order)s, because a dispute or a refund at the "
            "gateway had already given the customer that money."
        )
        messages.warning(request, text % facts)
    elif refund.status == Status.PROCESSING:
        text = _(
            "The refund of %(amount)s for Order %(order)s is on its way, but the gateway has not "
            "confirmed it yet. The shop keeps asking, so do not refund it again."
        )
        messages.warning(request, text % facts)
    return refund
