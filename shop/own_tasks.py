"""A shop's own Celery tasks, which unlike its sweeps may be rare, slow or many.

Beat keeps no file, so a restart would put off an hourly task and could skip a nightly one. The
last run of each is therefore kept in the database, and a sweep starts those that are due.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache, wraps
from importlib import import_module
from typing import Any

from celery import Celery, beat, schedules
from celery.exceptions import Ignore
from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from core import expiring_values
from core.db import release_connection
from operations.runtime.programs import OWN_TASK_THREADS

START_DUE_TASKS = "shop.tasks.start_due_tasks"

_ENTRY_HEADER = "shop_entry"
# A task that comes more often than this loses little in a restart, so beat itself sends it.
_RARE = timedelta(minutes=1)
# A run is started again after this long, if its message was lost or its worker died.
_QUEUED_SECONDS, _RUNNING_SECONDS = 60, 3600
_REMEMBERED_SECONDS = 5 * 366 * 24 * 3600
_WAIT_FOR_THREAD_SECONDS = 2

_threads = threading.Semaphore(OWN_TASK_THREADS)
_running: dict[str, threading.Lock] = {}

Entries = dict[str, dict[str, Any]]


@cache
def load_tasks(app: Any) -> None:
    """Celery's own way would run Django's checks, one of which calls this."""
    signals = [app.on_after_configure] * app.configured + [app.on_after_finalize] * app.finalized
    autodiscover_modules("tasks")
    for module in (*app.conf.imports, *app.conf.include):
        import_module(module)
    for signal in signals:  # They were sent before a `tasks.py` could listen.
        signal.send(sender=app, source=app.conf)
    app.finalize()


def own_entries(app: Celery) -> Entries:
    load_tasks(app)
    entries = {**settings.CELERY_BEAT_SCHEDULE, **app.conf.beat_schedule}
    shipped = app.conf.shipped_schedule
    return {name: entry for name, entry in entries.items() if entry != shipped.get(name)}


def read_entry(app: Celery, name: str, entry: dict[str, Any]) -> Any:
    return beat.ScheduleEntry(**{**entry, "name": name, "app": app})


def is_for_another_queue(app: Celery, entry: Any) -> bool:
    return entry.options.get("queue") not in {None, app.conf.task_default_queue}


def _is_remembered(app: Celery, entry: Any) -> bool:
    is_interval = isinstance(entry.schedule, schedules.schedule)
    is_frequent = is_interval and entry.schedule.run_every < _RARE
    is_guarded = entry.task in app.tasks and _is_own(app.tasks[entry.task])
    return is_guarded and not (is_frequent or is_for_another_queue(app, entry))


class Scheduler(beat.Scheduler):
    """The shop's schedule and its own entries, even if `beat_schedule` was assigned anew."""

    def setup_schedule(self) -> None:
        entries = dict(self.app.conf.shipped_schedule)
        for name, entry in own_entries(self.app).items():
            if _is_remembered(self.app, read_entry(self.app, name, entry)):
                entries.pop(name, None)
                entries[START_DUE_TASKS] = {
                    "task": START_DUE_TASKS,
                    "schedule": settings.SHOP_SWEEP_SECONDS,
                    "options": {"expires": _QUEUED_SECONDS},
                }
            else:
                entries[name] = {**entry, "options": _marked(name, entry.get("options") or {})}
        self.merge_inplace(entries)


def start_due_tasks(app: Celery) -> None:
    for name, written in own_entries(app).items():
        if _is_remembered(app, entry := read_entry(app, name, written)) and _claim(entry):
            options = _marked(name, entry.options, remembered=True)
            app.tasks[entry.task].apply_async(entry.args, entry.kwargs, **options)


def _claim(entry: Any) -> bool:
    def is_due() -> bool:
        if not (last := expiring_values.get(key := _last_run(entry.name))):
            # As with Celery's beat, a new entry waits for its first turn.
            expiring_values.add(key, timezone.now().isoformat(), _REMEMBERED_SECONDS)
            return False
        # A crontab reads the hour off this time as it is given.
        began = datetime.fromisoformat(last).astimezone(entry.schedule.tz)
        return bool(entry.schedule.is_due(began).is_due)

    # Asked again, because a run may have ended just before the claim.
    return is_due() and expiring_values.add(_claimed(entry.name), 1, _QUEUED_SECONDS) and is_due()


def _marked(name: str, options: dict[str, Any], *, remembered: bool = False) -> dict[str, Any]:
    headers = {**options.get("headers", {}), _ENTRY_HEADER: [name, remembered]}
    return {**options, "headers": headers}


def guard_own_tasks(app: Celery) -> None:
    """Keeps them to their share of a worker's threads, whatever their base class."""
    for task in filter(_is_own, app.tasks.values()):
        task.run = _guarded(task)  # type: ignore[method-assign]


def _is_own(task: Any) -> bool:
    return task.__module__.partition(".")[0] not in {"celery", *settings.SHIPPED_APPS}


def _guarded(task: Any) -> Any:
    run = task.run

    @wraps(run)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        request = task.request
        if request.called_directly or request.is_eager:
            return run(*args, **kwargs)
        scheduled = not request.retries and (request.headers or {}).get(_ENTRY_HEADER)
        if not _threads.acquire(blocking=False):
            if not scheduled:  # Or else its turn comes again.
                task.signature_from_request(countdown=_WAIT_FOR_THREAD_SECONDS).apply_async()
            raise Ignore
        try:
            if not scheduled:
                return run(*args, **kwargs)
            with _only_run_of(*scheduled):
                return run(*args, **kwargs)
        finally:
            _threads.release()

    return guarded


@contextmanager
def _only_run_of(name: str, is_remembered: bool) -> Iterator[None]:
    lock, began = _running.setdefault(name, threading.Lock()), timezone.now()
    if not lock.acquire(blocking=False):
        raise Ignore
    try:
        if is_remembered:
            expiring_values.put(_claimed(name), 1, _RUNNING_SECONDS)
            release_connection()
        try:
            yield
        finally:  # A run that failed has had its turn too.
            if is_remembered:
                expiring_values.put(_last_run(name), began.isoformat(), _REMEMBERED_SECONDS)
                expiring_values.delete(_claimed(name))
    finally:
        lock.release()


def _last_run(name: str) -> str:
    return f"last run of {name}"


def _claimed(name: str) -> str:
    return f"claim on {name}"
