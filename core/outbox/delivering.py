"""Delivering at least once, with no transaction or connection held while the receiver answers."""

import logging
import random
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from core.db import bounded_transaction
from core.models import Delivery, DeliveryAttempt, WebhookEndpoint
from core.outbox.webhooks import EndpointGone, send_webhook

logger = logging.getLogger(__name__)

# The schedule that the Standard Webhooks specification suggests: about three days in all.
RETRY_SECONDS = [5, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24))]
# If its worker dies, a delivery is taken up again after this.
_LEASE = timedelta(minutes=2)


def deliver_to_handlers() -> None:
    while deliver_next(endpoint_id=None):
        pass


def deliver_next(*, endpoint_id: int | None) -> Delivery | None:
    """Attempt the delivery that has been due longest: to this endpoint, or else to a handler."""
    if delivery := _lease_first(due_deliveries().filter(endpoint=endpoint_id)):
        _attempt(delivery)
    return delivery


def due_deliveries() -> QuerySet[Delivery]:
    return Delivery.objects.filter(status=Delivery.Status.PENDING, due_at__lte=timezone.now())


def _lease_first(due: QuerySet[Delivery]) -> Delivery | None:
    with bounded_transaction():
        locked = due.select_related("event", "endpoint").select_for_update(
            of=["self"], skip_locked=True
        )
        if delivery := locked.order_by("due_at").first():
            Delivery.objects.filter(pk=delivery.pk).update(due_at=timezone.now() + _LEASE)
    return delivery


def _attempt(delivery: Delivery) -> None:
    try:
        result = _send(delivery)
        delivery.status = Delivery.Status.DELIVERED
    except Exception as error:
        result = f"{type(error).__name__}: {error}"
        logger.warning("%s failed: %s", delivery, result)
        _plan_retry(delivery, error)
    with bounded_transaction():
        changes = {name: getattr(delivery, name) for name in ("status", "failures", "due_at")}
        if Delivery.objects.filter(pk=delivery.pk).update(**changes):
            DeliveryAttempt.objects.create(delivery=delivery, result=result[:500])


def _send(delivery: Delivery) -> str:
    if delivery.endpoint:
        return send_webhook(delivery.endpoint, delivery.event, str(delivery.message_id))
    import_string(delivery.handler)(delivery.event)
    return "Handled."


def _plan_retry(delivery: Delivery, error: Exception) -> None:
    if isinstance(error, EndpointGone):
        WebhookEndpoint.objects.filter(delivery=delivery).update(active=False)
    if isinstance(error, EndpointGone) or delivery.failures >= len(RETRY_SECONDS):
        delivery.status = Delivery.Status.FAILED
    else:
        pause = RETRY_SECONDS[delivery.failures] * random.uniform(0.9, 1.1)
        delivery.due_at = timezone.now() + timedelta(seconds=pause)
    delivery.failures += 1
