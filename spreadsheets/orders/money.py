"""A month's money, from entries that are never edited, so that a closed month never changes."""

import re
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import Invalid
from core.money import to_major
from orders.models import Order
from payments.models import MoneyEntry
from spreadsheets.tables import Rows, in_batches
from spreadsheets.tables.reports import quoted

HEADER = ["date", "order", "kind", "amount", "currency", "reference", "tax", "gateway"]


def export_money(*, month: str) -> Rows:
    return _rows(within_month("booked_at", month))


def _rows(in_month: Q) -> Iterator[list[object]]:
    yield [*HEADER]
    entries = MoneyEntry.objects.filter(in_month).select_related("payment", "refund", "dispute")
    for batch in in_batches(entries, by="booked_at"):
        orders = Order.objects.filter(pk__in={entry.payment.subject for entry in batch})
        taxes = dict(orders.values_list("pk", "tax"))
        for entry in batch:
            yield _row(entry, order_tax=taxes.get(entry.payment.subject, 0))


def _row(entry: MoneyEntry, *, order_tax: int) -> list[object]:
    payment = entry.payment
    tax = order_tax if entry.kind == MoneyEntry.Kind.CHARGE else entry.tax
    return [
        entry.booked_at,
        payment.subject,
        # Money that paid for nothing, and its way back, are no sale and no sales refund.
        entry.kind if payment.applied else f"late_{entry.kind}",
        to_major(entry.amount, payment.currency),
        payment.currency,
        (entry.refund or entry.dispute or payment).reference,
        to_major(tax if payment.applied else 0, payment.currency),
        payment.gateway,
    ]


def within_month(field: str, month: str) -> Q:
    """`month` is YYYY-MM, and runs from midnight to midnight in the shop's time zone."""
    if not (found := re.fullmatch(r"([12]\d{3})-(0?[1-9]|1[0-2])", month.strip())):
        raise Invalid.field(
            "month", _("%(month)s is not a month. Write it as YYYY-MM.") % {"month": quoted(month)}
        )
    year, number, zone = int(found[1]), int(found[2]), timezone.get_default_timezone()
    start = datetime(year, number, 1, tzinfo=zone)
    end = datetime(year + number // 12, number % 12 + 1, 1, tzinfo=zone)
    return Q(**{f"{field}__gte": start, f"{field}__lt": end})
