"""Taking some units off a paid order. They are refunded, and go back on sale."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.idempotency import fingerprint
from core.phrases import phrase
from inventory import services as inventory
from orders import events
from orders.models import Cancellation, CancellationLine, Order
from orders.models.lines import units_by_stock
from orders.services.after_sale.changes import (
    LineUnits,
    Units,
    choose_units,
    count_units,
    in_words,
    made_before,
    require_text,
    require_unshipped_units,
    shares_of,
    unshipped_units,
)
from orders.services.after_sale.packing import outdate_pick_list
from orders.services.locks import lock_order
from orders.services.refunding import left_to_refund, owe_refund, send_refund
from payments.models import Refund


def cancel_units(
    *, order_id: int, request_id: str, lines: Sequence[LineUnits], actor: str, reason: str = ""
) -> tuple[Cancellation, bool]:
    """The cancellation, and whether this call made it."""
    require_text("reason", reason)
    digest = fingerprint(lines, reason)
    with bounded_transaction():
        order = lock_order(order_id)
        if earlier := made_before(order.cancellations, request_id, digest):
            return earlier, False
        require_unshipped_units(order)
        too_many = _("%(left)d of %(line)s can be cancelled.")
        units = choose_units(order, lines, unshipped_units(order), too_many)
        cancellation = order.cancellations.create(
            request_id=request_id, request_digest=digest, reason=reason
        )
        refund = take_off(order, cancellation, units, actor)
    if refund:
        send_refund(refund)
    return cancellation, True


def price_cancellation(order: Order, units: Units) -> int:
    """What cancelling these units would refund now. Writes nothing."""
    if units == unshipped_units(order) and not order.has_shipped_units:
        return left_to_refund(order)
    return min(sum(part.amount for part in shares_of(order, units).values()), left_to_refund(order))


def take_off(order: Order, cancellation: Cancellation, units: Units, actor: str) -> Refund | None:
    """Under the order's lock. Shipping is refunded only if nothing is ever going to be shipped."""
    lines = CancellationLine.objects.bulk_create(
        CancellationLine(
            cancellation=cancellation, line=line, quantity=units[line], **share._asdict()
        )
        for line, share in shares_of(order, units).items()
    )
    count_units(units, "cancelled_quantity")
    outdate_pick_list(order)
    amount, tax = sum(line.amount for line in lines), sum(line.tax for line in lines)
    if not unshipped_units(order):
        order.status = Order.Status.SHIPPED if order.has_shipped_units else Order.Status.CANCELLED
    if order.status == Order.Status.CANCELLED:
        amount, tax = order.total, order.tax
    refund = owe_refund(order, amount=amount, tax=tax, cause=cancellation.cause)
    _announce(order, cancellation, units, refund.amount if refund else 0, actor)
    inventory.unsell(units_by_stock(lines), cause=cancellation.cause, actor=actor)
    return refund


def _announce(
    order: Order, cancellation: Cancellation, units: Units, amount: int, actor: str
) -> None:
    order.save_changes(status=order.status)
    text = phrase("Cancelled %(units)s.", units=in_words(units.items()))
    text = events.with_reason(text, cancellation.reason)
    if order.status == Order.Status.CANCELLED:
        events.record(order, text, actor=actor, topic="order.cancelled", refunded=amount)
        return
    facts = {"cancellation": cancellation.pk, "amount": amount}
    events.record_update(order, text, actor=actor, change="units_cancelled", **facts)
    if order.status == Order.Status.SHIPPED:
        # The last parcel has turned out to be one that the buyer already knows of.
        known = {"shipment": None, "tracking_number": order.tracking_number}
        text = phrase("Nothing is left to ship.")
        events.record(order, text, actor=events.SYSTEM, topic="order.shipped", **known)
