"""How much one customer may hold."""

from collections.abc import Collection, Iterable
from datetime import datetime

from django.conf import settings
from django.db.models import Sum

from core.errors import Throttled
from orders.basket import Offer
from orders.errors import LimitReached
from orders.models import Order, OrderLine
from orders.models.order import LIVE_STATUSES
from orders.services.locks import lock_purchase_limits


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
    lines = OrderLine.objects.filter(
        order__customer_id=customer_id,
        order__status__in=LIVE_STATUSES,
        variant__product_id__in=product_ids,
    )
    return dict(lines.order_by().values_list("variant__product_id").annotate(Sum("quantity")))


def require_few_unpaid_orders(customer_id: int, now: datetime) -> None:
    """Slows hoarding. It takes no lock, so parallel requests can pass it together."""
    if not settings.SHOP_RATE_LIMITS:
        return
    unpaid = Order.objects.filter(
        customer_id=customer_id, status=Order.Status.PENDING, expires_at__gt=now
    )
    deadlines = list(unpaid.values_list("expires_at", flat=True))
    if len(deadlines) >= settings.SHOP_MAX_UNPAID_ORDERS:
        raise Throttled(
            "You have too many unpaid orders. Pay or cancel one first.",
            retry_after=int((min(deadlines) - now).total_seconds()) + 1,
        )
