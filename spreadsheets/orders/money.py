"""A month's money, from entries that are never edited, so that a closed month never changes."""

from collections.abc import Iterator

from django.db.models import Q

from core.money import to_major
from orders.models import Order
from payments.models import MoneyEntry
from spreadsheets.orders.months import within_month
from spreadsheets.tables import Rows, in_batches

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
