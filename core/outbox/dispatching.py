"""Turning each event into a delivery for everyone who wants it, and forgetting old ones."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Min, QuerySet
from django.utils import timezone

from core.db import bounded_transaction
from core.models import Delivery, Event, WebhookEndpoint

_BATCH = 500


def dispatch_events() -> None:
    while _dispatch_batch() == _BATCH:
        pass


def _dispatch_batch() -> int:
    with bounded_transaction():
        waiting = Event.objects.filter(dispatched_at=None).order_by("pk")
        events = list(waiting.select_for_update(skip_locked=True)[:_BATCH])
        endpoints = WebhookEndpoint.objects.filter(active=True)
        deliveries = []
        for event in events:
            handlers = settings.SHOP_EVENT_HANDLERS.get(event.topic, [])
            deliveries += [Delivery(event=event, handler=handler) for handler in handlers]
            deliveries += [
                Delivery(event=event, endpoint=to) for to in endpoints if event.topic in to.topics
            ]
        Delivery.objects.bulk_create(deliveries)
        Event.objects.filter(pk__in=[e.pk for e in events]).update(dispatched_at=timezone.now())
    return len(events)


def resend(deliveries: QuerySet[Delivery]) -> int:
    return deliveries.update(status=Delivery.Status.PENDING, failures=0, due_at=timezone.now())


def prune_events() -> None:
    """Delete old events that reached everyone. One that failed stays until it is resent."""
    before = timezone.now() - timedelta(days=settings.SHOP_EVENT_RETENTION_DAYS)
    undelivered = Delivery.objects.exclude(status=Delivery.Status.DELIVERED).values("event")
    done = Event.objects.filter(dispatched_at__lt=before).exclude(pk__in=undelivered)
    while batch := list(done.values_list("pk", flat=True)[:5000]):
        with bounded_transaction(seconds=60):
            Event.objects.filter(pk__in=batch).delete()


def outbox_lag() -> float:
    """Seconds for which the oldest event or delivery has been waiting for a worker."""
    now = timezone.now()
    event = Event.objects.filter(dispatched_at=None).order_by("pk").first()
    due = Delivery.objects.filter(status=Delivery.Status.PENDING).aggregate(at=Min("due_at"))["at"]
    return (now - min(now, due or now, event.created_at if event else now)).total_seconds()
