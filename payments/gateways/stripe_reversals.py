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
)
from payments.gateways.ids import own_id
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
    # These are in the currency that the account is paid out in, so only their ratio is used.
    moves = [each.amount for each in getattr(dispute, "balance_transactions", [])]
    out, back = -sum(n for n in moves if n < 0), sum(n for n in moves if n > 0)
    is_lost = dispute.status == "lost" or (dispute.status == "prevented" and out > back)
    withdrawn = amount if out or is_lost else 0
    # A lost dispute over a partly refunded payment gives the refunded part back.
    given_back = withdrawn * back // out if is_lost and back < out else withdrawn
    closed = DisputeState.LOST if is_lost else DisputeState.WON
    return ReportedDispute(
        reference=dispute.id,
        amount=amount,
        state=closed if dispute.status in _CLOSED else DisputeState.OPEN,
        withdrawn=withdrawn,
        given_back=given_back if back else 0,
        reason=(getattr(dispute, "reason", None) or "").replace("_", " "),
    )
