from collections.abc import Iterator
from typing import NamedTuple

from core.db import bounded_transaction
from core.errors import Conflict
from core.tables import Rows
from orders.files.lines import ADDRESS, ORDERS_AT_ONCE, address_cells, lines_of
from orders.models import Order
from orders.services import pack_order
from orders.services.locks import lock_order

# The last column is left blank: filled in, the list is a tracking file.
HEADER = [
    *("order", "sku", "title", "options", "quantity"),
    *(*ADDRESS, "email", "shipping_method", "tracking_number"),
]


class PickList(NamedTuple):
    rows: Rows
    left_out: list[str]


def pick_list(
    *, actor: str, limit: int | None = None, dry_run: bool = False, reprint: bool = False
) -> PickList:
    """Orders are moved before they are listed, so nobody packs one that was just cancelled."""
    status = Order.Status.PACKING if reprint else Order.Status.PAID
    ids = list(
        Order.objects.filter(status=status).order_by("pk").values_list("pk", flat=True)[:limit]
    )
    if dry_run or reprint:
        return PickList(_rows(ids), [])
    taken, left_out = [], []
    for order_id in ids:
        try:
            if _take(order_id, actor):
                taken.append(order_id)
        except Conflict as refusal:
            left_out.append(f"Order {order_id}: {refusal.detail}")
    return PickList(_rows(taken), left_out)


def _take(order_id: int, actor: str) -> bool:
    """False if another list, or a cancellation, got there first."""
    with bounded_transaction():
        if lock_order(order_id).status != Order.Status.PAID:
            return False
        pack_order(order_id=order_id, actor=actor)
    return True


def _rows(ids: list[int]) -> Iterator[list[object]]:
    yield [*HEADER]
    for start in range(0, len(ids), ORDERS_AT_ONCE):
        orders = list(Order.objects.filter(pk__in=ids[start : start + ORDERS_AT_ONCE]))
        for order, line in lines_of(orders):
            goods = [line.sku, line.title, line.label, line.quantity]
            delivery = [*address_cells(order), order.email, order.shipping_method_name]
            yield [order.pk, *goods, *delivery, None]
