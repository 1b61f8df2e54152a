"""A product's orders that may be one person's, for staff to judge. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Generic, NamedTuple, TypeVar

from django.db.models import F, Sum

from catalog.models import LimitBy
from orders.limits.identities import identities_of
from orders.models import Order
from orders.models.choices import LIVE_STATUSES, REPLACEMENT_ORIGINS

T = TypeVar("T")


class Group(NamedTuple, Generic[T]):
    shared: list[str]  # The labels of what all the members have in common.
    members: list[T]


def lookalike_orders(product_id: int) -> list[Group[Order]]:
    """Live orders, each with its `units` of the product.

    It reads the orders themselves, so it also serves a product that has no `limit_by`.
    """
    live = Order.objects.filter(lines__variant__product=product_id, status__in=LIVE_STATUSES)
    live = live.exclude(origin__in=REPLACEMENT_ORIGINS)
    live = live.only("customer", "email", "address", "status").order_by("pk")
    units = Sum(F("lines__quantity") - F("lines__cancelled_quantity"))
    return group_alike(
        (order, order.customer_id or order.email, identities_of(order.email, order.address))
        for order in live.annotate(units=units)
    )


def group_alike(records: Iterable[tuple[T, object, Mapping[str, str]]]) -> list[Group[T]]:
    """Takes each with its owner and identities. Groups have several owners, largest first."""
    by_detail: defaultdict[tuple[str, str], dict[T, object]] = defaultdict(dict)
    for record, owner, identities in records:
        for kind, key in identities.items():
            if key:
                by_detail[kind, key][record] = owner
    shared: defaultdict[tuple[T, ...], list[str]] = defaultdict(list)
    for (kind, _key), owners in by_detail.items():
        if len(set(owners.values())) > 1:
            shared[tuple(owners)].append(str(LimitBy(kind).label))
    groups = [Group(labels, list(members)) for members, labels in shared.items()]
    return sorted(groups, key=lambda group: -len(group.members))
