"""Which shop this is, and how its nightly backups stand."""

import os
import re
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.utils import timezone

from core.idempotency import fingerprint
from operations.models import BackupState
from operations.runtime.network import LOOPBACK

OVERDUE_AFTER = timedelta(hours=36)


def is_enabled() -> bool:
    return bool(settings.SHOP_BACKUPS)


def last_proved_at() -> datetime | None:
    return BackupState.objects.values_list("proved_at", flat=True).first()


def is_overdue(state: BackupState) -> bool:
    return (state.proved_at or state.began_at) < timezone.now() - OVERDUE_AFTER


def current_state() -> BackupState:
    database = this_database()
    state, _created = BackupState.objects.get_or_create(pk=True, defaults={"database": database})
    if state.database != database:
        (state := BackupState(database=database)).save(force_update=True)
    if (address := given_address() or state.address or _address()) != state.address:
        state.address = address
        note(address=address)
    return state


def note(**fields: Any) -> None:
    BackupState.objects.update(**fields)


def this_database() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT system_identifier, current_database() FROM pg_control_system()")
        return fingerprint(*cursor.fetchone())[:8]


def given_address() -> str:
    """Empty if SHOP_URL is the default. `up --port` sets it only for the processes it starts."""
    is_given = os.environ.get("SHOP_URL") or urlsplit(settings.SHOP_URL).hostname != LOOPBACK
    return _address() if is_given else ""


def _address() -> str:
    return re.sub(r"[^a-z0-9.]+", "-", urlsplit(settings.SHOP_URL).netloc.lower()).strip("-.")
