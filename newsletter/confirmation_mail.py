"""The mail with the link that confirms an address. It holds nothing that the asker typed."""

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse

from branding.mail import send_mail
from branding.mail_words import MailKind
from branding.selectors import current_brand
from core.errors import NotFound, WrongState
from core.frontend import frontend_url
from core.languages import in_language
from core.mail import AddressRefused
from core.models import Event
from drops.services.reminders import product_to_be_reminded_of, title_of_opening
from newsletter.models import Confirmation


def send_link(event: Event) -> None:
    waiting = Confirmation.objects.filter(pk=event.payload["confirmation"], confirmed_at=None)
    asked = waiting.select_related("contact").first()
    if asked is None or asked.has_expired:
        return
    with in_language(asked.language):
        title = title_ahead(asked)
    if asked.purpose == Confirmation.Purpose.REMINDER and not title:
        return
    link, shop_name = confirmation_url(asked), current_brand().name
    context = {"link": link, "title": title, "shop_name": shop_name}
    with in_language(asked.language):
        text = render_to_string("newsletter/email/confirm.txt", context)
        subject, _, body = text.strip().partition("\n")
        try:
            send_mail(
                subject=f"{shop_name}: {subject}",
                text=body.strip(),
                to=asked.contact.email,
                buttons=[link],
                kind=MailKind.SUBSCRIPTION,
            )
        except AddressRefused:
            return  # A stranger's typing mistake is no failed delivery for staff to look into.


def confirmation_url(confirmation: Confirmation) -> str:
    own = frontend_url("subscribe", key=confirmation.key)
    return own or settings.SHOP_URL + reverse("newsletter:confirm", args=[confirmation.key])


def title_ahead(confirmation: Confirmation) -> str:
    """Of the sale that they want to be reminded of. Empty once it has opened or gone."""
    if confirmation.product_id is None:
        return ""
    try:
        return title_of_opening(product_to_be_reminded_of(confirmation.product_id))
    except (NotFound, WrongState):
        return ""
