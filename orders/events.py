"""What happened to an order: its timeline for people, and outbox events for machines."""

from typing import Any

from django.utils import timezone

from core.compiled import insert, update
from core.outbox import publish
from orders.models import Order, TimelineEntry

# Actors other than staff, who are named by their e-mail address.
CUSTOMER = "customer"
GATEWAY = "gateway"
SYSTEM = "system"


def record(order: Order, text: str, *, actor: str, topic: str | None = None, **facts: Any) -> None:
    """Save the locked order as it now stands, and say who changed it."""
    order.updated_at = timezone.now()
    update(order, "status", "paid_at", "tracking_number", "updated_at")
    insert([TimelineEntry(order_id=order.pk, actor=actor, text=text)])
    if topic:
        announce(topic, order, **facts)


def announce(topic: str, order: Order, **facts: Any) -> None:
    summary = {"status": order.status, "total": order.total, "currency": order.currency}
    publish(topic, {"order": order.pk, **summary, **facts})
