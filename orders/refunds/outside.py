"""Booking the refunds that a gateway reports. The caller holds the order's lock."""

from collections.abc import Sequence

from core.languages import in_default_language
from core.phrases import money, phrase
from orders import events
from orders.models import Order
from orders.refunds.flags import raise_flag
from orders.refunds.outcomes import record_and_announce
from orders.refunds.tax import tax_taken_outside
from payments import services as payments
from payments.gateways.base import ReportedRefund, State
from payments.models import Payment, Refund, Status
from payments.owed import supersede_failed_refunds


def book_refunds(order: Order, payment: Payment, reported: Sequence[ReportedRefund]) -> None:
    """The known ones go first, and then failures, since a later refund may make up for them."""
    unknown = {}
    for each in reported:
        if refund := _known(payment, each):
            record_and_announce(order, refund, each.outcome)
        elif each.amount > 0:  # Less than the shop's smallest unit is rounded to nothing.
            unknown[each.reference] = each
    for each in sorted(unknown.values(), key=lambda each: each.state != State.FAILED):
        _book_outside(order, payment, each)


def _known(payment: Payment, reported: ReportedRefund) -> Refund | None:
    """One whose answer was lost, or is still on its way, has no reference yet."""
    if not reported.reference:
        raise ValueError(f"{payment.gateway} reported a refund without its reference.")
    if by_reference := payment.refunds.filter(reference=reported.reference).first():
        return by_reference
    unanswered = payment.refunds.filter(reference="").exclude(status=Status.FAILED, stopped=False)
    return unanswered.filter(pk=reported.id).first() if reported.id else None


@in_default_language()
def _book_outside(order: Order, payment: Payment, reported: ReportedRefund) -> None:
    told_of = _paid_back_by_hand(payment, reported)
    if told_of:
        payments.move_to_gateway(told_of)
    elif reported.state != State.FAILED:
        _stop_unsent_refunds(order, payment)
    tax = tax_taken_outside(order, payment, reported.amount)
    refund = payments.start_outside_refund(payment, reported, tax=tax)
    supersede_failed_refunds(payment, credit=0 if told_of else refund.amount)
    if payment.applied:
        raise_flag(order, Order.Flag.REFUNDED_OUTSIDE)
    else:  # That money paid for nothing, so the order is as good as it was.
        order.save_changes()
    text = phrase(
        "A refund of %(amount)s was made at the gateway, outside the shop.",
        amount=money(refund.amount, payment.currency),
    )
    facts = {"refund": str(refund.pk), "amount": refund.amount}
    events.record_update(order, text, actor=events.GATEWAY, change="outside_refund", **facts)
    record_and_announce(order, refund, reported.outcome)


def _stop_unsent_refunds(order: Order, payment: Payment) -> None:
    """Staff may have tired of waiting for one. A refund of all that is left can repeat nothing."""
    if order.status == Order.Status.CANCELLED or not payment.applied:
        return
    for refund in payment.refunds.filter(status=Status.PROCESSING, reference=""):
        payments.stop_refund(refund)
        text = phrase(
            "Stopped the refund of %(amount)s, since one at the gateway may be for the same thing.",
            amount=money(refund.amount, payment.currency),
        )
        events.record(order, text, actor=events.SYSTEM)


def _paid_back_by_hand(payment: Payment, reported: ReportedRefund) -> Refund | None:
    """Staff who say that they paid this very amount back have most likely done it here."""
    settled = payment.refunds.filter(status=Status.FAILED, settled_by_hand=True)
    return next((each for each in settled if each.net_amount == reported.amount), None)
