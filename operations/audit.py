"""Runs every app's checks on one snapshot, so that sales during an audit cannot upset it."""

from importlib import import_module

from django.apps import AppConfig, apps
from django.core.cache import cache
from django.db import connection, transaction
from django.utils.module_loading import import_string, module_has_submodule

from core.audit import Difference

_LAST_COUNT = "audit-differences"


def find_differences() -> list[Difference]:
    audited = [
        app.name
        for app in apps.get_app_configs()
        if app.name not in {"core", "operations"} and _has_checks(app)
    ]
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        return [found for name in audited for found in import_string(f"{name}.audit.differences")()]


def _has_checks(app: AppConfig) -> bool:
    """An own app's `audit.py` may be about something else."""
    has_module = module_has_submodule(app.module, "audit")
    return has_module and hasattr(import_module(f"{app.name}.audit"), "differences")


def remember(differences: list[Difference]) -> None:
    cache.set(_LAST_COUNT, len(differences), timeout=None)


def differences_last_found() -> int:
    return int(cache.get(_LAST_COUNT) or 0)
