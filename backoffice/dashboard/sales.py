"""Orders and revenue over time."""

from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from django.db.models import Count, Sum
from django.db.models.functions import Trunc
from django.utils import timezone
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from orders.models import CancellationLine, Order
from orders.models.choices import PAID_STATUSES, REPLACEMENT_ORIGINS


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
    """Paid orders that still stand, by when they were paid, less their cancelled units.

    Returns and goodwill are not taken off. A replacement or an exchange is no sale.
    """
    starts = _step_starts(period)
    paid = Order.objects.filter(paid_at__gte=starts[0], status__in=PAID_STATUSES)
    paid = paid.exclude(origin__in=REPLACEMENT_ORIGINS)
    steps = paid.values_list(Trunc("paid_at", period.unit)).annotate(Count("pk"), Sum("total"))
    lines = CancellationLine.objects.filter(cancellation__order__in=paid).order_by()
    by_step = lines.values_list(Trunc("cancellation__order__paid_at", period.unit))
    cancelled = dict(by_step.annotate(Sum("amount")))
    sums = {
        start.replace(tzinfo=None): (orders, int(total - cancelled.get(start, 0)))
        for start, orders, total in steps
    }
    figures = [sums.get(start.replace(tzinfo=None), (0, 0)) for start in starts]
    most_orders, most_revenue = (max(column) for column in zip(*figures, strict=True))
    return {
        "orders": sum(orders for orders, _ in figures),
        "revenue": sum(revenue for _, revenue in figures),
        "most_orders": most_orders,
        "most_revenue": most_revenue,
        "bars": [
            {
                "time": start.strftime(period.time_format),
                "orders": orders,
                "revenue": revenue,
                "orders_height": round(100 * orders / (most_orders or 1)),
                "revenue_height": round(100 * revenue / (most_revenue or 1)),
            }
            for start, (orders, revenue) in zip(starts, figures, strict=True)
        ],
    }


def _step_starts(period: Period) -> list[datetime]:
    current = timezone.localtime().replace(second=0, microsecond=0)
    if period.unit != "minute":
        current = current.replace(minute=0, hour=0 if period.unit == "day" else current.hour)
    step = timedelta(**{f"{period.unit}s": 1})
    return [current - step * back for back in reversed(range(period.steps))]
