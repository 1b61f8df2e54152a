"""The address that a customer keeps for their next orders."""

from typing import Any

from django.db import IntegrityError
from django.db.models import QuerySet

from accounts.customers import customer_id_of
from accounts.errors import AccountClosed
from accounts.models import User
from addresses import Address, require_usable_address
from addresses.checks import require_storable_address
from audience.events import customers_are_watched, note_changed_account
from core.db import bounded_transaction
from core.statements import compiled, given
from orders.models import SavedAddress


def save_address(*, customer: User, address: Address) -> None:
    """Replaces the one that was saved before."""
    require_storable_address(address, prefix="")
    require_usable_address(address, prefix="")
    try:
        with bounded_transaction():
            if customers_are_watched() and _locked_address(customer) != dict(address):
                note_changed_account(customer.pk)
            SavedAddress.objects.bulk_create(
                [SavedAddress(customer_id=customer_id_of(customer), address=dict(address))],
                update_conflicts=True,
                unique_fields=["customer"],
                update_fields=["address"],
            )
    except IntegrityError:
        raise AccountClosed from None


def forget_address(*, customer: User) -> None:
    with bounded_transaction():
        if SavedAddress.objects.filter(customer=customer_id_of(customer)).delete()[0]:
            note_changed_account(customer.pk)


def get_saved_address(*, customer: User) -> dict[str, str] | None:
    return next(iter(_saved(customer=customer_id_of(customer))), None)


def _locked_address(customer: User) -> dict[str, str] | None:
    saved = SavedAddress.objects.filter(customer=customer_id_of(customer))
    return saved.select_for_update(no_key=True).values_list("address", flat=True).first()


@compiled
def _saved() -> QuerySet[SavedAddress, Any]:
    return SavedAddress.objects.filter(customer=given("customer")).values_list("address", flat=True)
