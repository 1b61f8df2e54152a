"""Every buyer becomes a contact. A worker sees to it, so that ordering and paying cost no more."""

from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce, Left, Lower
from django.utils import timezone

from accounts.models import User
from audience.erased import lock_out_erasures
from audience.events import customers_are_watched, note_new_contact, watch_contacts
from audience.models import FROM_AN_ORDER, Contact
from audience.selectors import copied_from_orders
from core.db import bounded_transaction
from orders.customers.totals import orders_under
from orders.models import Order

_AT_ONCE = 2000
_SWEPT_AT = "buyers-swept-at"


def add_new_buyers() -> None:
    """With no note of the last sweep, as after a restore, it looks at every order."""
    began_at, orders = timezone.now(), Order.objects.all()
    if swept_at := cache.get(_SWEPT_AT):
        # An order is dated before its transaction commits.
        margin = timedelta(seconds=2 * settings.SHOP_TRANSACTION_SECONDS)
        orders = orders.filter(updated_at__gte=swept_at - margin)
    _add_buyers_of(orders)
    cache.set(_SWEPT_AT, began_at, timeout=None)


def forget_former_address(*, user: User, old: str, new: str) -> None:
    """The orders move to the new address, so no erasure would find a contact that they had made."""
    if orders_under([old]).exclude(customer=user).filter(paid_at__isnull=False).exists():
        return
    lock_out_erasures()
    watch_contacts([old])
    copied_from_orders([old]).delete()


def _add_buyers_of(orders: QuerySet[Order]) -> None:
    numbers = sorted(_of_unknown_buyers(orders).values_list("pk", flat=True))
    for start in range(0, len(numbers), _AT_ONCE):
        with bounded_transaction(seconds=30):
            lock_out_erasures()  # They are read again, as one may have been erased meanwhile.
            some = _of_unknown_buyers(Order.objects.filter(pk__in=numbers[start:][:_AT_ONCE]))
            rows = some.order_by("pk").values_list(
                "owner", Left(KT("address__name"), 255), "language", "paid_at"
            )
            contacts = [
                Contact(
                    email=email,
                    name=name or "",
                    language=language,
                    source=FROM_AN_ORDER,
                    created_at=paid_at,
                )
                for email, name, language, paid_at in rows
            ]
            Contact.objects.bulk_create(contacts, ignore_conflicts=True)
            if customers_are_watched():
                # One who has subscribed meanwhile has another source, and has had their event.
                added = Contact.objects.filter(email__in=[each.email for each in contacts])
                for email in added.filter(source=FROM_AN_ORDER).values_list("email", flat=True):
                    note_new_contact(email)


def _of_unknown_buyers(orders: QuerySet[Order]) -> QuerySet[Order]:
    paid = orders.filter(paid_at__isnull=False)
    owned = paid.annotate(owner=Lower(Coalesce("customer__email", "email"))).exclude(owner="")
    return owned.filter(~Exists(Contact.objects.filter(email=OuterRef("owner"))))
