"""All that the shop holds about a person, as one JSON document. Amounts are in minor units."""

from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import JsonResponse
from django.utils import timezone

from accounts.connections import connected_accounts
from branding.models import Consent
from branding.selectors import current_brand
from catalog.models import EarlyAccessPass, public_now
from core.outbox import waiting_for_handlers
from core.own_apps import ask_own_apps
from coupons.models import Claim
from drops.models import Reminder
from likes.models import Like
from newsletter.models import Confirmation, Invitation
from orders.models import CartLine, Order, OrderLine, SavedAddress
from orders.pricing.tax import written_percent
from payments.models import Dispute, Payment, Refund
from privacy.subjects import Subject
from reports.models import Arrival, Interest
from reports.recording import write_down
from waiting_room.models import Turn

_ORDER = [
    *("id", "status", "origin", "email", "address", "note", "metadata", "currency", "subtotal"),
    *("discount", "shipping", "tax", "total", "tax_percent", "tax_included", "coupon_code"),
    *("shipping_method_name", "tracking_number", "created_at", "paid_at"),
    *("billing_address", "terms_version", "terms_accepted_at"),
]
_LINE = [
    *("id", "title", "label", "sku", "quantity", "unit_price", "discount", "tax", "total"),
    *("ships_on", "shipped_quantity", "cancelled_quantity", "returned_quantity", "lost_quantity"),
]
_CONTACT = [
    *("email", "name", "language", "tags", "status", "source", "consented_at", "unsubscribed_at"),
    *("has_bought_elsewhere", "imported_orders", "imported_spend", "created_at"),
]
_INVOICE = [
    *("number", "kind", "amends", "issued_at", "seller", "buyer", "currency", "lines", "taxes"),
    *("total", "tax"),
]
_TRANSFER = ["amount", "status", "reference", "failure_reason", "created_at"]
_CANDIDACY = ["variant", "address", "stage", "order", "wants_mail", "created_at"]

Rows = list[dict[str, Any]]


def export(subject: Subject, *, for_staff: bool) -> dict[str, Any]:
    """What staff wrote for each other is only in their export, so that they can read it first."""
    write_down()
    ids = subject.customer_ids()
    contact_ids = list(subject.contacts().values_list("pk", flat=True))
    reason = ["reason"] if for_staff else []
    sold_as = {"title": F("variant__product__title")}
    accounts = subject.accounts()
    return {
        "shop": current_brand().name,
        "exported_at": timezone.now(),
        "account": accounts.values("id", "email", "is_active", "date_joined", "last_login").first(),
        "email_addresses": _rows(EmailAddress.objects.filter(user__in=ids), "email", "verified"),
        "connected_accounts": connected_accounts(ids),
        "contact": subject.contacts().values(*_CONTACT).first(),
        "bounces": _rows(subject.bounces(), "email", "reason", "created_at"),
        "invitation_mails": _rows(
            Invitation.objects.filter(contact__in=subject.contacts(), sent_at__isnull=False),
            "sent_at",
            title=_title_of_sale("mailing__early_access__"),
        ),
        "queued_mail": _queued_mail(subject),
        "accepted_terms": _rows(
            Consent.objects.filter(user__in=ids), "version", "language", "accepted_at"
        ),
        "saved_addresses": _rows(SavedAddress.objects.filter(customer__in=ids), "address"),
        "cart": _rows(CartLine.objects.filter(customer__in=ids), "variant", "quantity", **sold_as),
        "orders": [_order(order, for_staff=for_staff) for order in subject.orders()],
        "likes": _rows(Like.objects.filter(user__in=ids), "target_type", "target_id", "created_at"),
        "coupons": _rows(
            Claim.objects.filter(customer__in=ids), "created_at", code=F("coupon__code")
        ),
        "raffle_entries": _rows(
            subject.entries(), "raffle", "ticket", "rank", *_CANDIDACY, *reason, **sold_as
        ),
        "waitlist_places": _rows(subject.places(), *_CANDIDACY, *reason, **sold_as),
        "reminders": _rows(
            Reminder.objects.filter(Q(customer__in=ids) | Q(contact__in=contact_ids)),
            "created_at",
            title=_title_of_sale(),
        ),
        "confirmation_links": _rows(
            Confirmation.objects.filter(contact__in=contact_ids),
            *("purpose", "source", "language", "created_at", "confirmed_at"),
        ),
        "early_access_invitations": _rows(
            subject.invitations().filter(Q() if for_staff else _of_public_sales()),
            "starts_at",
            title=_title_of_sale(),
        ),
        "early_access_codes": _rows(
            EarlyAccessPass.objects.filter(customer__in=ids),
            title=_title_of_sale("early_access__"),
        ),
        "waiting_room_turns": _rows(
            Turn.objects.filter(customer__in=ids), "room", "reported_at", "ends_at", "used_at"
        ),
        "interest_in_sales": _rows(
            Interest.objects.filter(person__in=ids),
            *("kind", "noted_at"),
            **{name: F(f"{name}_id") for name in ("drop", "product", "variant")},
        ),
        "campaign_visits": _rows(Arrival.objects.filter(person__in=ids), "source", "arrived_at"),
        **_of_own_apps(subject),
    }


