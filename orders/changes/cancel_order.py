from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.customers import customer_id_of
from accounts.models import User
from core.db import bounded_transaction
from core.errors import WrongState
from core.phrases import phrase
from inventory import services as inventory
from orders import events
from orders.after_sale import count_units, unshipped_units
from orders.changes.cancel_units import take_off
from orders.locks import lock_order, lock_with_paid_order
from orders.models import Cancellation, CancellationLine, Order
from orders.models.lines import units_by_stock
from orders.refunds.send import look_for_outside_refunds, owe_refund, send_refund
from orders.selectors import get_order
from payments.models import Refund
from payments.selectors import open_payment
from payments.services import ask_soon

_SHIPPED = gettext_lazy("This order has been shipped. It can be returned, but not cancelled.")


def cancel_order(*, customer: User, order_id: int) -> Order:
    with bounded_transaction():
        order = lock_order(order_id, customer_id=customer_id_of(customer))
        if reason := why_only_staff_cancel(order):
            raise WrongState(reason)
        refund = _cancel(order, events.CUSTOMER)
    if refund:
        send_refund(refund)
    return order


def why_only_staff_cancel(order: Order) -> str:
    """Empty if its buyer may cancel it, or nobody may."""
    if order.status == Order.Status.PACKING:
        return _("This order is being packed, so only the shop can cancel it.")
    if order.status != Order.Status.PAID:
        return ""
    if order.is_replacement:
        return _("Only the shop can cancel a replacement or an exchange.")
    # A ticket or a download may be in the buyer's hands from the moment that it is paid.
    if not all(line.requires_shipping for line in unshipped_units(order)):
        return _("This order has goods that are not shipped, so only the shop can cancel it.")
    return ""


def cancel_unpaid_order(*, customer: User, order_id: int) -> Order:
    """For someone who last saw it unpaid, and would not want a refund if it has since been paid."""
    with bounded_transaction():
        order = lock_order(order_id, customer_id=customer_id_of(customer))
        if order.is_paid:
            raise WrongState(_("This order has since been paid, so it was not cancelled."))
        _cancel(order, events.CUSTOMER)
    return order


def cancel_order_as_staff(
    *, order_id: int, actor: str, already_refunded: bool | None = None
) -> Order:
    """`already_refunded` is as for `cancel_units`. Refunding all that is left needs no answer."""
    if refunds_a_part(get_order(order_id)):
        look_for_outside_refunds(order_id)
    with bounded_transaction():
        order = lock_with_paid_order(order_id)
        if refunds_a_part(order):
            refund = _cancel_rest(order, actor, already_refunded)
        else:
            refund = _cancel(order, actor)
    if refund:
        send_refund(refund)
    return order


def refunds_a_part(order: Order) -> bool:
    """Whether cancelling it refunds only its unshipped units, and not the whole payment."""
    return order.has_shipped_units or (order.is_replacement and order.is_paid)


def _cancel_rest(order: Order, actor: str, already_refunded: bool | None) -> Refund | None:
    if units := unshipped_units(order):
        return take_off(order, Cancellation(), units, actor, already_refunded)
    if order.cancellations.filter(request_id="").exists():
        return None  # This request is a repeat.
    raise WrongState(str(_SHIPPED))


def _cancel(order: Order, actor: str) -> Refund | None:
    """The coupon and the purchase limit come back with the status."""
    if order.status == Order.Status.CANCELLED:
        return None
    if order.status == Order.Status.SHIPPED:
        raise WrongState(str(_SHIPPED))
    was_paid, was_held = order.is_paid, order.status == Order.Status.PENDING
    order.save_changes(status=Order.Status.CANCELLED)
    refund = owe_refund(order, amount=order.total if was_paid else 0, tax=order.tax, cause="cancel")
    refunded = refund.amount if refund else 0
    events.record(
        order, phrase("Cancelled."), actor=actor, topic="order.cancelled", refunded=refunded
    )
    left = unshipped_units(order)
    units = units_by_stock(
        CancellationLine(line=line, quantity=count) for line, count in left.items()
    )
    count_units(left, "cancelled_quantity")
    if was_paid:
        inventory.unsell(units, cause=order.cause, actor=actor)
        return refund
    if attempt := open_payment(order.pk):
        ask_soon(attempt)  # To close the gateway's page, or refund money that is on its way.
    if was_held:
        inventory.release(units, cause=order.cause, actor=actor)
    return None
