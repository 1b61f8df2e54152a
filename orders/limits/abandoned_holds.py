"""The wait for a customer who keeps holding a product without paying for it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil

from django.db.models import CharField, Exists, OuterRef, Q, Value
from django.db.models.functions import Cast, Concat
from django.utils.translation import ngettext

from core.errors import Throttled
from inventory.models import LedgerEntry, Operation
from orders import events
from orders.models import Order, OrderLine
from orders.order_requests import OrderRequest

# A hold is forgotten this long after the wait that it could have caused.
_REMEMBERED_FOR = timedelta(days=1)


class AbandonedHolds:
    """When each of a batch's customers let a hold go. Read under the customers' locks.

    An order that the shop offered neither counts nor waits, because nobody asked for it just then.
    """

    def __init__(self, requests: Sequence[OrderRequest], now: datetime) -> None:
        self._now = now
        self._ended: defaultdict[tuple[int | None, int], list[datetime]] = defaultdict(list)
        asked = [request for request in requests if not request.allocation]
        listings = (item.listing for request in asked for item in request.draft.items)
        if product_ids := {each.product_id for each in listings if each.max_abandoned_holds}:
            self._read({request.customer_id for request in asked}, product_ids)

    def require_no_wait(self, request: OrderRequest) -> None:
        if request.allocation:
            return
        waits = []
        for listing, _quantity in request.draft.items:
            since = self._now - _REMEMBERED_FOR - timedelta(seconds=listing.abandoned_wait_seconds)
            ever = self._ended.get((request.customer_id, listing.product_id), [])
            ended = [moment for moment in ever if moment > since]
            if listing.max_abandoned_holds and len(ended) >= listing.max_abandoned_holds:
                waited = (self._now - max(ended)).total_seconds()
                waits.append((ceil(listing.abandoned_wait_seconds - waited), listing.title))
        seconds, title = max(waits, default=(0, ""))
        if seconds > 0:
            minutes = ceil(seconds / 60)
            message = ngettext(
                "You held %(title)s without paying. You can order it again in %(count)d minute.",
                "You held %(title)s without paying. You can order it again in %(count)d minutes.",
                minutes,
            )
            raise Throttled(message % {"title": title, "count": minutes}, retry_after=seconds)

    def _read(self, customer_ids: set[int], product_ids: set[int]) -> None:
        lines = OrderLine.objects.filter(
            Q(order__status=Order.Status.CANCELLED) | Q(order__expires_at__lte=self._now),
            order__customer__in=customer_ids,
            order__paid_at=None,
            order__origin="",
            variant__product__in=product_ids,
            stock__isnull=False,  # What is not counted cannot be kept from anyone.
        )
        of_order = ("order__customer", "order__status", "order__updated_at", "order__expires_at")
        lines = lines.exclude(_released_by_staff()).order_by()
        rows = lines.values_list("order", "variant__product", *of_order).distinct()
        for _pk, product_id, customer_id, status, updated_at, expires_at in rows:
            was_cancelled = status == Order.Status.CANCELLED
            ended = min(updated_at, expires_at) if was_cancelled else expires_at
            self._ended[customer_id, product_id].append(ended)


def _released_by_staff() -> Exists:
    """The ledger says who ended a hold. Its cause is `Order.cause`."""
    cause = Concat(Value("order:"), Cast(OuterRef("order"), CharField()))
    releases = LedgerEntry.objects.filter(
        stock=OuterRef("stock"), operation=Operation.RELEASE, cause=cause
    )
    return Exists(releases.exclude(actor__in=[events.CUSTOMER, events.SYSTEM]))
