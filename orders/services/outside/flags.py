"""A flag keeps an order off the pick list until staff have seen what became of its money."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import WrongState
from orders import events
from orders.models import Order
from orders.services.locks import lock_order
from payments.models import MADE_OUTSIDE, Dispute, Refund


def raise_flag(order: Order, flag: str) -> None:
    """A dispute outranks a refund, because it has to be answered."""
    order.save_changes(flag=order.flag if order.flag == Order.Flag.DISPUTED else flag)


def clear_flag(*, order_id: int, actor: str, version: int | None = None) -> bool:
    """False if there was none. Give the `flag_version` that was shown, to spare a newer flag."""
    with bounded_transaction():
        order = lock_order(order_id)
        if not order.flag:
            return False
        if version is not None and version != flag_version(order):
            raise WrongState(
                _("The gateway has reported more since you looked, so the flag was not cleared.")
            )
        text = _("Cleared the flag: %(flag)s.") % {"flag": order.get_flag_display()}
        order.save_changes(flag="")
        events.record_update(order, text, actor=actor, change="flag_cleared")
    return True


def flag_version(order: Order) -> int:
    """It grows with each refund from outside, and with each step of a dispute."""
    steps = sum(
        1 + bool(each.withdrawn) + bool(each.given_back) + (each.status != Dispute.Status.OPEN)
        for each in disputes_of(order)
    )
    return outside_refunds_of(order).count() + steps


def outside_refunds_of(order: Order) -> QuerySet[Refund]:
    return Refund.objects.filter(MADE_OUTSIDE, payment__subject=order.pk).select_related("payment")


def disputes_of(order: Order) -> QuerySet[Dispute]:
    return Dispute.objects.filter(payment__subject=order.pk).select_related("payment")
