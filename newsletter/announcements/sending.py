"""A sweep queues an announcement's recipients, and the bulk lane then calls `send_one` for each."""

from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import QuerySet, Subquery
from django.utils import timezone

from audience.models import Contact
from audience.selectors import subscribers
from audience.unsubscribing import one_click_headers, page_for, unsubscribe_url
from core.db import bounded_transaction
from core.errors import NotFound
from core.models import Delivery, Event
from core.outbox.delivering import LEASE
from core.statements import compiled, given
from core.sweeps import stopping
from newsletter.announcements.letters import letter_for
from newsletter.announcements.services import locked, start, stop_announcement
from newsletter.feeding import Mailing
from newsletter.models import Announcement

Status = Announcement.Status

# One statement, because it runs for every mail. The event's mark keeps a repeat from counting.
_SETTLE = """
WITH settled AS (
  UPDATE core_event SET payload = payload || '{"settled": true}'
  WHERE id = %(event)s AND NOT payload ? 'settled' RETURNING id)
UPDATE newsletter_announcement SET sent = sent + %(sent)s
WHERE id = %(announcement)s AND EXISTS (SELECT FROM settled)"""


def feed_announcements() -> None:
    under_way = Announcement.objects.filter(status__in=[Status.SCHEDULED, Status.SENDING])
    for pk in under_way.exclude(send_at__gt=timezone.now()).values_list("pk", flat=True):
        try:
            while _advance(pk) and not stopping.is_set():
                pass
        except NotFound:
            continue  # It was deleted before it started.


def _advance(announcement_id: int) -> bool:
    """One transaction. False once there is nothing more to do in this sweep."""
    with locked(announcement_id) as announcement:
        if not announcement.is_under_way:
            return False
        if announcement.is_outdated:
            stop_announcement(announcement_id=announcement_id)
            return False
        if announcement.waits_until:
            return False
        if announcement.status == Status.SCHEDULED:
            start(announcement)
            return True
        mailing = _mailing(announcement_id)
        if announcement.cursor < announcement.last_contact and mailing.has_room():
            _queue_slice(announcement, mailing)
            return True
        _release_held(mailing)
        if announcement.cursor >= announcement.last_contact and not mailing.waiting().exists():
            announcement.status = Status.SENT
            announcement.save(update_fields=["status"])
        return False


def _queue_slice(announcement: Announcement, mailing: Mailing) -> None:
    contacts = subscribers(announcement.tags).filter(pk__lte=announcement.last_contact)
    done = mailing.queue_slice(contacts, after=announcement.cursor)
    announcement.queued += done.queued
    announcement.cursor = announcement.last_contact if done.is_last else done.cursor
    if announcement.cursor == announcement.last_contact:
        announcement.recipients = announcement.queued
    announcement.recipients = max(announcement.recipients, announcement.queued)
    announcement.save(update_fields=["queued", "cursor", "recipients"])


def _mailing(announcement_id: int) -> Mailing:
    return Mailing("announcement.mail", {"announcement": announcement_id}, f"{__name__}.send_one")


@compiled
def _as_things_stand() -> QuerySet[Announcement, Any]:
    reader = Contact.objects.filter(pk=given("contact"), status=Contact.Status.SUBSCRIBED)
    return (
        Announcement.objects.filter(pk=given("announcement"))
        .select_related("drop")
        .only("status", "is_about_drop", "drop__announced_at", "drop__ends_at")
        .annotate(email=Subquery(reader.values("email")))
        .annotate(language=Subquery(reader.values("language")))
    )


def send_one(event: Event) -> None:
    if "settled" in event.payload:
        return
    announcement = next(iter(_as_things_stand(**event.payload)), None)
    if not (announcement and announcement.email):
        return
    if announcement.status == Status.STOPPED or announcement.is_outdated:
        return
    if announcement.drop and not announcement.drop.is_public:
        _hold(event, until=announcement.drop.announced_at)
        return
    link = unsubscribe_url(Contact(pk=event.payload["contact"], email=announcement.email))
    letter = letter_for(
        announcement.pk, language=announcement.language, unsubscribe_url=page_for(link)
    )
    letter.send(to=announcement.email, headers=one_click_headers(link))
    _settle(event, sent=1)


def _settle(event: Event, *, sent: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_SETTLE, {**event.payload, "event": event.pk, "sent": sent})


def _hold(event: Event, *, until: datetime) -> None:
    """The drop has been made a secret again, so this mail and those behind it wait for it."""
    mailing = _mailing(event.payload["announcement"])
    with bounded_transaction():
        mailing.queue(event.payload["contact"])
        _move(mailing.waiting().filter(due_at__lte=timezone.now()), to=until)
        _settle(event, sent=0)


def _release_held(mailing: Mailing) -> None:
    """The drop may have been announced sooner after all. Nothing else waits past a lease."""
    now = timezone.now()
    _move(mailing.waiting().filter(failures=0, due_at__gt=now + 2 * LEASE), to=now)


def _move(deliveries: QuerySet[Delivery], *, to: datetime) -> None:
    free = deliveries.select_for_update(of=["self"], skip_locked=True)
    Delivery.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(due_at=to)
