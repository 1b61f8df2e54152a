"""Mail about raffles, waitlists and openings. Each can be stopped with one click."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from audience import unsubscribing
from audience.models import Contact
from branding.mail import send_mail, unlink_fields
from branding.mail_words import MailKind
from branding.selectors import current_brand
from catalog.models import Product
from core.frontend import page_url
from core.languages import in_language
from core.models import Event
from drops.models import Entry, Place, Stage, Status
from drops.services.reminder_queue import reminder_to_send
from orders.selectors import order_url

UNSUBSCRIBE_SALT = "drops-unsubscribe"
_KINDS = {
    **dict.fromkeys(["offer.made", "offer.reminder"], MailKind.OFFER),
    **dict.fromkeys(["raffle.lost", "waitlist.lost"], MailKind.LOSS),
    "drop.reminder": MailKind.REMINDER,
}
_LOSS_IS_NEWS_FOR = timedelta(days=7)


def tell_candidate(event: Event) -> None:
    model = Entry if event.payload["origin"] == Entry.origin else Place
    rows = model.objects.filter(pk=event.payload["id"], wants_mail=True)
    candidate = rows.select_related("customer", "order", "variant__product").first()
    # A mail that had to wait may be about an offer that has since been paid, or has lapsed.
    if candidate is None or candidate.status not in {Status.OFFERED, Status.LOST}:
        return
    order = candidate.order
    if order and not order.is_payable:
        return
    if event.topic != "offer.made" and not _is_still_wanted(event, candidate):
        return
    unlink_fields(candidate, "address", "reason")  # A refusal may quote the address.
    unlink_fields(order, "address")
    context = {"candidate": candidate, "order": order}
    context["order_url"] = order and order_url(order, "offer")
    if isinstance(candidate, Entry):
        context["raffle_url"] = page_url("raffle", raffle=candidate.raffle_id)
    with in_language(candidate.language):
        _send(event.topic, candidate.customer, candidate.variant.product, context)


def remind_of_opening(event: Event) -> None:
    with reminder_to_send(event) as due:
        if due is None:
            return
        reminder, step, product = due
        context: dict[str, Any] = {
            "step": step,
            "opens_at": step.opens_at,
        }
        if drop := reminder.drop:
            context |= {"drop": drop, "product_url": page_url("drop", drop=drop.pk, slug=drop.slug)}
        with in_language(reminder.language):
            context["title"] = reminder.sale.translated.title
            _send("drop.reminder", reminder.contact or reminder.customer, product, context)


def unsubscribe_url(customer: User) -> str:
    token = signing.Signer(salt=UNSUBSCRIBE_SALT).sign(str(customer.pk))
    return settings.SHOP_URL + reverse("unsubscribe", args=[token])


def customer_id_in(token: str) -> int:
    """Raises `signing.BadSignature`."""
    return int(signing.Signer(salt=UNSUBSCRIBE_SALT).unsign(token))


def _is_still_wanted(event: Event, candidate: Entry | Place) -> bool:
    """For a loss, or the reminder of an offer. The offer itself is their turn, so it is sent."""
    if candidate.customer is None or event.created_at < timezone.now() - _LOSS_IS_NEWS_FOR:
        return False
    if event.topic == "waitlist.lost":
        again = Place.objects.filter(customer=candidate.customer, variant=candidate.variant)
        if again.filter(pk__gt=candidate.pk, stage__in=[Stage.WAITING, Stage.OFFERED]).exists():
            return False
    left_since = Contact.objects.filter(unsubscribed_at__gt=candidate.created_at)
    return not left_since.filter(email=candidate.customer.email).exists()


def _send(
    topic: str, reader: User | Contact | None, product: Product, context: dict[str, Any]
) -> None:
    """The template's first line is the subject."""
    if not (reader and reader.email):
        return
    if isinstance(reader, Contact):
        link, context = unsubscribing.unsubscribe_url(reader), {**context, "by_address": True}
    elif reader.is_active:
        link = unsubscribe_url(reader)
    else:
        return
    context = {
        "product": product,
        "product_url": page_url("product", product=product.pk, handle=product.handle),
        "shop_name": current_brand().name,
        "unsubscribe_url": unsubscribing.page_for(link),
        **context,
    }
    text = render_to_string(f"drops/email/{topic}.txt", context)
    subject, _, body = text.strip().partition("\n")
    headers = unsubscribing.one_click_headers(link)
    subject = f"{current_brand().name}: {subject}"
    buttons = [context.get("order_url") or context["product_url"]]
    send_mail(
        subject=subject,
        text=body.strip(),
        to=reader.email,
        buttons=buttons,
        headers=headers,
        kind=_KINDS[topic],
        unsubscribe_url=context["unsubscribe_url"],
    )
