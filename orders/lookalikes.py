"""A product's orders that may be one person's, for staff to judge. Nothing here writes."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import F, Sum

from catalog.models import LimitBy
from orders.identities import identities_of
from orders.models import Order
from orders.models.order import LIVE_STATUSES, REPLACEMENT_ORIGINS


class Group(NamedTuple):
    shared: list[str]  # The labels of what all these orders have in common.
    orders: list[Order]  # Each with its `units` of the product.


def lookalike_orders(product_id: int) -> list[Group]:
    """Live orders of several customers that share a detail, the largest group first.

    It reads the orders themselves, so it also serves a product that has no `limit_by`.
    """
    live = Order.objects.filter(lines__variant__product=product_id, status__in=LIVE_STATUSES)
    live = live.exclude(origin__in=REPLACEMENT_ORIGINS)
    live = live.only("customer", "email", "address", "status").order_by("pk")
    by_detail: defaultdict[tuple[str, str], list[Order]] = defaultdict(list)
    kept = F("lines__quantity") - F("lines__cancelled_quantity")
    for order in live.annotate(units=Sum(kept)):
        for kind, key in identities_of(order.email, order.address).items():
            if key:
                by_detail[kind, key].append(order)
    shared: defaultdict[tuple[Order, ...], list[str]] = defaultdict(list)
    for (kind, _key), orders in by_detail.items():
        if len({order.customer_id or order.email for order in orders}) > 1:
            shared[tuple(orders)].append(str(LimitBy(kind).label))
    groups = [Group(labels, list(orders)) for orders, labels in shared.items()]
    return sorted(groups, key=lambda group: -len(group.orders))
