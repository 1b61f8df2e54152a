"""Where an order stands for its buyer, which is more than its status says."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Sum
from django.utils.translation import gettext_lazy as _

from orders.models import Order, Return, ReturnLine

_LABELS = {
    "confirmed": _("Confirmed"),
    "on_hold": _("On hold"),
    "partly_shipped": _("Partly shipped"),
    "partly_returned": _("Partly returned"),
    "returned": _("Returned"),
    "partly_exchanged": _("Partly exchanged"),
    "exchanged": _("Exchanged"),
}


class Standing(NamedTuple):
    name: str  # The order's status, or a key of `_LABELS`.
    label: str


def standings_of(orders: Sequence[Order]) -> list[Standing]:
    exchanged = _exchanged_units([order for order in orders if _returned_units(order)])
    names = [_name_of(order, exchanged.get(order.pk, 0)) for order in orders]
    return [
        Standing(name, str(_LABELS.get(name) or order.status_label))
        for order, name in zip(orders, names, strict=True)
    ]


def _name_of(order: Order, exchanged: int) -> str:
    if order.status == Order.Status.SHIPPED:
        if not (returned := _returned_units(order)):
            return order.status
        name = "exchanged" if exchanged == returned else "returned"
        shipped = sum(line.shipped_quantity for line in order.items)
        return name if returned == shipped else f"partly_{name}"
    if order.is_paid and order.has_shipped_units:
        return "partly_shipped"
    if order.is_paid and order.flag:
        return "on_hold"
    if order.status == Order.Status.PAID and order.is_replacement:
        return "confirmed"
    return order.status


def _returned_units(order: Order) -> int:
    return sum(line.returned_quantity for line in order.items)


def _exchanged_units(orders: Sequence[Order]) -> dict[int, int]:
    if not orders:
        return {}
    lines = ReturnLine.objects.filter(
        returned_in__order__in=orders,
        returned_in__status=Return.Status.APPROVED,
        exchange_for__isnull=False,
    )
    return dict(lines.values_list("returned_in__order").annotate(units=Sum("quantity")))
