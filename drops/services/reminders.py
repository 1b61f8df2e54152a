"""Asking for a mail shortly before a drop opens. `reminder_queue` sees that it is sent."""

from collections.abc import Sequence
from typing import Any

from django.db import IntegrityError
from django.db.models import (
    BigIntegerField,
    Case,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.models import User
from accounts.verification import owned_addresses
from audience.models import Contact
from catalog import demand
from catalog.models import Product, public_now
from catalog.selectors import one_of
from core.db import bounded_transaction, require_transaction
from core.errors import NotFound, WrongState
from core.languages import current_language
from drops.models import Reminder
from drops.selectors import opening_of
from drops.services.eligibility import require_account

# The report numbers people who have no account below zero, and visitors end here.
_FIRST_CONTACT = -(2**62)
# Whom the report counts for a reminder. An address that has an account is that account.
PERSON = Coalesce(
    "customer",
    Subquery(User.objects.filter(email=OuterRef("contact__email")).values("pk")),
    Value(_FIRST_CONTACT) - F("contact"),
    output_field=BigIntegerField(),
)


def add_reminder(*, customer: User, product_id: int, variant_ids: Sequence[int] = ()) -> None:
    """Safe to send twice. Any product of a drop leads to the drop's one reminder.

    `variant_ids` are the sizes that they say they are after, which only the report hears of.
    """
    customer_id = customer_id_of(customer)
    require_account(customer)
    product = product_to_be_reminded_of(product_id)
    try:
        with bounded_transaction():
            _store(product, customer_id=customer_id)
    except IntegrityError:
        raise NotFound(_("The product or the account has just been deleted.")) from None
    _count_as_one(customer, product)
    demand.note_reminder(customer_id, product_id=product.pk, drop_id=product.drop_id)
    demand.note_sizes(customer_id, variant_ids, product_id=product.pk, drop_id=product.drop_id)


def add_reminder_for_contact(*, contact: Contact, product_id: int) -> None:
    """For a caller who holds the contact's lock, and knows that the address is confirmed."""
    require_transaction()
    product = product_to_be_reminded_of(product_id)
    _store(product, contact_id=contact.pk)
    for person in reminders_for(product).filter(contact=contact).values_list(PERSON, flat=True):
        demand.note_reminder(person, product_id=product.pk, drop_id=product.drop_id)


def remove_reminder(*, customer: User, product_id: int) -> None:
    customer_id = customer_id_of(customer)
    if (product := Product.objects.filter(pk=product_id).first()) is None:
        return
    _count_as_one(customer, product)
    with bounded_transaction():
        removed, _by_model = own_reminders(customer, product).delete()
    if removed:
        demand.forget_reminder(customer_id, product_id=product.pk, drop_id=product.drop_id)


def product_to_be_reminded_of(product_id: int) -> Product:
    """Raises `NotFound`, or `WrongState` if it has no opening ahead."""
    product = one_of(Product.objects.filter(public_now()), pk=product_id)
    opens_at = opening_of(product)
    if opens_at is None or opens_at <= timezone.now():
        raise WrongState(_("%(title)s has opened already.") % {"title": product.translated.title})
    return product


def reminders_for(product: Product) -> QuerySet[Reminder]:
    """Those that would tell of its opening, whether they name it or its drop."""
    if opens_with_its_drop(product):
        of_members = Q(product__drop=product.drop_id, product__in_raffle=False)
        return Reminder.objects.filter(Q(drop=product.drop_id) | of_members)
    return Reminder.objects.filter(product=product)


def own_reminders(customer: User, product: Product) -> QuerySet[Reminder]:
    """The account's, and that of its address if it has proved that to be its own."""
    return reminders_for(product).filter(_belongs_to(customer))


def reminders_of(customer: User) -> QuerySet[Any]:
    """All their own, the newest first. `named_by` is a product that leads to each."""
    same_sale = Q(product=OuterRef("product")) | Q(drop=OuterRef("drop"))
    also_by_account = Reminder.objects.filter(same_sale, customer=customer_id_of(customer))
    members = Product.objects.filter(drop=OuterRef("drop"), in_raffle=False)
    public_first = members.order_by(Case(When(public_now(), then=0), default=1), "pk")
    return (
        Reminder.objects.filter(_belongs_to(customer), Q(contact=None) | ~Exists(also_by_account))
        .annotate(
            named_by=Coalesce(
                "product", Subquery(public_first.values("pk")[:1]), output_field=BigIntegerField()
            )
        )
        .order_by("-pk")
    )


def _belongs_to(customer: User) -> Q:
    owned = Contact.objects.filter(email__in=owned_addresses(customer).values("email"))
    return Q(customer=customer.pk) | Q(contact__in=list(owned.values_list("pk", flat=True)))


def opens_with_its_drop(product: Product) -> bool:
    """A raffle has an opening of its own."""
    return bool(product.drop_id) and not product.in_raffle


def title_of_opening(product: Product) -> str:
    return (
        product.drop.translated.title
        if product.drop and opens_with_its_drop(product)
        else product.translated.title
    )


def _store(product: Product, **person: int) -> None:
    in_drop = opens_with_its_drop(product)
    subject = {"drop_id": product.drop_id} if in_drop else {"product_id": product.pk}
    reminder = Reminder(language=current_language(), **subject, **person)
    Reminder.objects.bulk_create([reminder], ignore_conflicts=True)


def _count_as_one(customer: User, product: Product) -> None:
    """They may have asked by address before they had an account."""
    by_address = reminders_for(product).filter(contact__email=customer.email)
    for contact_id in by_address.values_list("contact", flat=True):
        demand.note_same_person(_FIRST_CONTACT - contact_id, customer_id=customer.pk)
