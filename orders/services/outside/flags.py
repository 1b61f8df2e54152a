"""A flag keeps an order off the pick list until staff have seen what became of its money."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import WrongState
from core.languages import in_language
from core.phrases import phrase
from orders import events
from orders.models import Order
from orders.services.locks import lock_order
from payments.models import MADE_OUTSIDE, Dispute, Refund


@dataclass(frozen=True)
class FlagDetails:
    flag: str
    refunds: list[Refund]
    disputes: list[Dispute]

    @property
    def version(self) -> int:
        """It grows with each refund from outside, and with each step of a dispute."""
        return len(self.refunds) + sum(
            1 + bool(each.withdrawn) + bool(each.given_back) + (each.status != Dispute.Status.OPEN)
            for each in self.disputes
        )


def raise_flag(order: Order, flag: str) -> None:
    """A dispute outranks a refund, because it has to be answered."""
    order.save_changes(flag=order.flag if order.flag == Order.Flag.DISPUTED else flag)


def clear_flag(*, order_id: int, actor: str, version: int | None = None) -> bool:
    """False if there was none. Give the `version` that was shown, to spare a newer flag."""
    with bounded_transaction():
        order = lock_order(order_id)
        if not order.flag:
            return False
        if version is not None and version != flag_details(order).version:
            raise WrongState(
                _("The gateway has reported more since you looked, so the flag was not cleared.")
            )
        with in_language("en"):
            flag = phrase(order.get_flag_display())
        text = phrase("Cleared the flag: %(flag)s.", flag=flag)
        order.save_changes(flag="")
        events.record_update(order, text, actor=actor, change="flag_cleared")
    return True


def flag_details(order: Order) -> FlagDetails:
    of_order = Q(payment__subject=order.pk)
    refunds = Refund.objects.filter(of_order, MADE_OUTSIDE).select_related("payment")
    disputes = Dispute.objects.filter(of_order).select_related("payment")
    return FlagDetails(order.flag, [each for each in refunds if each.is_outside], list(disputes))
