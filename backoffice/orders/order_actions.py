"""What the buttons on orders do. The services can be repeated; these say when nothing changed."""

from collections.abc import Iterable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from backoffice.base.model_admin import NothingToDo, act_on_each
from backoffice.base.submissions import was_shown
from backoffice.orders.already_refunded import answer_in
from backoffice.orders.warnings import shipping_warnings
from backoffice.payments.refund_failures import report_failed_refund
from core.errors import WrongState
from core.money import format_money
from orders import services
from orders.after_sale import unshipped_units
from orders.changes.cancel_units import price_cancellation
from orders.models import Order
from orders.selectors import get_order


def pack(request: HttpRequest, orders: Iterable[Order]) -> None:
    def pack_one(order: Order) -> None:
        if order.status == Order.Status.PACKING:
            raise NothingToDo(_("%(order)s is being packed already.") % {"order": order})
        services.pack_order(order_id=order.pk, actor=str(request.user))

    act_on_each(request, orders, pack_one, done=_("Now packing"))
    if request.POST.get("tracking_number", "").strip():
        messages.warning(request, _("The tracking number was not saved. Give it when you ship."))
    elif request.POST.get("carrier", "").strip():
        messages.warning(request, _("The carrier was not saved. Give it when you ship."))


def ship(request: HttpRequest, orders: Iterable[Order]) -> None:
    """Only an order's own page has a tracking number, so a correction is of one order."""
    orders, number = list(orders), request.POST.get("tracking_number", "").strip()
    carrier = request.POST.get("carrier", "").strip()

    def ship_one(order: Order) -> None:
        if order.status == Order.Status.SHIPPED:
            _require_correction(request, order, number)
        elif order.is_paid and (warnings := shipping_warnings(order, unshipped_units(order))):
            text = _("%(order)s was not shipped. %(warning)s Open it to ship it anyway.")
            raise NothingToDo(text % {"order": order, "warning": warnings[0]})
        services.ship_order(
            order_id=order.pk, actor=str(request.user), carrier=carrier, tracking_number=number
        )

    correcting = number and all(order.status == Order.Status.SHIPPED for order in orders)
    done = _("Tracking number changed") if correcting else _("Shipped")
    if not correcting and not any(order.requires_shipping for order in orders):
        done = _("Delivered")
    act_on_each(request, orders, ship_one, done=done)


def _require_correction(request: HttpRequest, order: Order, number: str) -> None:
    is_as_shown = was_shown(request, order.tracking_number)
    if not number and is_as_shown and order.tracking_number:
        raise NothingToDo(_("A tracking number can be corrected, but not removed."))
    if number in {"", order.tracking_number}:
        raise NothingToDo(_("%(order)s has been shipped already.") % {"order": order})
    if not is_as_shown:
        message = _(
            "%(order)s was given the tracking number %(theirs)s after you opened the page, "
            "so %(yours)s was not saved."
        )
        numbers = {"theirs": order.tracking_number, "yours": number}
        raise WrongState(message % {"order": order, **numbers})


def cancel(request: HttpRequest, orders: Iterable[Order]) -> None:
    """`refunding` has an "order:amount" for each refund that the page announced."""
    announced = dict(each.partition(":")[::2] for each in request.POST.get("refunding", "").split())
    act_on_each(request, orders, partial(_cancel_one, request, announced), done=_("Cancelled"))


def _cancel_one(request: HttpRequest, announced: dict[str, str], order: Order) -> None:
    order = get_order(order.pk)  # The refunds before it may have taken a while.
    of_the_rest = order.cancellations.filter(request_id="")
    if order.status == Order.Status.CANCELLED:
        raise NothingToDo(_("%(order)s has been cancelled already.") % {"order": order})
    if of_the_rest.exists():
        raise NothingToDo(_("The rest of %(order)s has been cancelled already.") % {"order": order})
    _require_as_announced(order, announced.get(str(order.pk)))
    services.cancel_order_as_staff(
        order_id=order.pk, actor=str(request.user), already_refunded=answer_in(request)
    )
    rest = of_the_rest.first()
    report_failed_refund(request, order_id=order.pk, cause=rest.cause if rest else "cancel")


def _require_as_announced(order: Order, announced: str | None) -> None:
    if (refund := refund_on_cancelling(order)) is None:
        return
    if announced is None:
        message = _("%(order)s has been paid since you looked, so it was not cancelled.")
        raise WrongState(message % {"order": order})
    if announced != str(refund):
        message = _(
            "%(order)s has changed since you looked, so it was not cancelled. "
            "Cancelling it now would refund %(amount)s."
        )
        raise WrongState(message % {"order": order, "amount": format_money(refund, order.currency)})


def refund_on_cancelling(order: Order) -> int | None:
    """None unless it is paid and can be cancelled."""
    if order.status not in {Order.Status.PAID, Order.Status.PACKING}:
        return None
    is_disputed = any(payment.disputes.all() for payment in order.payments)
    if not (order.refunds or is_disputed or order.has_shipped_units or order.is_replacement):
        return order.total  # Spares a long list its queries.
    return price_cancellation(order, unshipped_units(order))
