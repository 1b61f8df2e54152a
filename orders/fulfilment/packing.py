"""Handing an order's lines to whoever packs them, each line once."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import WrongState
from core.phrases import phrase
from orders import events
from orders.after_sale import in_words
from orders.locks import lock_free_orders, lock_order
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
            start_packing([order], actor)
    return order


def pick_free_orders(*, order_ids: Sequence[int], batch: PickBatch, actor: str) -> list[int]:
    """In one transaction, which waits for no order. Gives those that somebody else had locked."""
    with bounded_transaction():
        orders = sorted(lock_free_orders(order_ids), key=lambda order: order.pk)
        _pick(orders, batch, actor)
    return sorted(set(order_ids) - {order.pk for order in orders})


def pick_order(*, order_id: int, batch: PickBatch, actor: str) -> None:
    with bounded_transaction():
        _pick([lock_order(order_id)], batch, actor)


def _pick(orders: list[Order], batch: PickBatch, actor: str) -> None:
    """Leaves out an order if another list, a cancellation or a flag got there first."""
    lines = list(lines_to_pick().filter(NOT_FLAGGED, order__in=orders))
    _mark_picked(lines, batch)
    lines_of = defaultdict(list)
    for line in lines:
        lines_of[line.order_id].append(line)
    picked = [order for order in orders if order.pk in lines_of]
    for order in picked:
        if order.status == Order.Status.PACKING:
            units = in_words((line, line.unshipped_quantity) for line in lines_of[order.pk])
            order.save_changes()
            events.record(order, phrase("Packing %(units)s.", units=units), actor=actor)
    start_packing([order for order in picked if order.status == Order.Status.PAID], actor)


def start_packing(orders: Sequence[Order], actor: str) -> None:
    now, ids = timezone.now(), [order.pk for order in orders]
    Order.objects.filter(pk__in=ids).update(status=Order.Status.PACKING, updated_at=now)
    for order in orders:
        order.status, order.updated_at = Order.Status.PACKING, now
    events.record_for_each(ids, phrase("Packing."), actor=actor)
    events.publish_for_each(orders, "order.packing")


def outdate_pick_list(order: Order) -> None:
    """Under the order's lock, for a change that makes a printed list wrong."""
    PickedLine.objects.filter(line__order=order).update(changed=True)


def _mark_picked(lines: list[OrderLine], batch: PickBatch | None) -> None:
    today = timezone.localdate()
    PickedLine.objects.bulk_create(
        [PickedLine(line=line, batch=batch, picked_on=today) for line in lines],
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
