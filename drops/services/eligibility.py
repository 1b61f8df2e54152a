"""What raffles and waitlists both check, before any lock."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import AccountRequired
from accounts.models import User
from addresses import Address
from addresses.checks import require_storable_address, require_usable_address
from catalog.buyers import require_may_buy
from core.errors import Invalid
from core.languages import current_language
from core.validation import clean_fields
from drops.models import Entry
from orders.limits.identities import required_identities
from orders.order_items import Item, Listing, Terms, read_listings
from orders.pricing.totals import PriceList, require_priceable_address


def published_variant(variant_id: int) -> Listing | None:
    listing = read_listings([variant_id]).get(variant_id)
    return listing if listing and listing.is_public else None


def require_account(customer: User) -> None:
    if customer.is_guest:
        raise AccountRequired(_("Sign in or sign up first, so that we can mail you."))


def candidate_fields(
    customer: User, listing: Listing, address: Address | None, shipping_method: int | None
) -> dict[str, Any]:
    """Refuses now what would otherwise cost them their unit when it is offered."""
    require_account(customer)
    require_may_buy(customer, listing)
    if address:
        require_storable_address(address)
        require_usable_address(address)
    required_identities(listing.limit_by, customer.email, address)
    if address:
        items, terms = [Item(listing, 1)], Terms(address=address, shipping_method=shipping_method)
        prices = PriceList([(customer.pk, terms)], timezone.now())
        if shipping_method:
            prices.price_order(customer.pk, items, terms)
        else:
            require_priceable_address(prices.price_goods(customer.pk, items, terms))
    return {
        "variant_id": listing.variant_id,
        "address": dict(address) if address else None,
        "shipping_method_id": shipping_method,
        "wants_mail": True,
        "language": current_language(),
    }


def removal_note(reason: str, actor: str) -> dict[str, Any]:
    """What is kept on an entry or a place that staff remove."""
    note = clean_fields(Entry, {"reason": reason.strip(), "removed_by": actor})
    if not note["reason"]:
        raise Invalid.field("reason", _("Say why it is removed."))
    return note
