"""What an erasure writes in each table. The caller holds the locks."""

import re
from collections.abc import Collection, Sequence
from urllib.parse import quote

from django.contrib.admin.models import LogEntry
from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.own_rows import detach_protected_rows
from addresses import Address
from addresses.library import rules_for
from catalog.cache import forget_on_commit
from core.models import FormSubmission
from core.own_apps import own_apps
from core.phrases import phrase
from drops.models import Entry, Place, Stage
from orders.limits.hoarding import anonymised
from orders.models import (
    Cancellation,
    GoodwillRefund,
    Order,
    OrderIdentity,
    Replacement,
    Return,
    Shipment,
    StaffNote,
    TimelineEntry,
    Withdrawal,
)
from orders.pricing.tax import TaxRates
from payments.models import Dispute, Payment, Refund
from privacy.former_staff import log_about_users, rename_actor
from privacy.subjects import Subject
from waiting_room.models import Turn

# A client chose the request id, and the digest would confirm a guess at the address.
_ORDER_TEXTS = ["email", "note", "tracking_number", "request_id", "request_digest"]


def scrub_orders(orders: Sequence[Order]) -> None:
    ids = [order.pk for order in orders]
    OrderIdentity.objects.filter(order__in=ids).delete()
    rates = TaxRates([order.address for order in orders if order.address])
    for order in orders:
        order.save_changes(
            customer=None,
            address=order.address and _tax_place(order.address, rates),
            billing_address=None,
            metadata={},
            network=anonymised(order.network),
            **dict.fromkeys(_ORDER_TEXTS, ""),
        )
    # Any of these texts may quote an address, a tracking number or what somebody typed.
    TimelineEntry.objects.filter(order__in=ids).update(**TimelineEntry.saying(phrase("(Erased)")))
    StaffNote.objects.filter(order__in=ids).delete()
    no_request = {
        "request_digest": "",
        "request_id": Concat(Value("erased:"), Cast("pk", CharField())),
    }
    Shipment.objects.filter(order__in=ids).update(tracking_number="", **no_request)
    for change in (Cancellation, GoodwillRefund, Replacement):
        change._default_manager.filter(order__in=ids).update(reason="")
    Return.objects.filter(order__in=ids).update(reason="", deduction_reason="", **no_request)
    Withdrawal.objects.filter(order__in=ids).update(name="", items="", **no_request)
    Payment.objects.filter(subject__in=ids).update(
        failure_reason="", redirect_url="", resume_details=None, buyer=None
    )
    Refund.objects.filter(payment__subject__in=ids).update(failure_reason="")
    Dispute.objects.filter(payment__subject__in=ids).update(reason="")


def _tax_place(address: Address, rates: TaxRates) -> Address:
    """The country, the region, and only as much of the postal code as a tax rate names."""
    country = address.get("country", "")
    # The API promises these three in every address.
    kept = {"name": "", "line1": "", "city": "", "country": country}
    if region := rules_for(country).find_region(address.get("region") or ""):
        kept["region"] = region.code
    if country and (rate := rates.rate_for(address)) and rate.postal_prefix:
        kept["postal_code"] = rate.postal_prefix
    return kept


def scrub_candidacies(entries: Sequence[Entry], places: Sequence[Place]) -> None:
    """A ticket that was drawn keeps its rank, because the list has been published."""
    own_entries = Entry.objects.filter(pk__in=[entry.pk for entry in entries])
    undrawn = own_entries.filter(stage=Stage.WAITING, rank=None, raffle__drawn_at=None)
    undrawn.update(stage=Stage.WITHDRAWN)
    blanks = {"customer": None, "address": None, "reason": "", "wants_mail": False}
    own_entries.update(email_key="", phone_key="", address_key="", **blanks)
    own_places = Place.objects.filter(pk__in=[place.pk for place in places])
    own_places.update(network="", person_keys=[], **blanks)


def scrub_invitations(subject: Subject) -> None:
    for access in subject.invitations().select_for_update(no_key=True):
        access.emails = [email for email in access.emails if email not in subject.emails]
        access.save(update_fields=["emails"])
        forget_on_commit()


def delete_users(users: Sequence[User], *, emails: Collection[str]) -> None:
    """Their carts, likes, keys and the like go with them, by each foreign key's own rule."""
    ids = [user.pk for user in users]
    for user in users:
        rename_actor(user)
    scrub_admin_log(log_about_users().filter(object_id__in=map(str, ids)))
    own_log = LogEntry.objects.filter(content_type__app_label__in=[app.label for app in own_apps()])
    for email in emails:
        scrub_admin_log(LogEntry.objects.filter(object_repr__iexact=email))
        scrub_admin_log(own_log.filter(object_repr__iregex=rf"(^|[^\w.+-]){re.escape(email)}"))
        # The list that a saved form led back to may have been a search for the address.
        searches = Q(location__icontains=quote(email)) | Q(location__icontains=quote(quote(email)))
        FormSubmission.objects.filter(searches).update(location="")
    Turn.objects.filter(customer__in=ids).delete()
    detach_protected_rows(ids)
    User.objects.filter(pk__in=ids).delete()


def scrub_admin_log(entries: QuerySet[LogEntry]) -> None:
    entries.update(object_repr=_("(Erased)"))
