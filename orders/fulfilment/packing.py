"""Handing an order's lines to whoever packs them, each line once."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import WrongState
from core.phrases import phrase
from orders import events
from orders.after_sale import in_words
from orders.locks import lock_order
from orders.models import Order, OrderLine, PickBatch, PickedLine
from orders.models.choices import UNSHIPPED_STATUSES
from orders.models.lines import KEPT_UNITS
from orders.refunds.flags import require_no_flag

# A delay that is announced after picking undoes it, so the line is listed again on its new day.
_PICKED = Q(picked__isnull=False) & (Q(ships_on=None) | Q(ships_on__lte=F("picked__picked_on")))
NOT_FLAGGED = Q(order__flag="")


def pack_order(*, order_id: int, actor: str, despite_flag: bool = False) -> Order:
    """From here on the customer can no longer cancel, and no pick list takes what is due now."""
    with bounded_transaction():
        order = lock_order(order_id)
        if order.status not in UNSHIPPED_STATUSES:
            raise WrongState(
                _("%(order)s is %(status)s, so it cannot be packed.")
                % {"order": order, "status": order.get_status_display().lower()}
            )
        if order.status == Order.Status.PACKING and despite_flag:
            return order  # A repeat, which is not to be on the timeline twice.
        require_no_flag(order, despite_flag=despite_flag, actor=actor)
        if order.status == Order.Status.PAID:
            _mark_picked(list(lines_to_pick().filter(order=order)), None)
            start_packing(order, actor)
    return order


def pick_order(*, order_id: int, batch: PickBatch, actor: str) -> None:
    """Does nothing if another list, a cancellation or a flag got there first."""
    with bounded_transaction():
        order = lock_order(order_id)
        if not (lines := list(lines_to_pick().filter(NOT_FLAGGED, order=order))):
            return
        _mark_picked(lines, batch)
        if order.status == Order.Status.PAID:
            start_packing(order, actor)
        else:
            units = in_words((line, line.unshipped_quantity) for line in lines)
            order.save_changes()
            events.record(order, phrase("Packing %(units)s.", units=units), actor=actor)


def start_packing(order: Order, actor: str) -> None:
    order.save_changes(status=Order.Status.PACKING)
    events.record(order, phrase("Packing."), actor=actor, topic="order.packing")


def outdate_pick_list(order: Order) -> None:
    """Under the order's lock, for a change that makes a printed list wrong."""
    PickedLine.objects.filter(line__order=order).update(changed=True)


def _mark_picked(lines: list[OrderLine], batch: PickBatch | None) -> None:
    PickedLine.objects.bulk_create(
        [PickedLine(line=line, batch=batch, picked_on=timezone.localdate()) for line in lines],
        update_conflicts=True,
        unique_fields=["line"],
        update_fields=["batch", "picked_on", "changed"],
    )


def lines_to_pick() -> QuerySet[OrderLine]:
    return _unshipped().filter(Q(ships_on=None) | Q(ships_on__lte=timezone.localdate()), ~_PICKED)


def lines_being_packed() -> QuerySet[OrderLine]:
    return _unshipped().filter(_PICKED)


def order_ids_of(lines: QuerySet[OrderLine]) -> QuerySet[OrderLine, int]:
    return lines.order_by("order_id").values_list("order_id", flat=True).distinct()


def _unshipped() -> QuerySet[OrderLine]:
    return OrderLine.objects.filter(
        order__status__in=UNSHIPPED_STATUSES,
        requires_shipping=True,
        shipped_quantity__lt=KEPT_UNITS,
    )
