"""What staff must say before the shop sends a refund that may repeat another.

The questions are about money that went back at the gateway, and about refunds that failed. All of
it runs under the lock of the order that was paid.
"""

from typing import NamedTuple
from uuid import uuid4

from django.utils.translation import gettext as _

from core.errors import WrongState
from core.money import format_money
from orders.models import Order
from orders.refunds.balances import balance_of
from payments.models import OUTSIDE_CAUSE, Refund
from payments.selectors import failed_refunds


def credit_for(order: Order, already_refunded: bool | None) -> int:
    """How much of a new refund the customer has had. Ask before the change itself is written.

    Paying as well leaves the question open, since that money may be for the next return.
    """
    balance = balance_of(order)
    if already_refunded is False and balance.unexplained and balance.disputed:
        # The dispute may hold this refund back, and the other must not pass for it later.
        request_id = f"{OUTSIDE_CAUSE}{uuid4()}"
        order.paid_order.goodwillrefunds.create(request_id=request_id, amount=balance.unexplained)
    return _answered(order, balance.unexplained, already_refunded)


class Received(NamedTuple):
    credit: int
    disputed: int


def received_for_goods(order: Order, already_refunded: bool | None) -> Received:
    """The same for a return or a cancellation, which a dispute of a part may have paid for too."""
    return Received(credit_for(order, already_refunded), balance_of(order).disputed_ahead)


def credit_for_failed(order: Order, failed: Refund, already_refunded: bool | None) -> int:
    """How much of a failed refund the customer has had."""
    unexplained = received_unexplained(order) if failed.payment.applied else 0
    return min(_answered(order, unexplained, already_refunded), failed.net_amount)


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
