"""Staff's way out for a payment or refund that is stuck.

The gateway is always asked first, and its answer outranks theirs. What staff give up is still asked
about afterwards, so money that moves after all is recorded like any other.
"""

from uuid import UUID

from django.db import IntegrityError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from core.db import bounded_transaction, violated_constraint
from core.errors import Invalid, WrongState
from core.phrases import money, phrase
from orders import events
from orders.locks import lock_order
from orders.models import Order
from orders.paying.outcomes import apply_or_give_back, order_locked_for_money, settle_payment
from orders.paying.reconciliation import inquire
from orders.refunds.questions import received_unexplained
from orders.refunds.send import book_reversals, record_refund_outcome, send_refund
from orders.selectors import get_order
from payments import calls
from payments import services as payments
from payments.gateways.base import Outcome, State
from payments.models import Payment, Refund, Status
from payments.owed import reduce_to, supersede_failed_refunds


def ask_gateway(transfer: Payment | Refund) -> State | None:
    """Record what the gateway says now, and return it. None if it does not answer.

    This refund is not sent from here, because staff may be about to stop it.
    """
    if isinstance(transfer, Refund):
        if outcome := calls.find_refund(transfer):
            record_refund_outcome(transfer, outcome)
    elif transfer.status == Status.SUCCEEDED:
        return State.SUCCEEDED if book_reversals(transfer) else None
    elif outcome := inquire(transfer, get_order(transfer.subject)):
        settle_payment(order_id=transfer.subject, payment_id=transfer.pk, outcome=outcome)
    payments.keep_asking(transfer)
    return outcome.state if outcome else None


def confirm_payment(*, payment_id: UUID, reference: str, reason: str, actor: str) -> None:
    """The money was taken. It pays for the order, or is refunded if it no longer can."""
    payment = Payment.objects.get(pk=payment_id)
    answer = _ask_first(payment)
    with order_locked_for_money(payment.subject):
        order = _lock(payment, payment.subject)
        if answer in {State.PENDING, State.NOT_FOUND}:
            raise WrongState(_("The gateway says that this has still not been paid."))
        _record_success(payment, reference)
        text = gettext_noop("Settled by hand: %(amount)s was taken. Reason: %(reason)s")
        _tell(order, text, payment.amount, payment.currency, reason=reason, actor=actor)
        others = Payment.objects.filter(subject=order.pk).exclude(pk=payment.pk)
        refund = apply_or_give_back(order, payment, others=list(others))
    if refund:
        send_refund(refund)


def give_up_payment(*, payment_id: UUID, reason: str, actor: str) -> None:
    """No money was taken, so the buyer may pay again for as long as the hold lasts."""
    payment = Payment.objects.get(pk=payment_id)
    answer = _ask_first(payment)
    with bounded_transaction():
        order = _lock(payment, payment.subject)
        if answer == State.PENDING and order.is_payable:
            raise WrongState(
                _(
                    "The gateway is still working on this, so the buyer could pay twice."
                    " Cancel the order first, or wait for its hold to end."
                )
            )
        payments.give_up_payment(payment)
        text = gettext_noop("Settled by hand: %(amount)s was not taken. Reason: %(reason)s")
        _tell(order, text, payment.amount, payment.currency, reason=reason, actor=actor)


def give_up_refund(*, refund_id: UUID, paid_back: bool, reason: str, actor: str) -> None:
    """Send it no more. Unless the customer was `paid_back` in another way, it is still owed."""
    refund = Refund.objects.select_related("payment").get(pk=refund_id)
    payment = refund.payment
    answer = _ask_first(refund)
    with bounded_transaction():
        order = _lock(refund, payment.subject)
        if answer == State.PENDING:
            raise WrongState(
                _(
                    "The gateway is still making this refund, so the customer could be paid twice."
                    " Wait for it, or have it cancelled there."
                )
            )
        if refund.status == Status.PROCESSING:
            payments.stop_refund(refund)
        elif not paid_back:
            raise WrongState(_("Nothing was changed: this refund is no longer being sent."))
        if paid_back:
            amount = refund.net_amount
            _record_paid_back(order, refund)
            text = gettext_noop("Settled by hand: %(amount)s was paid back. Reason: %(reason)s")
        else:
            supersede_failed_refunds(payment)
            refund.refresh_from_db()
            amount = refund.net_amount
            text = gettext_noop(
                "Stopped the refund of %(amount)s, which is still owed. Reason: %(reason)s"
            )
            if refund.made_up:
                text = gettext_noop(
                    "Stopped the refund. %(amount)s is still owed. Reason: %(reason)s"
                )
        _tell(order, text, amount, payment.currency, reason=reason, actor=actor)


def require_stuck(transfer: Payment | Refund) -> None:
    if transfer.can_be_settled_by_hand:
        return
    if transfer.status == Status.PROCESSING:
        raise WrongState(_("Nothing was changed: it is too early to give up on the gateway."))
    if transfer.settled_by_hand:
        raise WrongState(_("Nothing was changed: this has already been settled by hand."))
    raise WrongState(
        _("Nothing was changed by hand: this has %(status)s, and needs no settling.")
        % {"status": transfer.get_status_display().lower()}
    )


def _ask_first(transfer: Payment | Refund) -> State | None:
    require_stuck(transfer)
    return ask_gateway(transfer)


def _lock(transfer: Payment | Refund, order_id: int) -> Order:
    order = lock_order(order_id)
    transfer.refresh_from_db()
    require_stuck(transfer)
    return order


def _record_paid_back(order: Order, refund: Refund) -> None:
    """A refund of this very amount at the gateway is most likely how, and is booked already."""
    if refund.payment.applied and received_unexplained(order) == refund.net_amount:
        reduce_to(refund, 0)
    else:
        payments.mark_paid_back(refund)


def _record_success(payment: Payment, reference: str) -> None:
    reference = payment.reference or reference
    if not reference:
        raise Invalid(_("Enter the gateway's reference. A refund would need it."))
    outcome = Outcome(
        state=State.SUCCEEDED, reference=reference, amount=payment.amount, currency=payment.currency
    )
    try:
        payments.record_charge_by_hand(payment, outcome)
    except IntegrityError as error:
        if violated_constraint(error) != "payment_reference_once":
            raise
        raise Invalid(_("Another payment has this reference.")) from None


def _tell(order: Order, text: str, amount: int, currency: str, *, reason: str, actor: str) -> None:
    told = phrase(text, amount=money(amount, currency), reason=reason)
    order.save_changes()
    events.record(order, told, actor=actor)
