"""Stripe's refunds and disputes, in the shop's terms."""

from uuid import UUID

import stripe
from django.utils.translation import gettext as _

from payments.gateways.base import (
    Charge,
    DisputeState,
    Outcome,
    ReportedDispute,
    ReportedRefund,
    State,
    own_id,
)
from payments.gateways.stripe_amounts import from_stripe

REFUND_LABEL = "rushcart_refund"

_REFUND_STATES = {"succeeded": State.SUCCEEDED, "failed": State.FAILED, "canceled": State.FAILED}
_CLOSED = {"won", "lost", "warning_closed", "prevented"}


def refund_id_of(refund: stripe.Refund) -> UUID | None:
    return own_id((refund.to_dict().get("metadata") or {}).get(REFUND_LABEL))


def refund_outcome(refund: stripe.Refund) -> Outcome:
    state = _REFUND_STATES.get(refund.status or "", State.PENDING)
    cause = getattr(refund, "failure_reason", None) or refund.status
    reason = _("Stripe reports: %(cause)s.") % {"cause": cause} if state == State.FAILED else ""
    return Outcome(state=state, reference=refund.id, reason=reason)


def reported_refund(refund: stripe.Refund, charge: Charge) -> ReportedRefund:
    outcome = refund_outcome(refund)
    return ReportedRefund(
        id=refund_id_of(refund),
        reference=refund.id,
        amount=from_stripe(refund.amount, charge.currency),
        state=outcome.state,
        reason=outcome.reason,
    )


def reported_dispute(dispute: stripe.Dispute, charge: Charge) -> ReportedDispute:
    amount = from_stripe(dispute.amount, charge.currency)
    moves = getattr(dispute, "balance_transactions", [])
    out = [-each.amount for each in moves if each.amount < 0]
    back = [each.amount for each in moves if each.amount > 0]
    is_lost = dispute.status == "lost" or (dispute.status == "prevented" and sum(out) > sum(back))
    closed = DisputeState.LOST if is_lost else DisputeState.WON
    state = closed if dispute.status in _CLOSED else DisputeState.OPEN
    if not out:
        withdrawn, given_back = amount if is_lost else 0, 0
    elif all(each.currency.upper() == charge.currency for each in moves):
        withdrawn, given_back = (from_stripe(sum(way), charge.currency) for way in (out, back))
    else:
        withdrawn, given_back = _converted(amount, out, back, is_won=state == DisputeState.WON)
    return ReportedDispute(
        reference=dispute.id,
        amount=amount,
        state=state,
        withdrawn=withdrawn,
        given_back=given_back,
        reason=(getattr(dispute, "reason", None) or "").replace("_", " "),
    )


def _converted(amount: int, out: list[int], back: list[int], *, is_won: bool) -> tuple[int, int]:
    """For moves in the currency that the account is paid out in, each at the rate of its day.

    Each round withdraws the whole amount, and all but the last have given it back. A last round
    that is lost gives back only what had been refunded, which is known by its ratio.
    """
    earlier_rounds = min(len(out) - 1, len(back))
    last = sum(sorted(back, reverse=True)[earlier_rounds:])
    part = amount if last and is_won else min(amount * last // max(out), amount)
    return amount * len(out), amount * earlier_rounds + part
