"""Orders with their lines, a bounded number at a time however large an order is."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from orders.models import Order, OrderLine
from spreadsheets.tables import in_batches

ADDRESS = ["name", "line1", "line2", "city", "region", "postal_code", "country", "phone"]
ORDERS_AT_ONCE = 500

_LINE_FIELDS = [field.attname for field in OrderLine._meta.concrete_fields]


def lines_of(
    orders: Sequence[Order], *, among: QuerySet[OrderLine] | None = None
) -> Iterator[tuple[Order, Any]]:
    """Lines come as named tuples, which cost a fraction of what model instances do."""
    by_id = {order.pk: order for order in orders}
    among = OrderLine.objects.all() if among is None else among
    lines = among.filter(order__in=list(by_id)).values_list(*_LINE_FIELDS, named=True)
    for batch in in_batches(lines, by="order_id", size=5000):
        for line in batch:
            yield by_id[line.order_id], line


def address_cells(order: Order) -> list[object]:
    return [(order.address or {}).get(part) for part in ADDRESS]


def metadata_cell(order: Order) -> str:
    return json.dumps(order.metadata, ensure_ascii=False) if order.metadata else ""
