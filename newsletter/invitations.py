"""Mailing those who have early access, once each for an opening. No mail holds the code."""

from typing import NamedTuple

from django.conf import settings
from django.db import IntegrityError
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Least
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from audience.models import Contact
from audience.selectors import subscribers
from audience.unsubscribing import one_click_headers, page_for, unsubscribe_url
from branding.mail import send_mail
from branding.mail_words import MailKind
from branding.selectors import current_brand
from catalog.early_access import invited_contacts_filter, listed_emails
from catalog.models import Drop, EarlyAccess, Product, public_now
from catalog.sales import belongs_to
from core.dates import format_moment
from core.db import bounded_transaction, violates_foreign_key
from core.errors import NotFound, WrongState
from core.frontend import frontend_url, is_mapped, page_url
from core.languages import in_language
from core.models import Event, Priority
from core.sweeps import stopping
from newsletter.feeding import SLICE, Mailing
from newsletter.models import Invitation, InvitationMailing
from orders.limits.early_access import is_used_up
from orders.models import Order
from orders.models.choices import PAID_STATUSES


class Reach(NamedTuple):
    """Each invited address is in one of these."""

    mailed: int
    # Subscribers who have not been sent theirs yet.
    to_mail: int
    # Not subscribed, unsubscribed, bounced, or unknown to the shop.
    left_out: int


def reach_of(access: EarlyAccess) -> Reach:
    was_sent = Exists(_invitations_of(access).filter(contact=OuterRef("pk")).exclude(sent_at=None))
    invited = Contact.objects.filter(_is_invited(access))
    mailed = invited.filter(was_sent).count()
    to_mail = _recipients(access).filter(~was_sent).count()
    listed = EarlyAccess.objects.filter(pk=access.pk).values_list("emails__len", flat=True).first()
    unknown = (listed or 0) - Contact.objects.filter(email__in=listed_emails(access)).count()
    return Reach(mailed, to_mail, max(invited.count() + unknown - mailed - to_mail, 0))


def is_under_way(access: EarlyAccess) -> bool:
    feeding = _mailings_of(access).exclude(cursor=None)
    return feeding.exists() or any(_lane(each).waiting().exists() for each in _mailings_of(access))


def why_not(access: EarlyAccess) -> str:
    """Why an invitation would no longer be true, if it would not."""
    opens_at = access.owner.opens_at
    if access.is_over or (opens_at and access.starts_at >= opens_at):
        return _("This early access is over.")
    return _("This early access is used up.") if is_used_up(access.sale_id) else ""


def is_held_back(access: EarlyAccess) -> bool:
    """Invitations wait while the sale is a secret or paused."""
    products = Product.objects.filter(belongs_to(access.sale_id, product="pk"))
    return not products.filter(public_now(), paused=False).exists()


def mail_invitations(*, access_id: int) -> None:
    """Safe to send twice. A later call mails only those who have been invited since."""
    with bounded_transaction():
        locked = _terms().select_for_update(of=["self"], no_key=True)
        if (access := locked.filter(pk=access_id).first()) is None:
            raise NotFound(_("This sale has no early access."))
        if reason := why_not(access):
            raise WrongState(reason)
        InvitationMailing.objects.update_or_create(
            early_access=access, opening=access.created_at, defaults={"cursor": 0}
        )


def feed_invitations() -> None:
    for pk in InvitationMailing.objects.exclude(cursor=None).values_list("pk", flat=True):
        try:
            while _queue_slice(pk) and not stopping.is_set():
                pass
        except IntegrityError as error:
            # One of the slice was erased meanwhile, and the next sweep goes without them.
            if not violates_foreign_key(error):
                raise


def _queue_slice(mailing_id: int) -> bool:
    """False once there is nothing more to do in this sweep."""
    with bounded_transaction(seconds=30):
        row = InvitationMailing.objects.filter(pk=mailing_id)
        mailing = row.select_for_update(no_key=True).first()
        if mailing is None or mailing.cursor is None:
            return False
        if (access := _current_terms(mailing)) is None:
            row.update(cursor=None)
            return False
        if is_held_back(access) or not _lane(mailing).has_room():
            return False
        has_one = Exists(mailing.invitations.filter(contact=OuterRef("pk")))
        rest = _recipients(access).filter(~has_one, pk__gt=mailing.cursor).order_by("pk")
        ids = list(rest.values_list("pk", flat=True)[:SLICE])
        Invitation.objects.bulk_create(Invitation(mailing=mailing, contact_id=pk) for pk in ids)
        _lane(mailing).queue(*ids)
        row.update(cursor=ids[-1] if len(ids) == SLICE else None)
        return True


