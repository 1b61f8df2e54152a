"""Which lines wait for a pick list, and which are being packed. Nothing here writes."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from orders.models import Order, OrderLine
from orders.models.lines import KEPT_UNITS

# A delay that is announced after picking undoes it, so the line is listed again on its new day.
_PICKED = Q(picked__isnull=False) & (Q(ships_on=None) | Q(ships_on__lte=F("picked__picked_on")))
NOT_FLAGGED = Q(order__flag="")


def lines_to_pick() -> QuerySet[OrderLine]:
    return _unshipped().filter(Q(ships_on=None) | Q(ships_on__lte=timezone.localdate()), ~_PICKED)


def lines_being_packed() -> QuerySet[OrderLine]:
    return _unshipped().filter(_PICKED)


def order_ids_of(lines: QuerySet[OrderLine]) -> QuerySet[OrderLine, int]:
    return lines.order_by("order_id").values_list("order_id", flat=True).distinct()


def _unshipped() -> QuerySet[OrderLine]:
    return OrderLine.objects.filter(
        order__status__in=[Order.Status.PAID, Order.Status.PACKING],
        requires_shipping=True,
        shipped_quantity__lt=KEPT_UNITS,
    )
