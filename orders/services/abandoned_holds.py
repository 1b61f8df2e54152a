"""The wait for a customer who keeps holding a product without paying for it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from math import ceil

from django.db.models import Q
from django.utils.translation import ngettext

from core.errors import Throttled
from orders.models import Order
from orders.services.order_requests import OrderRequest


class AbandonedHolds:
    """When each of a batch's customers let a hold go. Read under the customers' locks.

    An order that the shop offered neither counts nor waits, because nobody asked for it just then.
    """

    def __init__(self, requests: Sequence[OrderRequest], now: datetime) -> None:
        self._now = now
        self._ended: defaultdict[tuple[int | None, int], list[datetime]] = defaultdict(list)
        asked = [request for request in requests if not request.allocation]
        offers = (item.offer for request in asked for item in request.draft.items)
        if product_ids := {offer.product_id for offer in offers if offer.max_abandoned_holds}:
            self._read({request.customer_id for request in asked}, product_ids)

    def require_no_wait(self, request: OrderRequest) -> None:
        if request.allocation:
            return
        waits = []
        for offer, _quantity in request.draft.items:
            ended = self._ended.get((request.customer_id, offer.product_id), [])
            if offer.max_abandoned_holds and len(ended) >= offer.max_abandoned_holds:
                waited = (self._now - max(ended)).total_seconds()
                waits.append((ceil(offer.abandoned_wait_seconds - waited), offer.title))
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
        orders = Order.objects.filter(
            Q(status=Order.Status.CANCELLED) | Q(expires_at__lte=self._now),
            customer__in=customer_ids,
            lines__variant__product__in=product_ids,
            paid_at=None,
            origin="",
        )
        columns = (
            "pk",
            "customer",
            "lines__variant__product",
            "status",
            "updated_at",
            "expires_at",
        )
        rows = orders.values_list(*columns).distinct()
        for _pk, customer_id, product_id, status, updated_at, expires_at in rows:
            was_cancelled = status == Order.Status.CANCELLED
            ended = min(updated_at, expires_at) if was_cancelled else expires_at
            self._ended[customer_id, product_id].append(ended)
