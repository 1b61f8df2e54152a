"""`customer.created`, `customer.updated` and `customer.deleted`.

A customer is an account, a contact, or both under one address. Payloads hold only their ids, so
an erasure has nothing to remove from them.
"""

from collections import defaultdict
from collections.abc import Collection
from contextlib import nullcontext
from typing import Any

from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_changed
from audience.models import Contact
from core.changes import Watch
from core.db import bounded_transaction, last_steps
from core.outbox import publish

_WATCHED = (
    *("pk", "name", "language", "tags", "status", "source", "consented_at", "unsubscribed_at"),
    *("has_bought_elsewhere", "imported_orders", "imported_spend"),
)


class _Customers(Watch):
    topics = ("customer.created", "customer.updated", "customer.deleted")

    def __init__(self) -> None:
        # By address, the `_WATCHED` values from before, or None if there was no contact.
        self.contacts: dict[str, tuple[Any, ...] | None] = {}
        # By id, whether the account is new.
        self.accounts: dict[int, bool] = {}

    def __call__(self) -> None:
        after = _states(self.contacts)
        changed = {email: old for email, old in self.contacts.items() if after.get(email) != old}
        users = User.objects.filter(Q(pk__in=self.accounts) | Q(email__in=changed))
        accounts = dict(
            users.filter(is_staff=False, email__isnull=False).values_list("email", "pk")
        )
        theirs = Contact.objects.filter(email__in=accounts)
        contacts = dict(theirs.values_list("email", "pk"))
        payloads: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for email, pk in accounts.items():
            topic = "created" if self.accounts.get(pk) else "updated"
            payloads[topic].append({"customer": pk, "subscriber": contacts.get(email or "")})
        for email, old in changed.items():
            new = after.get(email)
            if email not in accounts and (last := new or old):
                topic = "updated" if old and new else "created" if new else "deleted"
                payloads[topic].append({"customer": None, "subscriber": last[0]})
        for topic, some in payloads.items():
            publish(f"customer.{topic}", *some)
        self.contacts, self.accounts = {}, {}


def watch_contacts(emails: Collection[str]) -> None:
    """Call before adding, changing or deleting them. It locks those that exist."""
    if emails and (watch := _Customers.current()):
        unseen = [email for email in emails if email not in watch.contacts]
        watch.contacts |= dict.fromkeys(unseen) | _states(unseen)


def note_new_contact(email: str) -> None:
    if watch := _Customers.current():
        watch.contacts[email] = None


def customers_are_watched() -> bool:
    """For a writer who would have to read something to know whether it changes."""
    return _Customers.current() is not None


@receiver(account_changed)
def note_changed_account(user_id: int, **kwargs: Any) -> None:
    if watch := _Customers.current():
        watch.accounts.setdefault(user_id, False)


@receiver(post_save, sender=User)
def note_new_account(instance: User, created: bool, raw: bool, **kwargs: Any) -> None:
    """Guests are made on the way to an order, and are nobody until they pay or sign up."""
    if created and not (raw or instance.is_guest or instance.is_staff):
        with bounded_transaction() if last_steps() is None else nullcontext():
            if watch := _Customers.current():
                watch.accounts[instance.pk] = True


def _states(emails: Collection[str]) -> dict[str, tuple[Any, ...]]:
    rows = Contact.objects.filter(email__in=emails).order_by("pk").select_for_update(no_key=True)
    return {row[0]: row[1:] for row in rows.values_list("email", *_WATCHED)}
