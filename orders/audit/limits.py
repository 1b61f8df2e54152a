"""Each order against the limits that were in force when it was placed."""

from collections.abc import Iterator

from django.db.models import F, OuterRef, Q, QuerySet

from core.audit import Difference, sum_of
from orders.models import OrderLine
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS
from orders.models.order import JOINED_PREFIX


def differences() -> Iterator[Difference]:
    live = OrderLine.objects.filter(USES_UP_LIMITS)
    same_order = live.filter(order=OuterRef("order"))
    for order_id, product_id, units, limit in _over("limit_per_order", live, same_order):
        detail = f"it has {units} units of product {product_id}, whose limit was {limit} an order"
        yield Difference("order_limit", f"order {order_id}", detail)

    # A guest's order was counted against that guest, and not against the account that it joined.
    own = live.filter(order__customer__isnull=False)
    own = own.exclude(order__request_id__startswith=JOINED_PREFIX)
    so_far = own.filter(order__customer=OuterRef("order__customer"), order__lte=OuterRef("order"))
    # Late money brings an order back under the limit of that later day.
    came_back_later = Q(order__paid_at__gt=F("order__expires_at"), order__lt=OuterRef("order"))
    so_far = so_far.exclude(came_back_later, order__paid_at__gt=OuterRef("order__created_at"))
    for order_id, product_id, units, limit in _over("limit_per_customer", own, so_far):
        detail = f"it gave its customer {units} units of product {product_id}, limited to {limit}"
        yield Difference("customer_limit", f"order {order_id}", detail)
    for order_id, drop_id, units, limit in _over("drop_limit", own, so_far, of="drop_id"):
        detail = f"it gave its customer {units} units of drop {drop_id}, limited to {limit}"
        yield Difference("drop_limit", f"order {order_id}", detail)


def _over(
    limit: str,
    lines: QuerySet[OrderLine],
    counted: QuerySet[OrderLine],
    of: str = "variant__product",
) -> QuerySet[OrderLine, tuple[int, int, int, int]]:
    alike = counted.filter(**{of: OuterRef(of)})
    lines = lines.exclude(**{limit: None}).annotate(units=sum_of(alike, of, KEPT_UNITS))
    over = lines.filter(units__gt=F(limit)).order_by("order")
    return over.values_list("order", of, "units", limit).distinct()
