"""Work waits in the database and tasks sweep it, so a lost or doubled task does no harm.

No request sends a task, so web processes load Celery only for a shop's own tasks.
"""

import os
from typing import Any

from celery import Celery
from celery.schedules import crontab
from celery.signals import worker_init
from django.conf import settings

from shop.embedded_beat import offer_embedded_beat
from shop.own_tasks import guard_own_tasks

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")

app = Celery("rushcart")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
offer_embedded_beat(app)

_SWEEPS = [
    "orders.tasks.expire_reservations",
    "orders.tasks.reconcile_payments",
    "orders.tasks.finish_ship_date_changes",
    "orders.tasks.carry_out_due_withdrawals",
    "drops.tasks.run_raffles",
    "drops.tasks.serve_waitlists",
    "drops.tasks.send_notices",
    "newsletter.tasks.feed_announcements",
    "newsletter.tasks.feed_invitations",
    "core.tasks.deliver_to_handlers",
    "core.tasks.deliver_bulk_mail",
    "core.tasks.deliver_to_endpoints",
    "waiting_room.tasks.cache_rooms",
    "spreadsheets.tasks.run_imports",
    "reports.tasks.write_down",
    "invoices.tasks.issue_papers",
]
_SCHEDULES = {
    **dict.fromkeys(_SWEEPS, settings.SHOP_SWEEP_SECONDS),
    "orders.tasks.add_new_buyers": 20,
    "privacy.tasks.finish_erasures": 60,
    "reports.tasks.summarise_drops": 60,
    "newsletter.tasks.queue_waiting_links": 60,
    "operations.tasks.back_up": 60,
    "operations.tasks.prune": crontab(hour="3", minute="0"),
    "operations.tasks.audit": crontab(hour="3", minute="30"),
}
# No schedule file: each of these tasks may run early, late or twice.
app.conf.beat_scheduler = "shop.own_tasks:Scheduler"
app.conf.shipped_schedule = {
    # A task that waited long for a worker is dropped: the next one does its work.
    task: {"task": task, "schedule": schedule, "options": {"expires": 300}}
    for task, schedule in _SCHEDULES.items()
}
app.conf.beat_schedule = {**app.conf.shipped_schedule, **settings.CELERY_BEAT_SCHEDULE}


@worker_init.connect
def _guard_own_tasks(**kwargs: Any) -> None:
    guard_own_tasks(app)
