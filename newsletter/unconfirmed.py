"""Forgetting requests whose link was never followed, and addresses known for nothing else."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import User
from audience.events import watch_contacts
from audience.models import Contact
from core.db import bounded_transaction
from core.models import Bounce
from drops.models import Reminder
from newsletter.models import Confirmation
from orders.models import Order

_AT_ONCE = 500


def prune_unconfirmed() -> None:
    expired = Confirmation.objects.filter(confirmed_at=None, expires_at__lte=timezone.now())
    live = Confirmation.objects.filter(confirmed_at=None, expires_at__gt=timezone.now())
    # A contact's requests go together, since only the first knows that it made the contact.
    over = Contact.objects.filter(pk__in=expired.values("contact")).exclude(
        pk__in=live.values("contact")
    )
    while True:
        with bounded_transaction(seconds=60):
            locked = list(
                over.select_for_update(skip_locked=True).values_list("pk", flat=True)[:_AT_ONCE]
            )
            if not locked:
                return
            # Read again, because someone may have asked once more just before the lock.
            emails = dict(over.filter(pk__in=locked).values_list("pk", "email"))
            ids = list(emails)
            watch_contacts(emails.values())
            _forget_strangers(ids)
            expired.filter(contact__in=ids).delete()
            pending = Contact.objects.filter(pk__in=ids, status=Contact.Status.PENDING)
            pending.filter(unsubscribed_at=None).update(status=Contact.Status.NOT_SUBSCRIBED)
            pending.update(status=Contact.Status.UNSUBSCRIBED)


def _forget_strangers(contact_ids: list[int]) -> None:
    theirs = Confirmation.objects.filter(contact=OuterRef("pk"))
    strangers = Contact.objects.filter(
        Exists(theirs.filter(made_contact=True)),
        ~Exists(theirs.exclude(confirmed_at=None)),
        ~Exists(Reminder.objects.filter(contact=OuterRef("pk"))),
        ~Exists(User.objects.filter(email=OuterRef("email"))),
        ~Exists(Order.objects.filter(email=OuterRef("email"))),
        ~Q(status=Contact.Status.SUBSCRIBED),
        pk__in=contact_ids,
        unsubscribed_at=None,
        name="",
        tags=[],
        has_bought_elsewhere=False,
    )
    emails = list(strangers.values_list("email", flat=True))
    Bounce.objects.filter(email__in=emails).delete()
    Contact.objects.filter(email__in=emails).delete()
