"""Erasing a person from the audience: their contact, with its tags and consent, and a bounce."""

from collections.abc import Collection

from django.contrib.admin.models import LogEntry
from django.db.models import Q

from audience.erased import lock_out_erasures, remember_erased
from audience.models import Contact
from audience.selectors import copied_from_orders
from audience.tags import forget_tags_in_use
from core.models import Bounce
from orders.customers.totals import orders_under
from privacy.scrubbing import scrub_admin_log


def erase_contacts(owned: Collection[str], *, used: Collection[str] = ()) -> list[int]:
    """Call it once their orders are scrubbed. Queued mail names a contact by id, and is dropped.

    `used` are addresses that they ordered with, and may not own. Of those, only what came from
    the erased orders goes. Returns the contacts' ids.
    """
    lock_out_erasures()
    unproved = {each for each in {*used} - {*owned} if not orders_under([each]).exists()}
    others = Contact.objects.filter(email__in=unproved).exclude(pk__in=copied_from_orders(unproved))
    emails = {*owned, *unproved} - set(others.values_list("email", flat=True))
    contacts = Contact.objects.filter(email__in=emails)
    # The lock also stops new foreign keys.
    ids = list(contacts.order_by("pk").select_for_update().values_list("pk", flat=True))
    about_contacts = Q(content_type__app_label="audience", content_type__model="contact")
    scrub_admin_log(LogEntry.objects.filter(about_contacts, object_id__in=map(str, ids)))
    Contact.objects.filter(pk__in=ids).delete()
    Bounce.objects.filter(email__in=emails).delete()
    if owned:
        remember_erased(owned)
    forget_tags_in_use()
    return ids
