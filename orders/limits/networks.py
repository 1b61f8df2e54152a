"""An order's `network`: a keyed hash of its buyer's address, kept only while it can matter."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from core.db import bounded_transaction
from orders.models import Order

_FORGOTTEN_AT_ONCE = 500


def memory() -> timedelta:
    """How long an order counts once it is paid or over: enough to see two holds in a row."""
    return timedelta(seconds=2 * settings.SHOP_HOLD_SECONDS + settings.SHOP_PAYMENT_GRACE_SECONDS)


def anonymised(network: str) -> str:
    """What an erasure leaves. One address in 256 has it, so it points at nobody.

    If nothing were left, erasing their account would give a hoarder a fresh start.
    """
    return network[:2]


def stored_forms(networks: Iterable[str]) -> set[str]:
    return {form for each in networks if each for form in (each, anonymised(each))}


def placed_from(networks: Iterable[str]) -> Q:
    # The second half lets the index be used.
    return Q(network__in=stored_forms(networks)) & ~Q(network="")


def forget_networks() -> None:
    """An order that is locked waits for the next sweep. Its `updated_at` does not move."""
    since = timezone.now() - memory()
    old = Order.objects.exclude(network="").exclude(status=Order.Status.PENDING)
    old = old.filter(Q(updated_at__lt=since) | Q(paid_at__lt=since))
    forgotten = _FORGOTTEN_AT_ONCE
    while forgotten == _FORGOTTEN_AT_ONCE:
        with bounded_transaction():
            some = old.select_for_update(no_key=True, skip_locked=True)[:_FORGOTTEN_AT_ONCE]
            ids = list(some.values_list("pk", flat=True))
            forgotten = Order.objects.filter(pk__in=ids).update(network="")
