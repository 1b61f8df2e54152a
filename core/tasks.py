"""Mail and webhooks have separate sweeps, so that neither waits for the other."""

from celery import shared_task

from core.outbox import delivering, endpoint_lanes
from core.outbox.dispatching import dispatch_events
from core.sweeps import sweep


@shared_task
@sweep(at_most=3)
def deliver_to_handlers() -> None:
    dispatch_events()
    delivering.deliver_to_handlers()


@shared_task
@sweep(at_most=1)
def deliver_to_endpoints() -> None:
    endpoint_lanes.deliver_to_endpoints()