def send_one(event: Event) -> None:
    unsent = Invitation.objects.filter(sent_at=None, **event.payload)
    if (invitation := unsent.select_related("mailing").first()) is None:
        return
    access = _current_terms(invitation.mailing)
    contact = _recipients(access).filter(pk=invitation.contact_id).first() if access else None
    if access is None or contact is None:
        unsent.delete()
    elif is_held_back(access):
        with bounded_transaction():  # The feeder comes back for them. LEAST passes over a null.
            row = InvitationMailing.objects.filter(pk=invitation.mailing_id)
            row.update(cursor=Least("cursor", Value(contact.pk - 1)))
            unsent.delete()
    else:
        _send(access, contact)
        unsent.update(sent_at=timezone.now())


def wording(access: EarlyAccess, *, email: str, link: str) -> tuple[str, str]:
    """The subject and the text."""
    has_begun = access.starts_at <= timezone.now()
    context = {
        "title": access.owner.translated.title,
        "starts_at": "" if has_begun else format_moment(timezone.localtime(access.starts_at)),
        "opens_at": format_moment(timezone.localtime(access.owner.opens_at)),
        "email": email,
        "url": _page_of(access.owner),
        "unsubscribe_url": link,
    }
    text = render_to_string("newsletter/email/invitation.txt", context)
    subject, _line_break, body = text.strip().partition("\n")
    return f"{current_brand().name}: {subject}", body.strip()


def _send(access: EarlyAccess, contact: Contact) -> None:
    link, is_offered = unsubscribe_url(contact), contact.language in settings.SHOP_LANGUAGES
    with in_language(contact.language if is_offered else settings.LANGUAGE_CODE):
        subject, text = wording(access, email=contact.email, link=page_for(link))
        send_mail(
            subject=subject,
            text=text,
            to=contact.email,
            buttons=[_page_of(access.owner)],
            headers=one_click_headers(link),
            kind=MailKind.INVITATION,
            unsubscribe_url=page_for(link),
        )


def _page_of(sale: Product | Drop) -> str:
    if is_mapped("early_access"):
        # The route takes any product of a drop.
        products = Product.objects.filter(public_now(), belongs_to(sale.sale_id, product="pk"))
        if product_id := products.order_by("pk").values_list("pk", flat=True).first():
            return frontend_url("early_access", product=product_id)
    if isinstance(sale, Drop):
        return page_url("drop", drop=sale.pk, slug=sale.slug)
    return page_url("product", product=sale.pk, handle=sale.handle)


def _recipients(access: EarlyAccess) -> QuerySet[Contact]:
    return subscribers().filter(_is_invited(access))


def _is_invited(access: EarlyAccess) -> Q:
    """A guest's orders count, since they join the account that proves their address."""
    invited = invited_contacts_filter(access) | Q(email__in=listed_emails(access))
    if access.past_buyers:
        paid = Order.objects.filter(status__in=PAID_STATUSES)
        invited |= Q(Exists(paid.filter(customer__email=OuterRef("email"))))
        as_guest = Q(customer__isnull=False, customer__email=None, email=OuterRef("email"))
        invited |= Q(Exists(paid.filter(as_guest)))
    return invited


def _terms() -> QuerySet[EarlyAccess]:
    return EarlyAccess.objects.select_related("product", "drop").defer("emails")


def _current_terms(mailing: InvitationMailing) -> EarlyAccess | None:
    access = _terms().filter(pk=mailing.early_access_id, created_at=mailing.opening).first()
    return access if access and not why_not(access) else None


def _mailings_of(access: EarlyAccess) -> QuerySet[InvitationMailing]:
    return InvitationMailing.objects.filter(early_access=access, opening=access.created_at)


def _invitations_of(access: EarlyAccess) -> QuerySet[Invitation]:
    return Invitation.objects.filter(mailing__in=_mailings_of(access))


def _lane(mailing: InvitationMailing) -> Mailing:
    about = {"mailing": mailing.pk}
    return Mailing("invitation.mail", about, f"{__name__}.send_one", Priority.REMINDER)
