"""Orders and revenue over time, and how much the packers have before them."""

from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from django.db.models import Aggregate, Count, QuerySet, Sum
from django.db.models.functions import Trunc
from django.utils import timezone
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from orders.fulfilment.packing import NOT_FLAGGED, lines_being_packed, lines_to_pick, order_ids_of
from orders.models import Order
from orders.models.choices import PAID_STATUSES, REPLACEMENT_ORIGINS
from orders.refunds.balances import owed_to_customers
from payments.selectors import revenue_entries


class Period(NamedTuple):
    label: StrOrPromise
    step_name: StrOrPromise
    unit: Literal["minute", "hour", "day"]
    steps: int
    time_format: str
    cache_seconds: int  # A longer period reads more orders, so it is read less often.


PERIODS = {
    "hour": Period(gettext_lazy("Last hour"), gettext_lazy("minute"), "minute", 60, "%H:%M", 3),
    "day": Period(gettext_lazy("Last 24 hours"), gettext_lazy("hour"), "hour", 24, "%H:%M", 30),
    "month": Period(gettext_lazy("Last 30 days"), gettext_lazy("day"), "day", 30, "%d %b", 300),
}


def sales_over(period: Period) -> dict[str, Any]:
    """The paid orders that still stand, and the money that was booked, each by its own time.

    A replacement or an exchange is no sale.
    """
    starts = _step_starts(period)
    paid = Order.objects.filter(paid_at__gte=starts[0], status__in=PAID_STATUSES)
    paid = paid.exclude(origin__in=REPLACEMENT_ORIGINS)
    booked = revenue_entries().filter(booked_at__gte=starts[0])
    counts = _by_step(paid, Trunc("paid_at", period.unit), Count("pk"))
    sums = _by_step(booked, Trunc("booked_at", period.unit), Sum("amount"))
    steps = (start.replace(tzinfo=None) for start in starts)
    figures = [(counts.get(step, 0), sums.get(step, 0)) for step in steps]
    most_orders, most_revenue = (max(column) for column in zip(*figures, strict=True))
    return {
        "orders": sum(orders for orders, _ in figures),
        "revenue": sum(revenue for _, revenue in figures),
        "owed": owed_to_customers(),
        "most_orders": most_orders,
        "most_revenue": most_revenue,
        "bars": [
            {
                "time": start.strftime(period.time_format),
                "orders": orders,
                "revenue": revenue,
                "orders_height": round(100 * orders / (most_orders or 1)),
                "revenue_height": round(100 * max(revenue, 0) / max(most_revenue, 1)),
            }
            for start, (orders, revenue) in zip(starts, figures, strict=True)
        ],
    }


def _by_step(rows: QuerySet[Any], step: Trunc, figure: Aggregate) -> dict[datetime, int]:
    found = rows.values_list(step).annotate(figure)
    return {start.replace(tzinfo=None): int(value) for start, value in found}


def _step_starts(period: Period) -> list[datetime]:
    current = timezone.localtime().replace(second=0, microsecond=0)
    if period.unit != "minute":
        current = current.replace(minute=0, hour=0 if period.unit == "day" else current.hour)
    step = timedelta(**{f"{period.unit}s": 1})
    return [current - step * back for back in reversed(range(period.steps))]


def orders_to_ship() -> dict[str, int]:
    """The orders that the next pick lists would take, and those on the reprint."""
    return {
        "to_pick": order_ids_of(lines_to_pick().filter(NOT_FLAGGED)).count(),
        "being_packed": order_ids_of(lines_being_packed().filter(NOT_FLAGGED)).count(),
    }
