"""What staff must say before the shop sends a refund that may repeat another.

The questions are about money that went back at the gateway, and about refunds that failed. All of
it runs under the lock of the order that was paid.
"""

from typing import NamedTuple
from uuid import uuid4

from django.utils.translation import gettext as _

from core.errors import WrongState
from core.money import format_money
from orders.models import GoodwillRefund, Order
from orders.refunds.balances import UNSETTLED, balance_of
from payments.models import MADE_OUTSIDE, OUTSIDE_CAUSE, Payment, Refund, Status
from payments.selectors import failed_refunds, last_refunds


def credit_for(order: Order, already_refunded: bool | None) -> int:
    """How much of a new refund the customer has had. Ask before the change itself is written.

    Paying as well leaves the question open, since that money may be for the next return.
    """
    balance = balance_of(order)
    if already_refunded is False and balance.disputed:
        _take_for_goodwill(order, balance.unexplained)
    return _answered(order, balance.unexplained, already_refunded)


def keep_answers_through_dispute(order: Order, payment: Payment) -> None:
    """Before a dispute ends a refund that staff chose to send as well as one at the gateway."""
    refunds = last_refunds().filter(payment=payment)
    outside = refunds.filter(MADE_OUTSIDE).order_by("created_at").first()
    unsent = refunds.filter(UNSETTLED, ~MADE_OUTSIDE)
    if outside and payment.applied and unsent.filter(created_at__gt=outside.created_at).exists():
        _take_for_goodwill(order, received_unexplained(order))


def _take_for_goodwill(order: Order, unexplained: int) -> None:
    """A dispute may hold a refund back, and this money must not pass for that one later."""
    if unexplained:
        request_id = f"{OUTSIDE_CAUSE}{uuid4()}"
        order.paid_order.goodwillrefunds.create(request_id=request_id, amount=unexplained)


class Received(NamedTuple):
    credit: int
    disputed: int


def received_for_goods(order: Order, already_refunded: bool | None) -> Received:
    """The same for a return or a cancellation, which a dispute of a part may have paid for too."""
    return Received(credit_for(order, already_refunded), balance_of(order).disputed_ahead)


def credit_for_failed(order: Order, failed: Refund, already_refunded: bool | None) -> int:
    """How much of a failed refund the customer has had."""
    if failed.payment.applied and (again := made_anew(order, failed)):
        if already_refunded is None:
            text = _(
                "Nothing was done, because %(amount)s of %(order)s was refunded since. "
                "On the order's page, say whether that was for this."
            )
            facts = {"order": order, "amount": format_money(again.amount, order.currency)}
            raise WrongState(text % facts, unexplained=again.amount)
        if already_refunded:
            # It was no goodwill after all, but kept the promise that the failed one was for.
            order.goodwillrefunds.filter(pk=again.pk).update(amount=0)
            return failed.net_amount
    unexplained = received_unexplained(order) if failed.payment.applied else 0
    return min(_answered(order, unexplained, already_refunded), failed.net_amount)


def made_anew(order: Order, failed: Refund) -> GoodwillRefund | None:
    """Staff who hear that a refund has not come may refund its amount before it is seen to fail."""
    later = failed.payment.refunds.filter(
        created_at__gt=failed.created_at, amount=failed.net_amount
    )
    causes = set(later.exclude(status=Status.FAILED).values_list("cause", flat=True))
    same = order.goodwillrefunds.filter(amount=failed.net_amount)
    return next((each for each in same if each.cause in causes), None)


def received_unexplained(order: Order) -> int:
    """A refund at the gateway that failed has reached nobody, and so makes up for no other."""
    balance, failed = balance_of(order), failed_refunds(order.pk)
    lost = sum(each.net_amount for each in failed if each.cause.startswith(OUTSIDE_CAUSE))
    return max(min(balance.unexplained, balance.outside - lost), 0)


def require_no_failed_refund(order: Order) -> None:
    if failed := failed_refunds(order.pk):
        text = _(
            "A refund of %(amount)s failed, and is still owed. Send that one again, "
            "or say that this one is for something else."
        )
        amount = format_money(sum(each.net_amount for each in failed), order.currency)
        ids = [str(each.pk) for each in failed]
        raise WrongState(text % {"amount": amount}, failed_refunds=ids)


def _answered(order: Order, unexplained: int, already_refunded: bool | None) -> int:
    facts = {"order": order.paid_order, "amount": format_money(unexplained, order.currency)}
    if unexplained and already_refunded is None:
        text = _(
            "Nothing was done, because %(amount)s of %(order)s was refunded at the gateway. "
            "On the order's page, say whether that was for this."
        )
        raise WrongState(text % facts, unexplained=unexplained)
    if already_refunded and not unexplained:
        text = _(
            "Nothing was done, because the gateway shows no refund of %(order)s "
            "that is not accounted for."
        )
        raise WrongState(text % facts, unexplained=0)
    return unexplained if already_refunded else 0
