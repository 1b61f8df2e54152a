"""Giving back the stock of orders that were not paid in time."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from core.db import bounded_transaction
from core.phrases import phrase
from inventory import services as inventory
from orders import events
from orders.locks import lock_order_unless_busy
from orders.models import Order
from orders.models.lines import units_by_stock
from orders.selectors import overdue_orders
from orders.sweeping import Sweep
from payments.selectors import open_payment


def expire_reservations() -> Sweep:
    """One pass, with a transaction for each order. Any number of sweepers may run at once."""
    sweep = Sweep()
    for order_id in overdue_orders().order_by("expires_at").values_list("pk", flat=True):
        sweep.attempt(f"Order {order_id}", expire_order, order_id)
    return sweep


def expire_order(order_id: int) -> bool:
    """For an order whose deadline has passed. False if it must wait for another pass."""
    with bounded_transaction():
        order = lock_order_unless_busy(order_id)
        if order is None or order.status != Order.Status.PENDING or _may_yet_be_paid(order):
            return False
        order.save_changes(status=Order.Status.EXPIRED)
        events.record(order, phrase("The hold lapsed."), actor=events.SYSTEM, topic="order.expired")
        inventory.release(units_by_stock(order.items), cause=order.cause, actor=events.SYSTEM)
    return True


def _may_yet_be_paid(order: Order) -> bool:
    """Reconciliation settles or voids an open attempt, but the stock waits only so long for it."""
    grace = timedelta(seconds=settings.SHOP_PAYMENT_GRACE_SECONDS)
    return timezone.now() < order.expires_at + grace and open_payment(order.pk) is not None
