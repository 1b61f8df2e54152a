"""Ships orders from a file. Every row is checked first; then each order has its own transaction."""

from typing import NamedTuple

from core.errors import Conflict
from orders.models import Order
from orders.models.changes import MAX_TRACKING_LENGTH
from orders.models.order import PAID_STATUSES
from orders.services import ship_order
from spreadsheets.tables import (
    Layout,
    Progress,
    ReadOptions,
    Report,
    Row,
    Source,
    Table,
    no_progress,
    read_table,
)
from spreadsheets.tables.reports import quoted

TRACKING = "tracking_number"
LAYOUT = Layout(
    name="tracking file",
    columns={
        "order": ["order id", "order number", "order no"],
        TRACKING: ["tracking", "tracking no", "tracking code", "tracking id"],
    },
    needs=[["order", TRACKING]],
)


class _Parcel(NamedTuple):
    row: Row
    order_id: int
    tracking_number: str


def import_tracking(
    source: Source,
    *,
    actor: str,
    dry_run: bool = False,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
) -> Report:
    table = read_table(source, [LAYOUT], options, progress)
    report = Report(counts=dict.fromkeys(["shipped", "corrected", "unchanged"], 0))
    checked = _check(_read_parcels(table))
    table.raise_errors()
    for done, (parcel, outcome) in enumerate(checked, 1):
        row, order_id, number = parcel
        try:
            if not dry_run and outcome != "unchanged":
                ship_order(order_id=order_id, actor=actor, tracking_number=number)
        except Conflict as refusal:  # Cancelled since the check, or held by someone else.
            report.failures.append(row.describe(refusal.detail, "order"))
            continue
        report.counts[outcome] += 1
        if outcome != "unchanged":
            report.note_change(row.describe(f"Order {order_id}: {outcome}, {quoted(number)}."))
        progress("Shipping", done, len(checked))
    if not checked:
        table.warn("No row has a tracking number.")
    report.warnings = table.warnings
    return report


def _read_parcels(table: Table) -> dict[int, _Parcel]:
    """An order may stand on several rows, as it does on the pick list."""
    parcels: dict[int, _Parcel] = {}
    blank: dict[int, Row] = {}
    for row in table.rows:
        order_id = row.identifier("order")
        number = row.code(TRACKING, MAX_TRACKING_LENGTH, needed=True).replace("\xa0", " ")
        if not row["order"] and number:
            row.refuse("It is blank.", "order")
        elif not number.isprintable():
            row.refuse("It has a line break or an invisible character.", TRACKING)
        elif order_id and not number:
            blank.setdefault(order_id, row)
        elif order_id:
            first = parcels.setdefault(order_id, _Parcel(row, order_id, number))
            if first.tracking_number != number:
                row.refuse(f"Row {first.row.number} gives this order another number.", TRACKING)
    for order_id in blank.keys() - parcels.keys():
        blank[order_id].warn(f"It is blank, so order {order_id} is left as it is.", TRACKING)
    return parcels


def _check(parcels: dict[int, _Parcel]) -> list[tuple[_Parcel, str]]:
    found = Order.objects.filter(pk__in=parcels).values_list("pk", "status", "tracking_number")
    orders = {pk: (status, number) for pk, status, number in found}
    checked = []
    for order_id, parcel in parcels.items():
        status, number = orders.get(order_id, ("", ""))
        if not status:
            parcel.row.refuse(f"There is no order {order_id}.", "order")
        elif status not in PAID_STATUSES:
            parcel.row.refuse(f"Order {order_id} is {status}, so it cannot be shipped.", "order")
        elif status != Order.Status.SHIPPED:
            checked.append((parcel, "shipped"))
        elif number == parcel.tracking_number:
            checked.append((parcel, "unchanged"))
        elif number.lstrip("0") == parcel.tracking_number:
            parcel.row.warn(f"A spreadsheet dropped the zeros of {number}, which stays.", TRACKING)
            checked.append((parcel, "unchanged"))
        else:
            checked.append((parcel, "corrected"))
    return checked
