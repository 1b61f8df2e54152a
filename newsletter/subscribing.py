"""Asking for news or for a reminder with only an address, and confirming that by a mailed link.

Anyone can type any address, so no answer here depends on what the shop knows of it.
"""

from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.verification import owns_address
from audience.erased import forget_erased
from audience.events import note_new_contact, watch_contacts
from audience.models import Contact
from audience.selectors import subscribers
from audience.unsubscribing import unsubscribed
from core.db import bounded_transaction
from core.errors import Forbidden, Invalid, NotFound, ShopError, WrongState
from core.languages import current_language, in_language
from core.models import Bounce
from core.rate_limits import RateLimit
from drops.services.reminders import add_reminder_for_contact, product_to_be_reminded_of
from newsletter.confirmation_limits import count_mail_to, queue_if_allowed
from newsletter.models import Confirmation
from orders.models import Order

Purpose = Confirmation.Purpose

# Within this time, asking for the same thing again is a double tap or a retry.
_SAME_REQUEST = timedelta(minutes=10)


def ask_for_news(*, email: str, source: str, network: RateLimit | None = None) -> None:
    """Raises `Invalid`, or `Throttled` for the `network`."""
    email = _clean(email)
    if network:
        network.add()
    with bounded_transaction():
        contact, is_new = _lock_contact(email, source)
        is_subscribed = contact.status == Contact.Status.SUBSCRIBED
        if is_subscribed and subscribers().filter(pk=contact.pk).exists():
            return
        asked = Confirmation(contact=contact, purpose=Purpose.NEWS, source=source)
        if _mail_link(asked, is_new=is_new) and not is_subscribed:
            Contact.objects.filter(pk=contact.pk).update(status=Contact.Status.PENDING)


def ask_for_news_with(order: Order, *, buyer: User) -> None:
    """The box at checkout. The order stands whatever happens, and a late retry asks for nothing."""
    if order.created_at > timezone.now() - _SAME_REQUEST:
        with suppress(ShopError):
            ask_for_news(email=buyer.email or order.email, source="checkout")


def ask_for_reminder(*, email: str, product_id: int, network: RateLimit) -> None:
    """It is set at once if the address was confirmed before. It subscribes nobody to news."""
    email, product = _clean(email), product_to_be_reminded_of(product_id)
    network.add()
    with bounded_transaction():
        contact, is_new = _lock_contact(email, Purpose.REMINDER)
        if _was_confirmed(contact):
            add_reminder_for_contact(contact=contact, product_id=product_id)
            return
        asked = Confirmation(
            contact=contact, purpose=Purpose.REMINDER, product=product, source=Purpose.REMINDER
        )
        _mail_link(asked, is_new=is_new)


def confirm(key: UUID) -> None:
    """Safe to send twice. Raises `NotFound` if the link no longer works."""
    with bounded_transaction():
        # Unsubscribing and erasing write this row first, so the link is read after either.
        theirs = Contact.objects.filter(confirmations__key=key)
        contact = theirs.select_for_update(of=["self"], no_key=True).first()
        confirmation = working_link(key)
        if contact is None or confirmation.confirmed_at:
            return
        watch_contacts([contact.email])
        Bounce.objects.filter(email=contact.email).delete()
        now = timezone.now()
        # A reminder needs only a confirmed address, whereas news needs consent of its own.
        for each in contact.confirmations.filter(confirmed_at=None, expires_at__gt=now):
            if each.purpose == Purpose.REMINDER:
                _set_reminder(each)
            elif confirmation.purpose != Purpose.NEWS:
                continue
            Confirmation.objects.filter(pk=each.pk).update(confirmed_at=now)
        if confirmation.purpose == Purpose.NEWS:
            _subscribe(contact, source=confirmation.source, language=confirmation.language)


def working_link(key: UUID) -> Confirmation:
    confirmation = Confirmation.objects.select_related("contact", "product").filter(key=key).first()
    if confirmation is None or confirmation.has_expired:
        raise NotFound(_("This link no longer works."))
    return confirmation


def subscribe_account(*, customer: User) -> None:
    """With no mail, since the account has proved that the address is its own."""
    with bounded_transaction():
        if not (customer.email and owns_address(customer)):
            raise Forbidden(_("Confirm your email address first."))
        contact, _is_new = _lock_contact(customer.email, "account")
        Bounce.objects.filter(email=contact.email).delete()
        if contact.status != Contact.Status.SUBSCRIBED:
            _subscribe(contact, source="account", language=current_language())


@receiver(unsubscribed)
def cancel_links(email: str, **kwargs: Any) -> None:
    Confirmation.objects.filter(contact__email=email).delete()


def _clean(email: str) -> str:
    email = email.strip().lower()
    name = email.rpartition("@")[0]
    with suppress(ValidationError):
        # A name in quotes has endless spellings, which would each have a limit of their own.
        if len(email) <= 254 and name.isascii() and '"' not in name:
            validate_email(email)
            return email
    raise Invalid.field("email", _("Enter a valid email address."))


def _lock_contact(email: str, source: str) -> tuple[Contact, bool]:
    first = {"source": source, "language": current_language()}
    locking = Contact.objects.select_for_update(no_key=True)
    contact, is_new = locking.get_or_create(email=email, defaults=first)
    if is_new:
        note_new_contact(email)
    elif contact.status != Contact.Status.SUBSCRIBED:  # Asking changes nothing of a subscriber.
        watch_contacts([email])
    return contact, is_new


def _mail_link(asked: Confirmation, *, is_new: bool) -> bool:
    """False if the mailbox has had enough for now."""
    contact = asked.contact
    same = contact.confirmations.filter(
        purpose=asked.purpose,
        product=asked.product,
        confirmed_at=None,
        created_at__gt=timezone.now() - _SAME_REQUEST,
    )
    if same.exists() or not count_mail_to(contact.email):
        if is_new:
            contact.delete()
        return False
    asked.language, asked.made_contact = current_language(), is_new
    asked.save()
    queue_if_allowed(asked.pk)
    return True


def _was_confirmed(contact: Contact) -> bool:
    """By its owner, and since they last unsubscribed or their mailbox refused a mail."""
    if Bounce.objects.filter(email=contact.email).exists():
        return False
    if contact.status == Contact.Status.SUBSCRIBED:
        return True
    if contact.confirmations.exclude(confirmed_at=None).exists():
        return True
    account = User.objects.filter(email=contact.email, is_active=True).first()
    return bool(account and contact.unsubscribed_at is None and owns_address(account))


def _set_reminder(asked: Confirmation) -> None:
    """The sale may have opened or gone while the link waited."""
    if asked.product_id:
        with suppress(NotFound, WrongState), in_language(asked.language):
            add_reminder_for_contact(contact=asked.contact, product_id=asked.product_id)


def _subscribe(contact: Contact, *, source: str, language: str) -> None:
    Contact.objects.filter(pk=contact.pk).update(
        status=Contact.Status.SUBSCRIBED,
        consented_at=timezone.now(),
        unsubscribed_at=None,
        source=source,
        language=language,
    )
    forget_erased([contact.email])
