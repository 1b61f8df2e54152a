"""Whose data is meant: accounts, and what stands under an e-mail address without an account."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import FormerGuest, User
from accounts.verification import owned_addresses_of
from audience.models import Contact
from catalog.models import EarlyAccess, LimitBy
from core.models import Bounce
from drops.models import Entry, Place
from orders.limits.identities import identities_of
from orders.models import Order
from orders.models.order import ERASED


@dataclass(frozen=True)
class Subject:
    account_ids: Collection[int] = ()
    # Each brings in the orders of guests and of deleted accounts, early-access lists and a contact.
    emails: Collection[str] = ()
    # Orders of deleted accounts, whatever address they bear.
    orphan_ids: Collection[int] = ()

    @classmethod
    def of_accounts(cls, accounts: Iterable[User]) -> "Subject":
        """Anyone can sign up with an address, so it counts only for an account that owns it."""
        accounts = list(accounts)
        ids = [each.pk for each in accounts]
        owners = set(owned_addresses_of(ids).values_list("user", flat=True))
        return cls(ids, [each.email for each in accounts if each.email and each.pk in owners])

    @classmethod
    def of_email(cls, email: str) -> "Subject":
        """For staff, who have made sure that the address is the asker's."""
        email = email.strip().lower()
        return cls(list(User.objects.filter(email=email).values_list("pk", flat=True)), [email])

    def accounts(self) -> QuerySet[User]:
        return User.objects.filter(pk__in=self.account_ids).order_by("pk")

    def orders(self) -> QuerySet[Order]:
        without_account = Order.objects.filter(email__in=self.emails, customer__email=None)
        ids = [*without_account.values_list("pk", flat=True), *self.orphan_ids]
        theirs = Q(customer__in=self.account_ids) | Q(pk__in=ids)
        return Order.objects.filter(theirs).exclude(ERASED).order_by("pk")

    def customer_ids(self) -> set[int]:
        """The accounts, and the guests who placed any of the orders."""
        buyers = self.orders().values_list("customer", flat=True)
        ids = {*self.accounts().values_list("pk", flat=True), *filter(None, buyers)}
        # One who has ordered again may be somebody else at the same browser.
        former = FormerGuest.objects.filter(account__in=self.account_ids, guest__orders=None)
        return ids.union(former.values_list("guest", flat=True))

    def entries(self) -> QuerySet[Entry]:
        keys = {identities_of(email, None)[LimitBy.EMAIL] for email in self.emails} - {""}
        of_deleted_accounts = Q(customer=None, email_key__in=keys)
        return Entry.objects.filter(self._candidacies() | of_deleted_accounts).order_by("pk")

    def places(self) -> QuerySet[Place]:
        return Place.objects.filter(self._candidacies()).order_by("pk")

    def invitations(self) -> QuerySet[EarlyAccess]:
        return EarlyAccess.objects.filter(emails__overlap=list(self.emails)).order_by("pk")

    def contacts(self) -> QuerySet[Contact]:
        return Contact.objects.filter(email__in=self.emails).order_by("pk")

    def bounces(self) -> QuerySet[Bounce]:
        return Bounce.objects.filter(email__in=self.emails)

    def has_data(self) -> bool:
        found: list[QuerySet[Any]] = [self.accounts(), self.orders(), self.entries()]
        found += [self.invitations(), self.contacts(), self.bounces()]
        return any(rows.exists() for rows in found)

    def _candidacies(self) -> Q:
        order_ids = list(self.orders().values_list("pk", flat=True))
        return Q(customer__in=self.account_ids) | Q(order__in=order_ids)
