"""What staff may do to a contact. Only the person can subscribe."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.db.models import CharField, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from audience.events import watch_contacts
from audience.models import Contact
from audience.tags import MAX_TAGS, clean_tags, forget_tags_in_use
from audience.unsubscribing import unsubscribe
from core.db import bounded_transaction
from core.errors import Invalid, NotFound
from core.models import Bounce

_TAGGED_AT_ONCE = 2000
# In the order of `clean_tags`, which sorts by code point.
_NEW_TAGS = """ARRAY(SELECT DISTINCT tag COLLATE "C" FROM unnest(tags || %s::varchar[]) AS tag
  WHERE tag <> ALL(%s::varchar[]) ORDER BY 1)"""


class Tagged(NamedTuple):
    changed: int
    # Those who would have had more than `MAX_TAGS`.
    full: int


def search_contacts(contacts: QuerySet[Contact], typed: str) -> QuerySet[Contact]:
    """Each word must be in the address or the name."""
    for word in typed.replace("\0", "").split()[:10]:
        contacts = contacts.filter(Q(email__contains=word.lower()) | Q(name__icontains=word))
    return contacts


def with_tag(contacts: QuerySet[Contact], typed: str) -> QuerySet[Contact]:
    return contacts.filter(tags__overlap=clean_tags([typed]))


def with_bounces(contacts: QuerySet[Contact]) -> QuerySet[Any]:
    """Each gets `bounce`, the mail server's reason, or None."""
    reasons = Bounce.objects.filter(email=OuterRef("email")).values("reason")
    return contacts.annotate(bounce=Subquery(reasons))


def change_tags(
    contacts: QuerySet[Contact], *, add: Iterable[str] = (), remove: Iterable[str] = ()
) -> Tagged:
    """For any number of them, a slice to a transaction. A repeat does only what is left."""
    added, removed = clean_tags(add), clean_tags(remove)
    if not (added or removed):
        raise Invalid.field("tags", _("Type a tag."))
    differs = ~Q(tags__contains=added) | Q(tags__overlap=removed)
    numbers = sorted(contacts.filter(differs).order_by().values_list("pk", flat=True))
    new_tags = RawSQL(_NEW_TAGS, [added, removed], ArrayField(CharField()))
    changed = full = 0
    for start in range(0, len(numbers), _TAGGED_AT_ONCE):
        with bounded_transaction(seconds=30):
            some = Contact.objects.filter(differs, pk__in=numbers[start : start + _TAGGED_AT_ONCE])
            locking = some.order_by("pk").select_for_update(no_key=True)
            locked = list(locking.values_list("email", flat=True))
            watch_contacts(locked)
            with_room = some.alias(new_tags=new_tags).filter(new_tags__len__lte=MAX_TAGS)
            done = with_room.update(tags=new_tags)
        changed, full = changed + done, full + max(len(locked) - done, 0)
    forget_tags_in_use()
    return Tagged(changed, full)


def update_contact(
    *,
    contact_id: int,
    name: str | None = None,
    tags: Iterable[str] | None = None,
    status: str | None = None,
    clear_bounce: bool = False,
) -> None:
    """`tags` replace theirs. `status` may be the one that they have, or `unsubscribed`."""
    with bounded_transaction():
        found = Contact.objects.filter(pk=contact_id)
        if (contact := found.select_for_update(no_key=True).first()) is None:
            raise NotFound
        if status not in {None, contact.status, Contact.Status.UNSUBSCRIBED}:
            message = _("Staff can unsubscribe a customer. Only the customer can subscribe.")
            raise Invalid.field("status", message)
        watch_contacts([contact.email])
        found.update(
            name=contact.name if name is None else name,
            tags=contact.tags if tags is None else clean_tags(tags),
        )
        if status == Contact.Status.UNSUBSCRIBED != contact.status:
            unsubscribe(email=contact.email)
        if clear_bounce:
            Bounce.objects.filter(email=contact.email).delete()
    forget_tags_in_use()
