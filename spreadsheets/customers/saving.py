"""Adds people to the contacts, a batch at a time. What the shop knows already comes first."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from django.db import IntegrityError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from psycopg.errors import UniqueViolation

from audience.erased import erased_among, lock_out_erasures
from audience.events import watch_contacts
from audience.models import Contact
from audience.tags import MAX_TAGS
from audience.unsubscribing import unsubscribed
from core.db import SHORTEST_LOCK_WAIT, bounded_transaction, lock_wait_of
from core.errors import Busy
from core.models import Bounce
from core.statements import compiled, given, insert_all
from spreadsheets.customers.people import Consent, Person

Status = Contact.Status

_FIELDS = [
    *("name", "language", "tags", "status", "source", "consented_at", "unsubscribed_at"),
    *("has_bought_elsewhere", "imported_orders", "imported_spend"),
]
# Together longer than an erasure may hold its lock.
_TRIES, _PAUSE_SECONDS = 200, 0.1
_BATCH_SECONDS = 30


class Outcome(NamedTuple):
    person: Person
    contact: Contact | None  # None if the address was erased.
    is_new: bool = False
    is_changed: bool = False
    has_left: bool = False
    has_bounced: bool = False
    has_new_bounce: bool = False
    lost_tags: bool = False


def preview(people: Sequence[Person]) -> list[Outcome]:
    with bounded_transaction(seconds=_BATCH_SECONDS):
        _prefer_indexes()
        return _plan(people, _contacts(emails=[person.email for person in people]))


def save(people: Sequence[Person]) -> list[Outcome]:
    """The batch gives way to whoever holds one of its rows, so it is never part of a deadlock."""
    for _try in range(_TRIES):
        try:
            with lock_wait_of(SHORTEST_LOCK_WAIT), bounded_transaction(seconds=_BATCH_SECONDS):
                return _save(people)
        except Busy:
            time.sleep(_PAUSE_SECONDS)
        except IntegrityError as error:
            # Someone has subscribed or left since the batch was read, and the next try sees them.
            if not isinstance(error.__cause__, UniqueViolation):
                raise
    raise Busy(_("Some customers are in use, so the import stopped. Run it again for the rest."))


def _save(people: Sequence[Person]) -> list[Outcome]:
    _prefer_indexes()
    lock_out_erasures()
    outcomes = _plan(people, _locked_contacts(emails=[person.email for person in people]))
    watch_contacts([each.person.email for each in outcomes if each.is_new or each.is_changed])
    insert_all(each.contact for each in outcomes if each.contact and each.is_new)
    changed = (each.contact for each in outcomes if each.contact and each.is_changed)
    insert_all(changed, or_update=_FIELDS)
    bounced = [each.person.email for each in outcomes if each.has_new_bounce]
    reason = "An imported file said that mail to it had bounced."
    Bounce.objects.bulk_create(
        [Bounce(email=email, reason=reason) for email in bounced], ignore_conflicts=True
    )
    for each in outcomes:
        if each.has_left:
            unsubscribed.send(Contact, email=each.person.email)
    return outcomes


def _prefer_indexes() -> None:
    """PostgreSQL would read the whole table for each batch, until it had some 200,000 rows."""
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL random_page_cost = 1")


@compiled
def _contacts() -> QuerySet[Contact]:
    return Contact.objects.filter(email__in=given("emails"))


@compiled
def _locked_contacts() -> QuerySet[Contact]:
    contacts = Contact.objects.filter(email__in=given("emails")).order_by("pk")
    return contacts.select_for_update(no_key=True)


@compiled
def _bounced() -> "QuerySet[Bounce, str]":
    return Bounce.objects.filter(email__in=given("emails")).values_list("email", flat=True)


def _plan(people: Sequence[Person], stored: list[Contact]) -> list[Outcome]:
    emails, now = [person.email for person in people], timezone.now()
    erased, bounced = erased_among(emails), set(_bounced(emails=emails))
    known = {contact.email: contact for contact in stored}
    return [
        Outcome(person, None)
        if person.email in erased
        else _outcome(person, known.get(person.email), person.email in bounced, now)
        for person in people
    ]


def _outcome(person: Person, known: Contact | None, had_bounced: bool, now: datetime) -> Outcome:
    contact = known or Contact(email=person.email, source=person.source, created_at=now)
    before = [getattr(contact, name) for name in _FIELDS] if known else None
    was_subscribed = contact.status == Status.SUBSCRIBED
    _apply_consent(contact, person, now)
    contact.name = contact.name or person.name
    contact.language = contact.language or person.language
    added = sorted(set(person.tags.split(",")) - {"", *contact.tags})
    room = max(MAX_TAGS - len(contact.tags), 0)
    contact.tags = sorted([*contact.tags, *added[:room]])
    # The larger figure, and never the sum: a shop's and a mailing tool's files tell of one past.
    contact.has_bought_elsewhere = bool(contact.has_bought_elsewhere or person.has_bought)
    contact.imported_orders = max(contact.imported_orders, person.orders)
    contact.imported_spend = max(contact.imported_spend, person.spend)
    return Outcome(
        person,
        contact,
        is_new=not known,
        is_changed=bool(known) and before != [getattr(contact, name) for name in _FIELDS],
        has_left=was_subscribed and contact.status != Status.SUBSCRIBED,
        has_bounced=bool(had_bounced or person.has_bounced),
        has_new_bounce=bool(person.has_bounced and not had_bounced),
        lost_tags=len(added) > room,
    )


def _apply_consent(contact: Contact, person: Person, now: datetime) -> None:
    if contact.unsubscribed_at or contact.status == Status.UNSUBSCRIBED:
        return
    if _has_left(contact, person):
        if not contact.pk:
            # A file with only one time may mean when they left.
            contact.consented_at = _moment(person.agreed_at) if person.left_at else None
        contact.status = Status.UNSUBSCRIBED
        contact.unsubscribed_at = _moment(person.left_at) or now
    elif person.consent == Consent.YES and contact.status != Status.SUBSCRIBED:
        contact.status, contact.source = Status.SUBSCRIBED, person.source
        contact.consented_at = _moment(person.agreed_at)


def _has_left(contact: Contact, person: Person) -> bool:
    if contact.status != Status.SUBSCRIBED:
        return person.consent == Consent.WITHDRAWN
    if person.consent == Consent.NO:  # It takes back a yes that came from the same tool.
        return contact.source.partition(":")[0] == person.source.partition(":")[0]
    left_at = _moment(person.left_at)
    has_come_back = left_at and contact.consented_at and contact.consented_at > left_at
    return person.consent == Consent.WITHDRAWN and not has_come_back


def _moment(timestamp: float | None) -> datetime | None:
    return datetime.fromtimestamp(timestamp, UTC) if timestamp else None
