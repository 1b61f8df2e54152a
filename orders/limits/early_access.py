"""Ordering before the public opening: who is invited, and the cap that they share.

The cap is counted from live orders, so units that are cancelled or lapse come back by themselves.
Those orders share no row, so each product has an advisory lock, which comes after a person's.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.db.models import CharField, F, Func, QuerySet, Sum
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.verification import verified_addresses
from catalog.early_access import code_digest
from catalog.errors import NotOnSale
from catalog.models import EarlyAccess
from catalog.sale_rules import SaleState, require_on_sale, sale_state
from orders.locks import KeyKind, lock_keys
from orders.models import Order, OrderLine
from orders.models.choices import PAID_STATUSES
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS
from orders.order_items import Listing
from orders.order_requests import OrderRequest


class Invitations:
    """Which of these customers are invited. A product is looked up once, and only if asked for."""

    def __init__(self, customer_ids: Collection[int]) -> None:
        self._customer_ids = customer_ids
        self._invited: dict[int, set[int]] = {}

    def include(self, customer: User, product_id: int) -> bool:
        if customer.is_guest:
            return False
        if product_id not in self._invited:
            self._invited[product_id] = _invited_among(self._customer_ids, product_id)
        return customer.pk in self._invited[product_id]

    def require_on_sale(self, customer: User, listing: Listing, now: datetime) -> bool:
        """True if it is on sale to this customer only because they are invited."""
        is_early = bool(
            listing.early_access_at
            and listing.early_access_at <= now
            and sale_state(listing, now) == SaleState.UPCOMING
            and self.include(customer, listing.product_id)
        )
        require_on_sale(listing._replace(sale_starts_at=None) if is_early else listing, now)
        return is_early


def may_queue_early(*, product_id: int, customer_id: int, **signal_arguments: Any) -> bool:
    """Once the cap is used up, an invited customer is better off with a place for the opening."""
    customer = User.objects.filter(pk=customer_id).first()
    is_invited = customer is not None and Invitations([customer_id]).include(customer, product_id)
    return is_invited and not is_used_up(product_id)


def _invited_among(customer_ids: Collection[int], product_id: int) -> set[int]:
    of_product = EarlyAccess.objects.filter(product=product_id)
    if (access := of_product.defer("emails").first()) is None:
        return set()
    invited: set[int] = set()
    if access.code:
        passes = access.passes.filter(code_digest=code_digest(access.code))
        invited.update(passes.filter(customer__in=customer_ids).values_list("customer", flat=True))
    if access.past_buyers:
        paid = Order.objects.filter(customer__in=customer_ids, status__in=PAID_STATUSES)
        invited.update(paid.order_by().values_list("customer", flat=True).distinct())
    if others := set(customer_ids) - invited:
        listed = of_product.annotate(
            email=Func("emails", function="unnest", output_field=CharField())
        )
        addresses = verified_addresses(others).annotate(lowered=Lower("email"))
        addresses = addresses.filter(lowered__in=listed.values("email"))
        invited.update(addresses.values_list("user", flat=True))
    return invited


class EarlyCaps:
    """What is left under the caps of a batch's products. Each accepted request is taken off."""

    def __init__(self, requests: Sequence[OrderRequest], now: datetime) -> None:
        early = {
            listing.product_id
            for request in requests
            for listing, _quantity in request.draft.items
            if listing.early_access_at and listing.sale_starts_at and now < listing.sale_starts_at
        }
        self._left = units_left(early, lock=True) if early else {}

    def require_room_for(self, request: OrderRequest) -> None:
        if self._left and not request.allocation:
            units: Counter[int] = Counter()
            for listing, quantity in request.draft.items:
                units[listing.product_id] += quantity
                require_within_cap(listing, units[listing.product_id], self._left)

    def add(self, request: OrderRequest) -> None:
        for listing, quantity in request.draft.items:
            if listing.product_id in self._left:
                self._left[listing.product_id] -= quantity


def units_left(product_ids: Collection[int], *, lock: bool = False) -> dict[int, int]:
    """For those of these products that have a cap."""
    capped = EarlyAccess.objects.filter(product__in=product_ids, units__isnull=False)
    if not (caps := dict(capped.values_list("product", "units"))):
        return {}
    if lock:
        _lock(caps)
    taken = units_taken(caps)
    return {pk: (units or 0) - taken.get(pk, 0) for pk, units in caps.items()}


def units_taken(product_ids: Collection[int]) -> dict[int, int]:
    """In live orders since each product's early access was added."""
    lines = _counted_lines().filter(USES_UP_LIMITS, variant__product__in=product_ids)
    return dict(lines.values_list("variant__product").annotate(units=Sum(KEPT_UNITS)))


def is_used_up(product_id: int) -> bool:
    return units_left([product_id]).get(product_id, 1) <= 0


def require_within_cap(listing: Listing, units: int, left_by_product: dict[int, int]) -> None:
    if (left := left_by_product.get(listing.product_id)) is None or units <= left:
        return
    if left > 0:
        message = _("Early access to %(title)s has only %(left)d left.")
    else:
        message = _("Early access to %(title)s is used up. Come back when the sale opens.")
    raise NotOnSale(message % {"title": listing.title, "left": left}, sale_state=SaleState.UPCOMING)


def lock_early_caps(order: Order) -> None:
    """For an order that is about to come back to life."""
    if product_ids := _still_early(order):
        _lock(product_ids)


def exceeds_early_cap(order: Order) -> bool:
    """Under `lock_early_caps`, once the order has been saved as live again."""
    return any(left < 0 for left in units_left(_still_early(order)).values())


def _still_early(order: Order) -> set[int]:
    lines = _counted_lines().filter(order=order.pk)
    lines = lines.filter(variant__product__sale_starts_at__gt=timezone.now())
    return set(lines.values_list("variant__product", flat=True))


def _counted_lines() -> QuerySet[OrderLine]:
    since = F("variant__product__early_access__created_at")
    return OrderLine.objects.filter(order__created_at__gte=since).order_by()


def _lock(product_ids: Collection[int]) -> None:
    lock_keys(KeyKind.EARLY_ACCESS, [str(pk) for pk in product_ids])
