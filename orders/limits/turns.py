"""While others wait in a product's waiting room, a turn is good for one order.

Counted from the orders, under the customer's lock. So cancelling an unpaid order gives the turn
back by itself, and cancelling a paid one does not.
"""

from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from orders.models import Order, OrderLine
from orders.order_requests import OrderRequest
from waiting_room.errors import NotAdmitted


class SpentTurns:
    """The turns that a batch's customers have ordered with, to which each new order is added."""

    def __init__(self, requests: Sequence[OrderRequest]) -> None:
        self._is_paid: dict[UUID | None, bool] = {}
        admissions = [each for request in requests for each in request.draft.admissions.values()]
        if contested := {each.turn_id for each in admissions if each.others_wait}:
            lines = _spending(contested, {request.customer_id for request in requests})
            for turn_id, paid_at in lines.values_list("turn_id", "order__paid_at"):
                self._add(turn_id, is_paid=paid_at is not None)

    def require_unspent(self, request: OrderRequest) -> None:
        for product_id, (turn_id, others_wait) in request.draft.admissions.items():
            if others_wait and turn_id in self._is_paid:
                if self._is_paid[turn_id]:
                    detail = _("You have used your turn. Join the queue again.")
                else:
                    detail = _("A turn is good for one order. Pay for yours, or cancel it first.")
                raise NotAdmitted(detail, product=product_id)

    def add(self, request: OrderRequest) -> None:
        for admission in request.draft.admissions.values():
            self._add(admission.turn_id, is_paid=request.draft.order.is_paid)

    def _add(self, turn_id: UUID | None, *, is_paid: bool) -> None:
        self._is_paid[turn_id] = is_paid or self._is_paid.get(turn_id, False)


def turns_of(orders: Iterable[Order]) -> set[UUID]:
    return {line.turn_id for order in orders for line in order.items if line.turn_id}


def turn_was_spent_again(order: Order) -> bool:
    """Whether another order took this one's turn after its hold had lapsed."""
    if not order.customer_id or not (turn_ids := turns_of([order])):
        return False
    lines = _spending(turn_ids, [order.customer_id])
    return lines.filter(order__created_at__gte=order.expires_at).exclude(order=order).exists()


def _spending(turn_ids: Collection[UUID], customer_ids: Collection[int]) -> QuerySet[OrderLine]:
    spends = Q(order__status=Order.Status.PENDING) | Q(order__paid_at__isnull=False)
    return OrderLine.objects.filter(spends, order__customer__in=customer_ids, turn_id__in=turn_ids)
