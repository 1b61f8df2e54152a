"""Erasing again whoever a restore has brought back."""

from contextlib import suppress
from datetime import datetime

from django.db import ProgrammingError

from accounts.models import User
from catalog.models import EarlyAccess
from core.db import bounded_transaction
from orders import events
from orders.models import Order
from privacy import journal, scrubbing
from privacy.erasing import erase_again
from privacy.finishing import finish_erasures
from privacy.journal import is_email_marked, mark_of_row, numbers_in
from privacy.models import Erasure
from privacy.open_business import open_business
from privacy.subjects import Subject


def complete_journal() -> None:
    """Before a restore. The database also knows the erasures that other hosts made."""
    known = journal.read()
    with suppress(ProgrammingError):  # The database is empty.
        erasures = Erasure.objects.values_list("created_at", "marks")
        journal.append({at: marks for at, marks in erasures if at not in known})


def repeat_lost_erasures() -> list[str]:
    """After a restore. Returns what was open in the backup, and has ended in fact."""
    kept, reopened = set(Erasure.objects.values_list("created_at", flat=True)), []
    for at, marks in sorted(journal.read().items()):
        if at not in kept:
            reopened += open_business(_repeat(at, marks).order_ids)
    finish_erasures()
    return reopened


def _repeat(at: datetime, marks: list[str]) -> Erasure:
    """It is recorded even if it finds nobody, so that it never applies to a later backup."""
    users = User.objects.filter(pk__in=numbers_in(marks, "user"))
    orders = Order.objects.filter(pk__in=numbers_in(marks, "order"))
    subject = Subject(
        account_ids=[u.pk for u in users if mark_of_row("user", u.pk, u.date_joined) in marks],
        orphan_ids=[o.pk for o in orders if mark_of_row("order", o.pk, o.created_at) in marks],
    )
    lists = EarlyAccess.objects.values_list("emails", flat=True)
    invited = {email for emails in lists for email in emails if is_email_marked(email, marks)}
    with bounded_transaction():
        scrubbing.scrub_invitations(Subject(emails=invited))
    erasure = Erasure(created_at=at, marks=marks, actor=events.SYSTEM)
    erase_again(subject, erasure)
    return erasure
