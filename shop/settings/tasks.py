"""Celery. Work waits in the database and tasks sweep it, so a lost or doubled task does no harm."""

from celery.schedules import crontab

from shop.settings.selling import SHOP_SWEEP_SECONDS, TIME_ZONE
from shop.settings.services import REDIS_URL

CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://", 1)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 5}
CELERY_TASK_DEFAULT_QUEUE = "rushcart"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TIMEZONE = TIME_ZONE
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

CELERY_IMPORTS = ["shop.files.tasks"]

_SWEEPS = [
    "orders.tasks.expire_reservations",
    "orders.tasks.reconcile_payments",
    "core.tasks.deliver_to_handlers",
    "core.tasks.deliver_to_endpoints",
    "waiting_room.tasks.post_rooms",
    "shop.files.tasks.run_imports",
]
_SCHEDULES = {
    **dict.fromkeys(_SWEEPS, SHOP_SWEEP_SECONDS),
    "shop.tasks.prune": crontab(hour="3", minute="0"),
    "shop.tasks.audit": crontab(hour="3", minute="30"),
}
CELERY_BEAT_SCHEDULE = {
    # A task that waited long for a worker is dropped: the next one does its work.
    task: {"task": task, "schedule": schedule, "options": {"expires": 300}}
    for task, schedule in _SCHEDULES.items()
}
