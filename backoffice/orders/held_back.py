"""Refunds that wait for a dispute. Staff who are not told might pay the customer by hand too."""

from collections.abc import Collection

from django.db.models.functions import Coalesce

from orders.models import Order
from payments.models import Dispute
from payments.selectors import TAKEN_BY_DISPUTE


def with_refunds_held_back(order_ids: Collection[int]) -> set[int]:
    """Those of the orders from whose payment an open dispute has taken money."""
    orders = Order.objects.filter(pk__in=order_ids)
    paid_on = dict(orders.values_list("pk", Coalesce("replaces__paid_order", "pk")))
    disputes = Dispute.objects.alias(kept_by_bank=TAKEN_BY_DISPUTE).filter(
        payment__subject__in=paid_on.values(),
        payment__applied=True,
        status=Dispute.Status.OPEN,
        kept_by_bank__gt=0,
    )
    disputed = set(disputes.values_list("payment__subject", flat=True))
    return {pk for pk, paid in paid_on.items() if paid in disputed}
