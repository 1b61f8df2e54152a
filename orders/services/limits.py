"""How much one customer may hold."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet, Sum

from core.compiled import AnyOf, Param, Select, id_array
from core.errors import Throttled
from orders.basket import Offer
from orders.errors import LimitReached
from orders.models import Order, OrderLine
from orders.models.order import LIVE_STATUSES
from orders.services.locks import lock_new_orders, lock_purchase_limits


def take_purchase_limits(customer_id: int, offers: Iterable[Offer]) -> None:
    """Call once the order is live in this transaction, so that the count includes it."""
    limited = {offer.product_id: offer for offer in offers if offer.limit_per_customer}
    if not limited:
        return
    lock_purchase_limits(customer_id, limited)
    for product_id, units in units_ordered(customer_id, limited).items():
        require_within_limit(limited[product_id], units)


def require_within_limit(offer: Offer, units: int) -> None:
    if offer.limit_per_customer and units > offer.limit_per_customer:
        raise LimitReached(
            f"{offer.title} is limited to {offer.limit_per_customer} a customer.",
            product=offer.product_id,
            limit=offer.limit_per_customer,
        )


def units_ordered(customer_id: int, product_ids: Collection[int]) -> dict[int, int]:
    """Counted from the orders, so cancelling or expiring one gives its share back by itself."""
    rows = _units_by_product.rows(customer=customer_id, products=id_array(product_ids))
    return {row[0]: row[1] for row in rows}


@Select
def _units_by_product() -> QuerySet[OrderLine, Any]:
    lines = OrderLine.objects.filter(
        AnyOf(F("variant__product_id"), Param("products")),
        order__customer_id=Param("customer"),
        order__status__in=LIVE_STATUSES,
    )
    return lines.order_by().values_list("variant__product_id").annotate(Sum("quantity"))


@Select
def _unpaid_deadlines() -> QuerySet[Order, Any]:
    unpaid = Order.objects.filter(customer_id=Param("customer"), status=Order.Status.PENDING)
    return unpaid.values_list("expires_at")


def require_few_unpaid_orders(customer_id: int, now: datetime) -> None:
    """Against hoarding. Call in the order's transaction, before its insert."""
    if not settings.SHOP_RATE_LIMITS:
        return
    lock_new_orders(customer_id)
    deadlines = [at for (at,) in _unpaid_deadlines.rows(customer=customer_id) if at > now]
    if len(deadlines) >= settings.SHOP_MAX_UNPAID_ORDERS:
        raise Throttled(
            "You have too many unpaid orders. Pay or cancel one first.",
            retry_after=int((min(deadlines) - now).total_seconds()) + 1,
        )
