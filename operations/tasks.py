import logging
import threading
from datetime import timedelta
from typing import Any

from celery import shared_task
from celery.signals import worker_ready, worker_shutdown
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from core.expiring_values import prune_expired_values
from core.models import FormSubmission
from core.outbox.dispatching import prune_events
from core.sweeps import sweep
from likes.services import prune_likes
from newsletter.unconfirmed import prune_unconfirmed
from operations.audit import find_differences, remember
from operations.backups import is_enabled
from operations.backups.journals import keep_copying
from operations.backups.schedule import back_up_if_due
from operations.unused_photos import prune_photos
from orders.cart.guest_accounts import prune_guests
from reports.personal_data import prune_notes
from waiting_room.turns import prune_turns

_LAST_COPY_SECONDS = 5  # A worker gets ten to stop.

logger = logging.getLogger(__name__)


@shared_task
@sweep(at_most=1)
def prune() -> None:
    prune_events()
    prune_expired_values()
    prune_guests()
    prune_likes()
    FormSubmission.objects.filter(created_at__lt=timezone.now() - timedelta(days=30)).delete()
    prune_turns()
    prune_unconfirmed()
    prune_notes()
    SessionStore.clear_expired()
    prune_photos()  # Last, because a storage that is down ends the task.


@shared_task
@sweep(at_most=1)
def audit() -> None:
    differences = find_differences()
    remember(differences)
    for difference in differences:
        logger.error("Audit: %s", difference)


@shared_task
@sweep(at_most=1)
def back_up() -> None:
    back_up_if_due()


@worker_ready.connect
def start_copying_journals(**details: Any) -> None:
    if is_enabled():
        ending = threading.Event()
        thread = threading.Thread(target=keep_copying, args=[ending], name="journals", daemon=True)
        thread.start()

        def finish(**details: Any) -> None:
            ending.set()
            thread.join(_LAST_COPY_SECONDS)

        worker_shutdown.connect(finish, weak=False)
