"""Entering a raffle, and taking an entry out again."""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import Any, NoReturn

from django.db import IntegrityError
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.errors import AccountClosed
from accounts.models import User
from accounts.token_stamps import open_accounts
from addresses import Address
from core.db import bounded_transaction, violated_constraint, violates_foreign_key
from core.errors import Forbidden, Invalid, NotFound, WrongState
from drops.models import Entry, Stage
from drops.models.raffles import COUNTED
from drops.selectors import one_raffle, public_raffles
from drops.services.eligibility import (
    candidate_fields,
    published_variant,
    removal_note,
    require_can_be_won,
    require_room_for_offer,
    require_taking_entries,
)
from drops.services.locks import share_raffle
from orders.errors import LimitReached
from orders.limits.identities import identities_of
from orders.locks import KeyKind, lock_keys
from orders.order_items import Listing
from orders.placing.refusals import noting_refusal


def enter_raffle(
    *,
    customer: User,
    raffle_id: int,
    variant_id: int,
    address: Address | None = None,
    shipping_method: int | None = None,
) -> Entry:
    """One entry a person. Entering again replaces its size and address, and keeps its ticket."""
    customer_id = customer_id_of(customer)
    if (listing := published_variant(variant_id)) is None:
        _refuse_variant(raffle_id)
    fields = candidate_fields(customer, listing, address, shipping_method)
    fields |= {f"{kind}_key": key for kind, key in identities_of(customer.email, address).items()}
    try:
        with noting_refusal(customer_id), bounded_transaction():
            _admit(customer, raffle_id, listing, fields)
            return Entry.objects.create(raffle_id=raffle_id, customer_id=customer_id, **fields)
    except IntegrityError as error:
        if violates_foreign_key(error):
            raise NotFound(_("The size or the account has just been deleted.")) from None
        if violated_constraint(error) != "one_entry_per_customer":
            raise
    with bounded_transaction():
        _admit(customer, raffle_id, listing, fields)
        own = Entry.objects.filter(raffle=raffle_id, customer=customer_id)
        if not own.exclude(stage=Stage.REMOVED).update(stage=Stage.WAITING, **fields):
            raise Forbidden(_("The shop has removed your entry from this raffle."))
        return own.get()


def withdraw_entry(*, customer: User, raffle_id: int) -> None:
    """Safe to send twice. The row stays, so that entering again brings back the same ticket."""
    with bounded_transaction():
        own = Entry.objects.filter(raffle=raffle_id, customer=customer_id_of(customer))
        if not own.exists():  # To anyone else, a raffle that is not public does not exist.
            one_raffle(public_raffles(), raffle_id)
        require_taking_entries(share_raffle(raffle_id))
        own.filter(stage=Stage.WAITING).update(stage=Stage.WITHDRAWN)


def remove_entry(*, entry_id: int, reason: str, actor: str) -> bool:
    """For staff, before the draw. Its owner cannot enter again. False if it was removed already."""
    note = removal_note(reason, actor)
    entries = Entry.objects.filter(pk=entry_id)
    if (raffle_id := entries.values_list("raffle", flat=True).first()) is None:
        raise NotFound(_("There is no such entry."))
    with bounded_transaction():
        raffle = share_raffle(raffle_id)
        if raffle.drawn_at or raffle.finished_at:
            raise WrongState(_("Entries can be removed only before the draw."))
        return bool(entries.exclude(stage=Stage.REMOVED).update(stage=Stage.REMOVED, **note))


def _admit(customer: User, raffle_id: int, listing: Listing, fields: Mapping[str, Any]) -> None:
    if not open_accounts(User.objects.filter(pk=customer.pk)):
        raise AccountClosed
    shared = {f"{kind}_key": fields[f"{kind}_key"] for kind in listing.limit_by}
    if shared:
        lock_keys(KeyKind.PERSON, [f"raffle {raffle_id} {key}" for key in shared.values()])
    raffle = share_raffle(raffle_id)
    if raffle.product_id != listing.product_id:
        _refuse_variant(raffle_id)
    require_taking_entries(raffle)
    require_can_be_won(listing)
    require_room_for_offer(customer, listing, Entry.origin, fields["address"])
    if shared:
        others = raffle.entries.filter(COUNTED).exclude(customer=customer)
        if others.filter(reduce(or_, map(Q, shared.items()))).exists():
            message = _("There is one entry a person, and another account has these details.")
            raise LimitReached(message, product=listing.product_id, limit=1)


def _refuse_variant(raffle_id: int) -> NoReturn:
    require_taking_entries(one_raffle(public_raffles(), raffle_id))
    raise Invalid.field("variant", _("This raffle has no such size."))
