"""Sending a paid order to another address. What was paid stays as it is."""

from copy import copy

from django.utils.translation import gettext as _

from addresses import Address
from core.db import bounded_transaction
from core.errors import WrongState
from core.phrases import phrase
from orders import events
from orders.after_sale import require_unshipped_units
from orders.fulfilment.packing import outdate_pick_list
from orders.limits import lock_limits, require_within_limits
from orders.limits.base import Occasion
from orders.locks import lock_customer_of, lock_replacements, lock_with_paid_order
from orders.models import Order
from orders.models.choices import UNSHIPPED_STATUSES


def at_address(order: Order, address: Address) -> Order:
    moved = copy(order)
    moved.address = dict(address)
    return moved


def require_redirectable(order: Order, *, by_customer: bool) -> None:
    require_unshipped_units(order)
    if by_customer and order.status == Order.Status.PACKING:
        raise WrongState(_("This order is being packed, so only the shop can change its address."))


def redirect(moved: Order, *, actor: str, customer_id: int | None = None) -> Order:
    with bounded_transaction():
        lock_customer_of(moved.pk)
        lock_limits(moved, Occasion.NEW_ADDRESS)
        order = lock_with_paid_order(moved.pk, customer_id=customer_id)
        require_redirectable(order, by_customer=customer_id is not None)
        if order.address != moved.address:
            for each in (order, *_waiting_replacements(order)):
                each.save_changes(address=moved.address)
                outdate_pick_list(each)
                text = phrase("Changed the address.")
                events.record_update(each, text, actor=actor, change="address")
            if not order.is_replacement:
                require_within_limits(order, Occasion.NEW_ADDRESS)
    return order


def _waiting_replacements(order: Order) -> list[Order]:
    """Of its goods, however many replacements lie between."""
    chain = {order.pk: order}
    for each in lock_replacements(order.paid_order):
        if each.replaces.order_id in chain:
            chain[each.pk] = each
    del chain[order.pk]
    return [each for each in chain.values() if each.status in UNSHIPPED_STATUSES]
