"""All that can be decided about an order without a lock: sale rules, price, and the shop's own."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from branding.consent import require_in_force
from catalog.models import Product
from catalog.sale_rules import require_on_sale
from core.errors import Invalid
from coupons.errors import CouponInUse
from orders.errors import PriceChanged
from orders.limits.early_access import Invitations
from orders.limits.guests import Eligibility, guest_email
from orders.limits.identities import required_identities
from orders.limits.per_customer import require_within_order_limits
from orders.models import Order
from orders.models.choices import LIVE_STATUSES
from orders.order_items import Item, Line, Terms, items_for, listings_for, out_of_stock, short_stock
from orders.order_requests import Draft, OrderRequest, Refusals, refusals_of
from orders.placing.allocations import items_to_offer, price_offer
from orders.pricing.totals import PriceList
from orders.rules import apply_rules
from waiting_room.services import Admission, require_admission


def draft_orders(requests: Sequence[OrderRequest]) -> Refusals:
    """Give each request its `draft`, or a refusal. The reads are shared."""
    requests = [request for request in requests if not request.is_drafted]
    if not requests:
        return {}
    now = timezone.now()
    listings = listings_for(request.lines for request in requests)
    prices = PriceList([(request.customer_id, request.terms) for request in requests], now)
    eligibility = Eligibility({request.customer_id for request in requests})
    invitations = Invitations({request.customer_id for request in requests})

    def draft(request: OrderRequest) -> None:
        if request.from_cart and not request.lines:
            raise Invalid.field("cart", _("The cart is empty."))
        items = items_for(request.lines, listings)
        eligibility.require(request.customer, items)
        email = guest_email(request)
        if request.allocation:
            admissions, items = {}, items_to_offer(items, request.allocation.origin, now)
            _require_in_stock(items)
            order = price_offer(request, items, prices)
        else:
            admissions = _require_open_to(request, items, invitations, now)
            require_within_order_limits(items)
            _require_in_stock(items)
            if limit_by := {kind for item in items for kind in item.listing.limit_by}:
                mailbox = email or request.customer.email  # Reading it costs a statement.
                required_identities(limit_by, mailbox, request.terms.address)
            order = prices.price_order(request.customer_id, items, request.terms)
            prices.needs.require_address_for_tax(order)
        order.email = email
        if (version := request.terms.terms_version) is not None:
            require_in_force(version)
            order.terms_version, order.terms_accepted_at = version, now
        if request.terms.expected_total not in {None, order.total}:
            raise PriceChanged(total=order.total)
        apply_rules(request.customer, order, items)
        request.draft = Draft(order, items, admissions)

    return refusals_of(requests, draft)


def quote_order(*, customer: User, lines: Sequence[Line], terms: Terms | None = None) -> Order:
    """The unsaved order that `place_order` would make. It may be asked before a sale opens."""
    now, terms = timezone.now(), terms or Terms()
    items = published_items(lines, now)
    order = PriceList([(customer.pk, terms)], now).price_order(customer.pk, items, terms)
    require_unspent(order)
    return order


def require_unspent(order: Order) -> None:
    if order.coupon_claim and order.coupon_claim.orders.filter(status__in=LIVE_STATUSES).exists():
        raise CouponInUse


def published_items(lines: Sequence[Line], now: datetime) -> list[Item]:
    items = items_for(lines, listings_for([lines]))
    for item in items:
        if item.listing.status != Product.Status.PUBLISHED:
            require_on_sale(item.listing, now)
    return items


def _require_open_to(
    request: OrderRequest, items: Sequence[Item], invitations: Invitations, now: datetime
) -> dict[int, Admission]:
    admissions = {}
    for listing in {item.listing.product_id: item.listing for item in items}.values():
        invitations.require_on_sale(request.customer, listing, now)
        if listing.admit_per_minute and (
            admission := require_admission(
                customer_id=request.customer_id, product_id=listing.product_id
            )
        ):
            admissions[listing.product_id] = admission
    return admissions


def _require_in_stock(items: Sequence[Item]) -> None:
    """Sends the sold-out crowd away before any lock. The locked check is the one that counts."""
    if short := short_stock(items):
        raise out_of_stock(items, short)
