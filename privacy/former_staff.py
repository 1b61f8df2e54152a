"""Timelines and the ledger name staff by e-mail address. An erasure gives them a number instead."""

from typing import Any

from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from core.languages import in_default_language
from drops.models import Entry
from inventory.models import LedgerEntry
from orders.models import ShipDateChange, StaffNote, TimelineEntry
from privacy.models import Erasure


def log_about_users() -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User))


@in_default_language()
def note_earlier_address(*, user: User, old: str, new: str) -> None:
    """In the account's history, where an edit in the admin also leaves the address that it had."""
    if old and _may_have_worked_here(user):
        LogEntry.objects.create(
            user=user,
            content_type=ContentType.objects.get_for_model(User),
            object_id=str(user.pk),
            object_repr=old[:200],
            action_flag=CHANGE,
            change_message=_("The e-mail address was changed."),
        )


def rename_actor(user: User) -> None:
    if not (user.email and _may_have_worked_here(user)):
        return
    earlier = set(_history_of(user).values_list("object_repr", flat=True))
    # An address such as warehouse@ may have passed to a colleague.
    passed_on = User.objects.filter(email__in=earlier).values_list("email", flat=True)
    addresses = {user.email, *earlier.difference(passed_on)}
    name = _("Former staff %(number)s") % {"number": user.pk}
    columns: list[tuple[Any, str]] = [
        (TimelineEntry, "actor"),
        (StaffNote, "author"),
        (ShipDateChange, "actor"),
        (Entry, "removed_by"),
        (LedgerEntry, "actor"),
        (Erasure, "actor"),
        (apps.get_model("spreadsheets", "FileImport"), "actor"),  # That app stands above this one.
    ]
    for model, column in columns:
        model.objects.filter(**{f"{column}__in": addresses}).update(**{column: name})


def _history_of(user: User) -> QuerySet[LogEntry]:
    return log_about_users().filter(object_id=str(user.pk))


def _may_have_worked_here(user: User) -> bool:
    """Renaming reads large tables, so it is skipped for an account that no one has ever edited."""
    edits = _history_of(user).filter(action_flag=CHANGE)
    return user.is_staff or edits.exists() or LogEntry.objects.filter(user=user).exists()
