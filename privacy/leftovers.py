"""What accounts left behind when they were deleted without being erased."""

from collections.abc import Iterator

from django.db.models import CharField, Q
from django.db.models.functions import Cast

from accounts.models import User
from core.db import bounded_transaction
from drops.models import Entry, Place
from drops.services.locks import share_raffle
from orders import events
from orders.models import Order
from orders.models.order import ERASED
from privacy import scrubbing
from privacy.erasing import erase
from privacy.former_staff import log_about_users
from privacy.open_business import OpenBusiness
from privacy.subjects import Subject


def orphan_order_ids() -> list[int]:
    orphans = Order.objects.filter(customer=None).exclude(ERASED).order_by("pk")
    return list(orphans.values_list("pk", flat=True))


def erase_orphan_orders() -> Iterator[list[str]]:
    """For each order, the reasons why it was left as it is. Nobody is mailed."""
    for order_id in orphan_order_ids():
        try:
            erase(Subject(orphan_ids=[order_id]), actor=events.SYSTEM)
        except OpenBusiness as refusal:
            yield refusal.extra["reasons"]
        else:
            yield []


def erase_other_leftovers() -> None:
    """Raffle entries, waitlist places and the admin's log."""
    entries = Entry.objects.filter(~Q(email_key="") | Q(address__isnull=False), customer=None)
    places = Place.objects.filter(customer=None, address__isnull=False)
    for entry in entries:
        with bounded_transaction():
            share_raffle(entry.raffle_id)
            scrubbing.scrub_candidacies([entry], [])
    for place in places:
        scrubbing.scrub_candidacies([], [place])
    living = User.objects.values(key=Cast("pk", CharField()))
    scrubbing.scrub_admin_log(log_about_users().exclude(object_id__in=living))
