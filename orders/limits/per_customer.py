"""How much one customer may hold. The counts are true only under the customer's lock."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from django.conf import settings
from django.db.models import Q, Sum
from django.utils.translation import gettext as _

from core.errors import IdempotencyKeyReused, Throttled
from coupons.errors import CouponInUse
from orders.errors import LimitReached
from orders.limits.hoarding import Client, lately_ended
from orders.limits.networks import placed_from
from orders.limits.turns import SpentTurns
from orders.models import Order, OrderLine
from orders.models.choices import LIVE_STATUSES
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS
from orders.order_items import Item, Listing
from orders.order_requests import OrderRequest


class Holdings:
    """What a batch's customers have already, to which each accepted request is added.

    Counted from the orders, so cancelling or expiring one gives its share back by itself.
    """

    def __init__(self, requests: Sequence[OrderRequest], now: datetime) -> None:
        self._now = now
        self._used_request_ids: set[tuple[int | None, str]] = set()
        self._unpaid_until: defaultdict[int | None, list[datetime]] = defaultdict(list)
        # Found here for `HoldAllowances`, to spare every batch a statement.
        self.lately_let_go: set[Client] = set()
        customer_ids = {request.customer_id for request in requests}
        self._read_orders(customer_ids, requests)
        listings = (item.listing for request in requests for item in request.draft.items)
        self._units = units_ordered(customer_ids, _limited(listings))
        self._spent_claims = _spent({request.draft.order.coupon_claim_id for request in requests})
        self._spent_turns = SpentTurns(requests)

    def require_room_for(self, request: OrderRequest) -> None:
        if request.key in self._used_request_ids:
            raise IdempotencyKeyReused
        if not request.allocation:
            self._require_few_unpaid_orders(request.customer_id)
        if request.draft.order.coupon_claim_id in self._spent_claims:
            raise CouponInUse
        for listing, units in _limited_units(request.draft.items):
            require_within_limit(
                listing, self._units[request.customer_id, listing.product_id] + units
            )
        self._spent_turns.require_unspent(request)

    def add(self, request: OrderRequest) -> None:
        order = request.draft.order
        self._used_request_ids.add(request.key)
        self._spent_turns.add(request)
        if not order.is_paid:
            self._unpaid_until[request.customer_id].append(order.expires_at)
        if order.coupon_claim_id:
            self._spent_claims.add(order.coupon_claim_id)
        for listing, units in _limited_units(request.draft.items):
            self._units[request.customer_id, listing.product_id] += units

    def _read_orders(self, customer_ids: set[int], requests: Sequence[OrderRequest]) -> None:
        own = Q(customer__in=customer_ids)
        wanted = Q(request_id__in={each.request_id for each in requests})
        if is_capped := settings.SHOP_CAP_UNPAID_ORDERS:
            ended, networks = lately_ended(self._now), {each.network for each in requests}
            wanted = own & (wanted | Q(status=Order.Status.PENDING) | ended)
            wanted |= placed_from(networks) & ended
        else:
            wanted &= own
        columns = ("customer", "request_id", "status", "expires_at", "network")
        rows = Order.objects.filter(wanted).values_list(*columns)
        for customer_id, request_id, status, expires_at, network in rows:
            self._used_request_ids.add((customer_id, request_id))
            if is_capped and status not in LIVE_STATUSES:
                self.lately_let_go |= {customer_id, network}
            if status == Order.Status.PENDING and expires_at > self._now:
                self._unpaid_until[customer_id].append(expires_at)

    def _require_few_unpaid_orders(self, customer_id: int) -> None:
        deadlines = self._unpaid_until[customer_id]
        if settings.SHOP_CAP_UNPAID_ORDERS and len(deadlines) >= settings.SHOP_MAX_UNPAID_ORDERS:
            raise Throttled(
                _("You have too many unpaid orders. Pay or cancel one first."),
                retry_after=int((min(deadlines) - self._now).total_seconds()) + 1,
            )


def require_within_limits(customer_id: int, listings: Collection[Listing]) -> None:
    """For an order that is live already, so that the count includes it."""
    units = units_ordered([customer_id], _limited(listings))
    for listing in listings:
        require_within_limit(listing, units[customer_id, listing.product_id])


def require_within_limit(listing: Listing, units: int) -> None:
    if listing.limit_per_customer and units > listing.limit_per_customer:
        facts = {"title": listing.title, "limit": listing.limit_per_customer}
        raise LimitReached(
            _("%(title)s is limited to %(limit)d a customer.") % facts,
            product=listing.product_id,
            limit=listing.limit_per_customer,
        )


def require_within_order_limits(items: Iterable[Item]) -> None:
    units: Counter[int] = Counter()
    for listing, quantity in items:
        units[listing.product_id] += quantity
        require_within_order_limit(listing, units[listing.product_id])


def require_within_order_limit(listing: Listing, units: int) -> None:
    if listing.limit_per_order and units > listing.limit_per_order:
        facts = {"title": listing.title, "limit": listing.limit_per_order}
        raise LimitReached(
            _("%(title)s is limited to %(limit)d an order.") % facts,
            product=listing.product_id,
            limit=listing.limit_per_order,
        )


def units_ordered(
    customer_ids: Collection[int], product_ids: Collection[int]
) -> Counter[tuple[int, int]]:
    """Units in live orders, by customer and product."""
    if not product_ids:
        return Counter()
    lines = OrderLine.objects.filter(
        USES_UP_LIMITS,
        order__customer__in=customer_ids,
        variant__product__in=product_ids,
    )
    sums = lines.order_by().values_list("order__customer", "variant__product")
    return Counter({(who, what): units for who, what, units in sums.annotate(n=Sum(KEPT_UNITS))})


def _limited(listings: Iterable[Listing]) -> set[int]:
    return {listing.product_id for listing in listings if listing.limit_per_customer}


def _limited_units(items: Iterable[Item]) -> Iterable[tuple[Listing, int]]:
    """A listing of each limited product, with the units of all its variants."""
    by_product: dict[int, tuple[Listing, int]] = {}
    for listing, quantity in items:
        if listing.limit_per_customer:
            units = by_product.get(listing.product_id, (listing, 0))[1]
            by_product[listing.product_id] = listing, units + quantity
    return by_product.values()


def _spent(claim_ids: set[int | None]) -> set[int | None]:
    if not any(claim_ids):
        return set()
    orders = Order.objects.filter(coupon_claim__in=claim_ids - {None}, status__in=LIVE_STATUSES)
    return set(orders.values_list("coupon_claim", flat=True))
