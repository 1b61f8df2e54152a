"""Mailing people who asked for it shortly before a drop opens."""

from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.models import User
from catalog.models import Product
from catalog.sale_rules import is_over
from catalog.selectors import one_of
from core.db import bounded_transaction
from core.errors import NotFound, WrongState
from core.languages import current_language
from core.outbox import publish, room_for_bulk_mail
from drops.models import Reminder
from drops.selectors import opening_of
from drops.services.eligibility import require_account


def add_reminder(*, customer: User, product_id: int) -> None:
    """Safe to send twice."""
    reminder = Reminder(
        customer_id=customer_id_of(customer), product_id=product_id, language=current_language()
    )
    require_account(customer)
    product = one_of(Product.objects.filter(status=Product.Status.PUBLISHED), pk=product_id)
    opens_at = opening_of(product)
    if opens_at is None or opens_at <= timezone.now():
        raise WrongState(_("%(title)s has opened already.") % {"title": product.title})
    try:
        with bounded_transaction():
            Reminder.objects.bulk_create([reminder], ignore_conflicts=True)
    except IntegrityError:
        raise NotFound(_("The product or the account has just been deleted.")) from None


def remove_reminder(*, customer: User, product_id: int) -> None:
    with bounded_transaction():
        Reminder.objects.filter(customer=customer_id_of(customer), product=product_id).delete()


def send_reminders() -> None:
    """Those of a paused or unpublished drop wait, as it will not open when it says."""
    now = timezone.now()
    soon = now + timedelta(seconds=settings.SHOP_REMINDER_SECONDS)
    for product in Product.objects.filter(pk__in=Reminder.objects.values("product")):
        if is_over(product, now):
            product.reminders.all().delete()
        elif product.is_published and not product.paused and (opening_of(product) or now) <= soon:
            _send(product)


def _send(product: Product) -> None:
    with bounded_transaction():
        first = product.reminders.order_by("pk").select_for_update(skip_locked=True)
        due = list(first[: room_for_bulk_mail()])
        Reminder.objects.filter(pk__in=[each.pk for each in due]).delete()
        facts = (
            {"product": product.pk, "customer": each.customer_id, "language": each.language}
            for each in due
        )
        publish("drop.reminder", *facts)
