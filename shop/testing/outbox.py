"""Does a worker's part in the test's own thread."""

import shop.testing.needs_django  # noqa: F401

# isort: split
from core.models import Event
from core.outbox import waiting_for_handlers
from core.outbox.delivering import attempt, lease
from core.outbox.dispatching import dispatch_events

_MOST_ROUNDS = 100


def run_outbox() -> list[Event]:
    """Call the handlers of all waiting events, and of those that they record. No webhook is sent.

    A handler's exception is raised. Returns the events, so that a test can handle them again.
    """
    events: list[Event] = []
    for _ in range(_MOST_ROUNDS):
        events += Event.objects.filter(dispatched_at=None).order_by("pk")
        dispatch_events()
        waiting = waiting_for_handlers().order_by("pk")
        this_round = waiting.filter(pk__in=list(waiting.values_list("pk", flat=True)))
        is_idle = True
        while deliveries := lease(this_round, 1):
            is_idle = False
            if failure := attempt(deliveries[0]):
                raise failure
        if is_idle:
            return events
    raise AssertionError(f"Handlers were still recording events after {_MOST_ROUNDS} rounds.")
