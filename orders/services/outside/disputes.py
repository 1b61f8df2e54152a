"""Booking the disputes that a gateway reports. The caller holds the order's lock.

A dispute only ever moves on, so an answer that a newer one has overtaken changes nothing.
"""

from django.db.models import Sum

from core.languages import in_default_language
from core.phrases import Phrase, money, phrase
from orders import events
from orders.models import Order, Return
from orders.services.outside.flags import raise_flag
from orders.services.refund_tax import tax_taken_outside, tax_within
from payments.disputes import record_giving_back, record_withdrawal
from payments.gateways.base import DisputeState, ReportedDispute
from payments.models import OUTSIDE_CAUSE, Dispute, Payment
from payments.selectors import disputed_amount, last_refunds

# A bank sometimes gives a lost dispute to the shop after all.
_STAGES: list[str] = [DisputeState.OPEN, DisputeState.LOST, DisputeState.WON]


@in_default_language()
def book_dispute(order: Order, payment: Payment, reported: ReportedDispute) -> Dispute | None:
    """Returns the dispute if its money has just been given back."""
    dispute, is_new = payment.disputes.get_or_create(
        reference=reported.reference,
        defaults={"amount": reported.amount, "reason": reported.reason},
    )
    if is_new:
        _open(order, dispute)
    if reported.withdrawn and not dispute.withdrawn:
        _withdraw(order, dispute, reported.withdrawn)
    if _STAGES.index(reported.state) > _STAGES.index(dispute.status):
        _close(order, dispute, reported.state)
    if reported.given_back and dispute.withdrawn and not dispute.given_back:
        _give_back(order, dispute, min(reported.given_back, dispute.withdrawn))
        return dispute
    return None


def held_back(order: Order, payment: Payment) -> int:
    """What the shop owes for cancelling, returns and goodwill, but has made no refund for."""
    own, outside = 0, 0
    for refund in last_refunds().filter(payment=payment):
        if refund.cause.startswith(OUTSIDE_CAUSE):
            outside += refund.net_amount
        else:
            own += refund.net_amount
    made_up = sum(refund.made_up for refund in payment.refunds.all())
    owed = min(_owed(order, payment) - min(outside, made_up), payment.amount - outside)
    return max(owed - own - disputed_amount(payment), 0)


def _owed(order: Order, payment: Payment) -> int:
    if order.status == Order.Status.CANCELLED or not payment.applied:
        return payment.amount
    changes = [
        order.all_returns.filter(status=Return.Status.APPROVED),
        order.goodwillrefunds.all(),
        order.all_cancellations.all(),
    ]
    return sum(rows.aggregate(total=Sum("amount", default=0))["total"] for rows in changes)


def _open(order: Order, dispute: Dispute) -> None:
    raise_flag(order, Order.Flag.DISPUTED)
    text = phrase(
        "The customer disputes %(amount)s with their bank.", amount=_money(dispute, dispute.amount)
    )
    text = events.with_reason(text, dispute.reason)
    facts = {"dispute": dispute.reference, "amount": dispute.amount, "reason": dispute.reason}
    events.record(order, text, actor=events.GATEWAY, topic="order.disputed", **facts)


def _withdraw(order: Order, dispute: Dispute, amount: int) -> None:
    record_withdrawal(dispute, amount=amount, tax=tax_taken_outside(order, dispute.payment, amount))
    raise_flag(order, Order.Flag.DISPUTED)
    _announce(
        order, dispute, phrase("The dispute has taken %(amount)s.", amount=_money(dispute, amount))
    )


def _close(order: Order, dispute: Dispute, state: DisputeState) -> None:
    dispute.status = state.value
    dispute.save(update_fields=["status"])
    if state == DisputeState.WON:
        _announce(order, dispute, phrase("The dispute was closed in the shop's favour."))
    else:
        raise_flag(order, Order.Flag.DISPUTED)
        _announce(order, dispute, phrase("The dispute was lost."))


def _give_back(order: Order, dispute: Dispute, amount: int) -> None:
    tax = max(dispute.withdrawn_tax - tax_within(order, dispute.withdrawn - amount), 0)
    record_giving_back(dispute, amount=amount, tax=tax)
    _announce(
        order,
        dispute,
        phrase("The dispute has given %(amount)s back.", amount=_money(dispute, amount)),
    )


def _announce(order: Order, dispute: Dispute, text: Phrase) -> None:
    order.save_changes()
    facts = {"dispute": dispute.reference, "dispute_status": dispute.status, "taken": dispute.taken}
    events.record_update(order, text, actor=events.GATEWAY, change="dispute", **facts)


def _money(dispute: Dispute, amount: int) -> Phrase:
    return money(amount, dispute.payment.currency)