def _of_own_apps(subject: Subject) -> dict[str, Any]:
    found = ask_own_apps(
        "export_personal_data",
        customer_ids=sorted(subject.customer_ids()),
        order_ids=list(subject.orders().values_list("pk", flat=True)),
    )
    return {"apps": found} if found else {}


def as_download(document: dict[str, Any]) -> JsonResponse:
    headers = {
        "Content-Disposition": 'attachment; filename="personal-data.json"',
        "Cache-Control": "private, no-store",
    }
    layout = {"indent": 2, "ensure_ascii": False}
    return JsonResponse(document, headers=headers, json_dumps_params=layout)


def _queued_mail(subject: Subject) -> Rows:
    ids = list(subject.contacts().values_list("pk", flat=True))
    theirs = waiting_for_handlers().filter(event__payload__contact__in=ids)
    return _rows(theirs, "due_at", kind=F("event__topic"))


def _of_public_sales() -> Q:
    """Being on a list must not tell a customer of a drop that is still a secret."""
    is_announced = Q(drop__announced_at=None) | Q(drop__announced_at__lte=timezone.now())
    return public_now("product__") | Q(product=None) & is_announced


def _title_of_sale(prefix: str = "") -> Coalesce:
    return Coalesce(f"{prefix}product__title", f"{prefix}drop__title")


def _order(order: Order, *, for_staff: bool) -> dict[str, Any]:
    reason = ["reason"] if for_staff else []
    disputes = Dispute.objects.filter(payment__subject=order.pk)
    found = {name: getattr(order, name) for name in _ORDER} | {
        "tax_percent": written_percent(order.tax_percent),
        "lines": [_line(line) for line in order.ordered_lines],
        "payments": _rows(Payment.objects.filter(subject=order.pk), "gateway", "buyer", *_TRANSFER),
        "refunds": _rows(Refund.objects.filter(payment__subject=order.pk), *_TRANSFER),
        "disputes": _rows(disputes, "amount", "status", "reason", "created_at"),
        "invoices": _rows(order.invoices.all(), *_INVOICE),
        "shipments": _with_lines(order.shipments.all(), "carrier", "tracking_number"),
        "returns": _with_lines(
            order.returns.all(),
            "status",
            "reason",
            "amount",
            "shipping",
            "deduction",
            "deduction_reason",
        ),
        "withdrawals": _rows(
            order.withdrawals.all(), "status", "name", "units", "items", "created_at"
        ),
        "cancellations": _with_lines(order.cancellations.all(), *reason),
        "swaps": _rows(order.swaps.all(), "line", "old_label", "new_label", "created_at"),
        "replacements": _rows(order.replacements.all(), "new_order", "created_at", *reason),
        "goodwill_refunds": _rows(order.goodwillrefunds.all(), "amount", "created_at", *reason),
    }
    if for_staff:
        found["timeline"] = _rows(order.timeline.all(), "text", "created_at")
        found["staff_notes"] = _rows(order.staffnotes.all(), "text", "created_at")
    return found


def _line(line: OrderLine) -> dict[str, Any]:
    parts = {"parts": [_line(part) for part in line.parts]} if line.parts else {}
    return {name: getattr(line, name) for name in _LINE} | parts


def _with_lines(changes: QuerySet[Any], *names: str) -> Rows:
    return [
        {name: getattr(change, name) for name in (*names, "created_at")}
        | {"lines": _rows(change.lines.all(), "line", "quantity")}
        for change in changes
    ]


def _rows(rows: QuerySet[Any], *names: str, **joined: F | Coalesce) -> Rows:
    return list((rows if rows.ordered else rows.order_by("pk")).values(*names, **joined))
