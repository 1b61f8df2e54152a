"""When the worker starts a backup. It asks every minute, so a missed night is caught up."""

import logging
import os
import subprocess
import tempfile
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from catalog.models import Drop, Product
from core.sweeps import stopping
from operations.backups import state
from operations.models import BackupState
from operations.runtime import programs
from orders.models import Order

logger = logging.getLogger(__name__)

_YOUNGEST_SHOP = timedelta(hours=1)
_BETWEEN_TRIES = timedelta(hours=3)
_LONGEST_WAIT = timedelta(hours=6)
_LONGEST_RUN = timedelta(hours=12)
_AROUND_AN_OPENING = timedelta(minutes=30)
_RUSH_ORDERS, _RUSH_PERIOD = 100, timedelta(minutes=5)


def back_up_if_due() -> None:
    if state.is_enabled() and claim_tonight():
        _run_in_own_process()


def last_night() -> datetime:
    now = timezone.localtime(timezone=timezone.get_default_timezone())
    today = now.replace(hour=settings.SHOP_BACKUP_HOUR, minute=0, second=0, microsecond=0, fold=0)
    return today if today <= now else today - timedelta(days=1)


def claim_tonight() -> bool:
    """True for one caller only, whichever host it is on."""
    current, now = state.current_state(), timezone.now()
    if not _is_due(current, now):
        return False
    if _is_rush(now):
        if current.waiting_since is None:
            state.note(waiting_since=now)
        if (current.waiting_since or now) > now - _LONGEST_WAIT:
            return False
    unchanged = BackupState.objects.filter(tried_at=current.tried_at)
    return bool(unchanged.update(tried_at=now, waiting_since=None))


def _is_due(current: BackupState, now: datetime) -> bool:
    night = last_night()
    if current.began_at > min(night, now - _YOUNGEST_SHOP):
        return False
    if current.proved_at and current.proved_at >= night:
        return False
    if current.tried_at and current.tried_at > max(night, now - _BETWEEN_TRIES):
        return False
    # An empty shop may be waiting for a restore, and its backup would then be the latest.
    if not (current.proved_at or Product.objects.exists() or Order.objects.exists()):
        state.note(began_at=now)
        return False
    return True


def _is_rush(now: datetime) -> bool:
    near = now - _AROUND_AN_OPENING, now + _AROUND_AN_OPENING
    newest = Order.objects.order_by("-id").values_list("created_at", flat=True)
    early = Q(early_access_at__range=near)
    return (
        any(at > now - _RUSH_PERIOD for at in newest[_RUSH_ORDERS - 1 : _RUSH_ORDERS])
        or Drop.objects.filter(early | Q(starts_at__range=near)).exists()
        or Product.objects.filter(early | Q(sale_starts_at__range=near)).exists()
    )


def _run_in_own_process() -> None:
    """At the lowest priority, and so that the memory that it takes is given back."""
    began, environment = timezone.now(), dict(os.environ)
    if settings.SHOP_BACKUP_DATABASE_URL:
        environment["DATABASE_URL"] = settings.SHOP_BACKUP_DATABASE_URL
    command = ["nice", "-n", "19", *programs.python("backup", "shop", "backup").command_line()]
    connection.close()
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process,
    ):
        while process.poll() is None:
            if stopping.wait(1) or timezone.now() > began + _LONGEST_RUN:
                _stop(process)
        output.seek(0)
        said = output.read().strip().rpartition("\n")[2].removeprefix("CommandError: ")
    if not process.returncode:
        logger.info("%s", said)
    elif stopping.is_set():
        state.note(tried_at=None)  # The next worker begins again.
    elif "running already" not in said:
        failure = said[:500] or f"It was ended, with status {process.returncode}."
        logger.error("The backup failed: %s", failure)
        state.note(failure=failure)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
