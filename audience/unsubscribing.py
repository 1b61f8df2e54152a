"""Leaving the list: by the link in a mail, by a complaint to the provider, or through staff."""

from urllib.parse import unquote
from zlib import crc32

from django.conf import settings
from django.core import signing
from django.db.models.functions import Coalesce, Now
from django.dispatch import Signal
from django.urls import reverse

from audience.events import note_new_contact, watch_contacts
from audience.models import Contact
from core.db import bounded_transaction
from core.frontend import frontend_url

_SALT = "audience-unsubscribe"
# In a link, it tells a contact's token from the one in an account's mails about drops.
TOKEN_PREFIX = "news-"

# For the apps above this one. It is sent with the `email`, inside the transaction.
unsubscribed = Signal()


def unsubscribe(*, email: str) -> None:
    """Safe to send twice. An address that the shop did not know is kept, for later imports."""
    email = email.lower()
    with bounded_transaction():
        if Contact.objects.get_or_create(email=email)[1]:
            note_new_contact(email)
        else:
            watch_contacts([email])
        Contact.objects.filter(email=email).update(
            status=Contact.Status.UNSUBSCRIBED, unsubscribed_at=Coalesce("unsubscribed_at", Now())
        )
        unsubscribed.send(Contact, email=email)


def unsubscribe_url(contact: Contact) -> str:
    token = signing.Signer(salt=_SALT).sign(_name_of(contact))
    return settings.SHOP_URL + reverse("newsletter:unsubscribe", args=[token])


def page_for(url: str) -> str:
    """The link for a mail's text, given the one-click address, which stays with the shop."""
    token = unquote(url.rstrip("/").rpartition("/")[2])
    return frontend_url("unsubscribe", token=token) or url


def contact_in(token: str) -> Contact | None:
    """None if they are gone. Raises `signing.BadSignature`."""
    name = signing.Signer(salt=_SALT).unsign(token)
    contact = Contact.objects.filter(pk=name.partition("-")[0]).first()
    return contact if contact and _name_of(contact) == name else None


def _name_of(contact: Contact) -> str:
    """After a restore, their number may be given to someone else."""
    return f"{contact.pk}-{crc32(contact.email.encode()):x}"


def one_click_headers(url: str) -> dict[str, str]:
    """Those of RFC 8058, from which a mail program makes its own button."""
    return {"List-Unsubscribe": f"<{url}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
