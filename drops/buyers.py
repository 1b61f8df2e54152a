"""What the order path would say to one person, asked without ordering and without a lock."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from django.utils import timezone

from accounts.errors import AccountRequired
from accounts.models import User
from catalog.errors import NotOnSale
from catalog.models import LimitBy
from catalog.sale_rules import SaleState, sale_state
from core.errors import ShopError
from drops.next_steps import Buyer, Reason
from orders.limits.abandoned_holds import WaitAfterAbandonedHolds
from orders.limits.base import Batch, Limit, Occasion, Purchase
from orders.limits.early_access import EarlyAccessCap, Invitations
from orders.limits.guests import Eligibility
from orders.limits.one_per_person import UnitsPerPerson
from orders.limits.per_customer import UnitsPerCustomer
from orders.limits.turns import OneOrderPerTurn
from orders.models import Order
from orders.order_items import Item, Listing
from waiting_room.services import Admission, require_admission
from waiting_room.standings import Standing, State

# The limits that belong to a product's sale. The rest depend on the cart or the network address,
# and checkout tells of them.
_REASONS: dict[type[Limit], Reason] = {
    UnitsPerCustomer: Reason.LIMIT_REACHED,
    UnitsPerPerson: Reason.LIMIT_REACHED,
    OneOrderPerTurn: Reason.TURN_SPENT,
    EarlyAccessCap: Reason.EARLY_ACCESS_USED_UP,
    WaitAfterAbandonedHolds: Reason.HELD_TOO_OFTEN,
}


def read_buyer(
    customer: User,
    listings: Sequence[Listing],
    standing: Standing | None,
    *,
    has_orders: bool = True,
) -> dict[int, Buyer]:
    """By product, for a listing of each product of one sale, and the standing in its room.

    Most of a crowd has never ordered, and saying so spares the queries that count their orders.
    """
    now, buyers, purchases = timezone.now(), {}, []
    eligibility, invitations = Eligibility([customer.pk]), Invitations([customer.pk])
    admission = _admission(customer, listings, standing) if has_orders else None
    for listing in listings:
        items = [Item(listing, 1)]
        buyer = Buyer(
            is_admitted=bool(standing and standing["admitted"]),
            is_waiting=bool(standing and standing["state"] == State.WAITING),
        )
        with suppress(AccountRequired):
            eligibility.require(customer, items)
            buyer = buyer._replace(may_buy=True)
        if early_state := _early_state(customer, listing, invitations, now):
            buyer = buyer._replace(early_state=early_state, early_access_at=listing.early_access_at)
        else:  # The cap is nothing to those who are not invited.
            items = [Item(listing._replace(early_access_at=None), 1)]
        buyers[listing.product_id] = buyer
        if has_orders or early_state or LimitBy.EMAIL in listing.limit_by:
            order = Order(customer=customer, email=customer.email or "")
            purchases.append(
                Purchase(order, items, {listing.product_id: admission} if admission else {})
            )
    for product_id, (reason, words) in _refusals(purchases, now).items():
        buyers[product_id] = buyers[product_id]._replace(barred_by=reason, refusal=words)
    return buyers


def _admission(
    customer: User, listings: Sequence[Listing], standing: Standing | None
) -> Admission | None:
    if listings and standing and standing["admitted_until"]:
        room, product_id = listings[0].sale_id, listings[0].product_id
        with suppress(ShopError):  # The turn has run out this moment.
            return require_admission(customer_id=customer.pk, room=room, product_id=product_id)
    return None


def _early_state(
    customer: User, listing: Listing, invitations: Invitations, now: datetime
) -> SaleState | None:
    """None unless they are invited to an opening that is still ahead."""
    is_ahead = listing.early_access_at and sale_state(listing, now) == SaleState.UPCOMING
    if not (is_ahead and invitations.include(customer, listing.sale_id)):
        return None
    try:
        invitations.require_on_sale(customer, listing, now)
    except NotOnSale as refusal:
        return SaleState(refusal.extra["sale_state"])
    return SaleState.OPEN


def _refusals(purchases: Sequence[Purchase], now: datetime) -> dict[int, tuple[Reason, str]]:
    """The first for each product. They are alternatives, so none counts against another."""
    batch = Batch(occasion=Occasion.PLACING, purchases=purchases, now=now)
    refusals: dict[int, tuple[Reason, str]] = {}
    for kind, reason in _REASONS.items():
        if (limit := kind(batch)).purchases:
            limit.read()
        for purchase in limit.purchases:
            try:
                limit.require_room(purchase)
            except ShopError as refusal:
                product_id = purchase.items[0].listing.product_id
                refusals.setdefault(product_id, (reason, refusal.detail))
    return refusals
