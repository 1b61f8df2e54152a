"""One purchase limit for all the accounts that share a mailbox, a phone or an address.

Such accounts share no row, so each of those details has an advisory lock. It comes after the
customer's lock and before the order's.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from addresses import Address
from catalog.models import LimitBy
from core.idempotency import fingerprint
from orders.errors import LimitReached
from orders.limits.identities import identities_of, required_identities
from orders.locks import KeyKind, lock_keys
from orders.models import Order, OrderIdentity, OrderLine
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS
from orders.models.order import ERASED
from orders.order_items import Item, read_listings
from orders.order_requests import OrderRequest

_RECORDED_AT_ONCE = 1000
_MISSED_WITHIN = timedelta(minutes=15)


class _Purchase(NamedTuple):
    """Who orders, and those of their items that have a `limit_by`."""

    customer_id: int | None
    keys: dict[str, str]
    items: list[Item]

    @property
    def limited(self) -> list[Item]:
        return [item for item in self.items if item.listing.limit_per_customer]

    @property
    def counted_keys(self) -> set[str]:
        return {self.keys[kind] for item in self.limited for kind in item.listing.limit_by} - {""}


class _Held(NamedTuple):
    customer_id: int | None
    keys: Collection[str]
    units: int


class SharedLimits:
    """What the people behind a batch have already, to which each accepted request is added."""

    def __init__(self, requests: Sequence[OrderRequest]) -> None:
        self._purchases: dict[OrderRequest, _Purchase] = {}
        for request in requests:
            if items := [item for item in request.draft.items if item.listing.limit_by]:
                order = request.draft.order
                keys = _keys(request.customer.email or order.email, order.address)
                self._purchases[request] = _Purchase(request.customer_id, keys, items)
        _lock(self._purchases.values())
        self._held = _read_held(self._purchases.values())

    def require_room_for(self, request: OrderRequest) -> None:
        if purchase := self._purchases.get(request):
            _require_room(purchase, self._held)

    def add(self, request: OrderRequest) -> None:
        if purchase := self._purchases.get(request):
            for listing, units in purchase.limited:
                held = _Held(purchase.customer_id, purchase.keys.values(), units)
                self._held[listing.product_id].append(held)

    def record(self, placed: Iterable[OrderRequest]) -> None:
        OrderIdentity.objects.bulk_create(
            OrderIdentity(order_id=request.draft.order.pk, **self._purchases[request].keys)
            for request in placed
            if request in self._purchases
        )


def lock_shared_limits(order: Order) -> None:
    """For an order that is about to come back to life, or that bears a new address."""
    _lock([_purchase_of(order)])


def require_within_shared_limits(order: Order, *, needs_details: bool = False) -> None:
    """Under `lock_shared_limits`. The order counts as it is given, whether saved yet or not."""
    purchase = _purchase_of(order)
    # Money is not turned away over a missing detail.
    if needs_details or order.status == Order.Status.PENDING:
        limit_by = {kind for item in purchase.items for kind in item.listing.limit_by}
        required_identities(limit_by, order.email, order.address)
    _require_room(purchase, _read_held([purchase], but_for=order.pk))


def refresh_identity(order: Order) -> None:
    OrderIdentity.objects.filter(order=order.pk).update(**_keys(order.email, order.address))


def record_earlier_orders(product_id: int) -> None:
    """So that orders from before the product had a `limit_by` count as well."""
    _record(Order.objects.filter(lines__variant__product=product_id))


def record_missed_orders() -> None:
    """One that was being placed while a `limit_by` was set came too late for the above."""
    recent = Order.objects.filter(updated_at__gt=timezone.now() - _MISSED_WITHIN)
    _record(recent.filter(lines__variant__product__limit_by__len__gt=0))


def _record(orders: QuerySet[Order]) -> None:
    orders = orders.filter(identity=None).exclude(ERASED)
    rows = iter(orders.values_list("pk", "email", "address"))
    while some := list(islice(rows, _RECORDED_AT_ONCE)):
        identities = [OrderIdentity(order_id=pk, **_keys(email, to)) for pk, email, to in some]
        OrderIdentity.objects.bulk_create(identities, ignore_conflicts=True)


def _keys(email: str | None, address: Address | None) -> dict[str, str]:
    known = identities_of(email, address).items()
    return {str(kind): key and fingerprint(f"{kind} {key}") for kind, key in known}


def _purchase_of(order: Order) -> _Purchase:
    listings = read_listings([line.variant_id for line in order.items])
    items = [Item(listings[line.variant_id], line.kept_quantity) for line in order.items]
    items = [item for item in items if item.listing.limit_by]
    return _Purchase(order.customer_id, _keys(order.email, order.address) if items else {}, items)


def _lock(purchases: Iterable[_Purchase]) -> None:
    if keys := {key for purchase in purchases for key in purchase.counted_keys}:
        lock_keys(KeyKind.PERSON, keys)


def _read_held(
    purchases: Collection[_Purchase], *, but_for: int | None = None
) -> defaultdict[int, list[_Held]]:
    """By product, the lines of live orders that may be these people's."""
    held: defaultdict[int, list[_Held]] = defaultdict(list)
    if not (keys := {key for purchase in purchases for key in purchase.counted_keys}):
        return held
    alike = OrderIdentity.objects.filter(
        Q(email__in=keys) | Q(phone__in=keys) | Q(address__in=keys)
    )
    own = Order.objects.filter(customer__in={purchase.customer_id for purchase in purchases})
    lines = OrderLine.objects.filter(
        USES_UP_LIMITS,
        # A union lets each half use its index, which an OR over the join would not.
        order__in=alike.values("pk").union(own.values("pk")),
        variant__product__in={
            item.listing.product_id for each in purchases for item in each.limited
        },
    )
    columns = [f"order__identity__{kind}" for kind in LimitBy.values]
    rows = lines.values_list("order", "variant__product", "order__customer", KEPT_UNITS, *columns)
    for order_id, product_id, customer_id, units, *theirs in rows.order_by():
        if order_id != but_for:
            held[product_id].append(_Held(customer_id, theirs, units))
    return held


def _require_room(purchase: _Purchase, held: defaultdict[int, list[_Held]]) -> None:
    for listing in {item.listing.product_id: item.listing for item in purchase.limited}.values():
        keys = {purchase.keys[kind] for kind in listing.limit_by} - {""}
        own = sum(units for each, units in purchase.items if each.product_id == listing.product_id)
        others = 0
        for line in held[listing.product_id]:
            if purchase.customer_id and line.customer_id == purchase.customer_id:
                own += line.units
            elif not keys.isdisjoint(line.keys):
                others += line.units
        if others and own + others > (listing.limit_per_customer or 0):
            # Which detail matched is not said, because it is somebody else's order.
            message = _(
                "%(title)s is limited to %(limit)d a person, and someone with the same details "
                "has ordered it."
            )
            facts = {"title": listing.title, "limit": listing.limit_per_customer}
            raise LimitReached(
                message % facts, product=listing.product_id, limit=listing.limit_per_customer
            )
