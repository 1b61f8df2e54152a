"""The transactional outbox: an event is stored with its cause, and workers deliver it later."""

from typing import Any

from django.utils import timezone

from core.db import require_transaction
from core.models import Delivery, Event
from core.statements import insert_all

# Mail to a crowd goes in only while fewer than this wait, so that it holds up no receipt or offer.
_BULK_MAIL_BACKLOG = 250


def publish(topic: str, *payloads: dict[str, Any]) -> None:
    """Store one event for each payload."""
    require_transaction()
    insert_all(Event(topic=topic, payload=payload) for payload in payloads)


def room_for_bulk_mail() -> int:
    """How many such events may be published now. Publish the rest in later sweeps."""
    undispatched = Event.objects.filter(dispatched_at=None)
    due = Delivery.objects.filter(
        status=Delivery.Status.PENDING, endpoint=None, due_at__lte=timezone.now()
    )
    waiting = sum(rows[:_BULK_MAIL_BACKLOG].count() for rows in (undispatched, due))
    return max(_BULK_MAIL_BACKLOG - waiting, 0)
