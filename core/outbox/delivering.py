"""Delivering at least once, with no transaction or connection held while the receiver answers."""

import logging
import math
import random
import threading
import time
from datetime import timedelta

from django.db import OperationalError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from core.db import bounded_transaction
from core.errors import Unavailable
from core.mail import AddressRefused
from core.mail.sending import kept_connection
from core.models import Delivery, DeliveryAttempt, Priority, WebhookEndpoint
from core.outbox import waiting_for_handlers
from core.outbox.dispatching import dispatch_events
from core.outbox.webhooks import EndpointGone, send_webhook
from core.sweeps import stopping

logger = logging.getLogger(__name__)

# The schedule that the Standard Webhooks specification suggests: about three days in all.
RETRY_SECONDS = [5, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24))]
# If its worker dies, a delivery is taken up again after this.
LEASE = timedelta(minutes=2)
_DISPATCH_SECONDS = 1
_OUTAGES = (OSError, OperationalError, Unavailable)

# Clear while this worker sends urgent mail, which would get only a small share of its one core.
urgent_lane_is_idle = threading.Event()
urgent_lane_is_idle.set()


def deliver_to_handlers() -> None:
    """All but bulk mail. It takes up new events meanwhile, since a receipt goes before the rest."""
    urgent = waiting_for_handlers().filter(priority__lt=Priority.FIRST_BULK)
    dispatched_at = -math.inf
    try:
        with kept_connection():
            while not stopping.is_set():
                urgent_lane_is_idle.clear()
                if time.monotonic() > dispatched_at + _DISPATCH_SECONDS:
                    dispatch_events()
                    dispatched_at = time.monotonic()
                if not deliver_next(urgent):
                    return
    finally:
        urgent_lane_is_idle.set()


def deliver_next(waiting: QuerySet[Delivery]) -> Delivery | None:
    for delivery in lease(waiting, 1):
        attempt(delivery)
        return delivery
    return None


def due_deliveries() -> QuerySet[Delivery]:
    return Delivery.objects.filter(status=Delivery.Status.PENDING, due_at__lte=timezone.now())


def lease(waiting: QuerySet[Delivery], count: int) -> list[Delivery]:
    """The first that are due. A queryset's own order goes before the priorities."""
    due = waiting.filter(due_at__lte=timezone.now()).select_related("event", "endpoint")
    in_order = due if due.ordered else due.order_by("priority", "due_at")
    with bounded_transaction():
        leased = list(in_order.select_for_update(of=["self"], skip_locked=True)[:count])
        ids = [each.pk for each in leased]
        Delivery.objects.filter(pk__in=ids).update(due_at=timezone.now() + LEASE)
    return leased


def attempt(delivery: Delivery) -> Exception | None:
    """Records the outcome, and returns what went wrong."""
    failure = None
    try:
        result = _send(delivery)
        delivery.status = Delivery.Status.DELIVERED
    except Exception as error:
        failure, result = error, f"{type(error).__name__}: {error}"
        if delivery.endpoint or isinstance(error, _OUTAGES):
            logger.warning("%s failed: %s", delivery, result)
        else:  # A fault in the handler's code.
            logger.exception("%s failed: %s", delivery, result)
        _plan_retry(delivery, error)
    with bounded_transaction():
        changes = {name: getattr(delivery, name) for name in ("status", "failures", "due_at")}
        if Delivery.objects.filter(pk=delivery.pk).update(**changes):
            DeliveryAttempt.objects.create(delivery=delivery, result=result[:500])
    return failure


def _send(delivery: Delivery) -> str:
    if delivery.endpoint:
        return send_webhook(delivery.endpoint, delivery.event, str(delivery.message_id))
    import_string(delivery.handler)(delivery.event)
    return "Handled."


def _plan_retry(delivery: Delivery, error: Exception) -> None:
    if isinstance(error, EndpointGone):
        WebhookEndpoint.objects.filter(delivery=delivery).update(active=False)
    is_final = isinstance(error, EndpointGone | AddressRefused)
    if is_final and delivery.priority >= Priority.FIRST_BULK:
        delivery.status = Delivery.Status.BOUNCED
    elif is_final or delivery.failures >= len(RETRY_SECONDS):
        delivery.status = Delivery.Status.FAILED
    else:
        pause = RETRY_SECONDS[delivery.failures] * random.uniform(0.9, 1.1)
        delivery.due_at = timezone.now() + timedelta(seconds=pause)
    delivery.failures += 1
