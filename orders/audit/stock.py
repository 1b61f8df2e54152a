"""Stock counters against the orders that hold, bought and shipped the units."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import (
    Q,
    Sum,
)

from core.audit import Difference
from inventory.models import Stock
from orders.models import Order, OrderLine, ReturnLine
from orders.models.choices import PAID_STATUSES
from orders.models.lines import KEPT_UNITS


def differences() -> Iterator[Difference]:
    expected: defaultdict[int, dict[str, int]] = defaultdict(
        lambda: {"reserved": 0, "sold": 0, "shipped": 0}
    )
    by_stock = OrderLine.objects.exclude(stock=None).order_by().values("stock")
    for row in by_stock.annotate(
        reserved=Sum("quantity", filter=Q(order__status=Order.Status.PENDING), default=0),
        sold=Sum(KEPT_UNITS, filter=Q(order__status__in=PAID_STATUSES), default=0),
        shipped=Sum("shipped_quantity", filter=Q(order__status__in=PAID_STATUSES), default=0),
    ):
        expected[row["stock"]] = {name: row[name] for name in ("reserved", "sold", "shipped")}
    restocked = ReturnLine.objects.filter(returned_in__restocked=True).order_by()
    for stock_id, units in restocked.values_list("line__stock").annotate(Sum("quantity")):
        expected[stock_id]["sold"] -= units
        expected[stock_id]["shipped"] -= units
    for stock in Stock.objects.order_by("pk").iterator():
        for counter, units in expected[stock.pk].items():
            if (stored := getattr(stock, counter)) != units:
                detail = f"{counter} is {stored}, but its orders add up to {units}"
                yield Difference("stock_orders", f"stock {stock.pk}", detail)
