"""The orders that wait for a product's ship date."""

from datetime import date

from django.db.models import Q, QuerySet

from orders.models import Order, OrderLine
from orders.models.lines import KEPT_UNITS

_OPEN = (Order.Status.PENDING, Order.Status.PAID, Order.Status.PACKING)


def waiting_lines(product_id: int, *, due_on: date | None = None) -> QuerySet[OrderLine]:
    """Unshipped pre-orders, and what was ordered since `due_on` and so waits for the same goods."""
    is_waiting = Q(ships_on__isnull=False)
    if due_on:
        is_waiting |= Q(order__created_at__date__gte=due_on)
    return OrderLine.objects.filter(
        is_waiting,
        variant__product=product_id,
        order__status__in=_OPEN,
        shipped_quantity__lt=KEPT_UNITS,
    )
