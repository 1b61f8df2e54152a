"""Celery. Deadlines live in the database, so a lost or doubled task does no harm."""

from shop.settings.selling import SHOP_SWEEP_SECONDS
from shop.settings.services import REDIS_URL

CELERY_BROKER_URL = REDIS_URL
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "max_retries": 0,
    "socket_timeout": 1,
    "socket_connect_timeout": 1,
}

# Work that waits on other people's servers or on large files has queues of its own, so that it
# never delays expiry.
CELERY_TASK_DEFAULT_QUEUE = "stock"
CELERY_TASK_ROUTES = {
    "orders.tasks.reconcile_payments": {"queue": "payments"},
    "core.tasks.*": {"queue": "events"},
    "*.run_upload": {"queue": "files"},
}

_SWEEPS = [
    "orders.tasks.expire_reservations",
    "orders.tasks.reconcile_payments",
    "core.tasks.deliver_events",
]
CELERY_BEAT_SCHEDULE = {
    **{
        # A sweep that waited for a worker is dropped: the next one does its work.
        task: {"task": task, "schedule": SHOP_SWEEP_SECONDS, "options": {"expires": 60}}
        for task in _SWEEPS
    },
    "core.tasks.prune_events": {"task": "core.tasks.prune_events", "schedule": 3600},
}
