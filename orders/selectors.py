from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from types import EllipsisType
from typing import Any

from django.conf import settings
from django.db.models import (
    Case,
    Exists,
    F,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.models import User
from core.errors import NotFound
from core.frontend import frontend_url
from core.statements import compiled, given
from core.validation import MAX_ID
from coupons.models import Claim, Coupon
from orders.models import Order, OrderLine, ShipDateChange, ShippingMethod
from orders.models.choices import LIVE_STATUSES, UNSHIPPED_STATUSES
from orders.models.lines import KEPT_UNITS, lines_of
from payments.selectors import load_refunds, payments_for


def items_through(path: str) -> Any:
    """Fills `Order.items` for many orders at once. `path` leads to them, as "order__" does."""
    goods = OrderLine.objects.filter(is_set=False).prefetch_related("set_line")
    return Prefetch(f"{path}lines", goods, to_attr="items")


ITEMS = items_through("")
# An order with at least one line to ship, unlike one for tickets or downloads alone.
HAS_PARCEL = Exists(OrderLine.objects.filter(order=OuterRef("pk"), requires_shipping=True))


def get_order(order_id: int, *, customer: User | EllipsisType = ...) -> Order:
    """With `customer`, someone else's order is not found."""
    owner = None if customer is ... else customer_id_of(customer)
    # PostgreSQL would use no index for a larger number.
    for order in _order(id=order_id) if abs(int(order_id)) <= MAX_ID else []:
        if owner in {None, order.customer_id}:
            return order
    raise NotFound(_("There is no such order."))


@compiled
def _order() -> QuerySet[Order]:
    return Order.objects.filter(pk=given("id"))


def one_order(orders: QuerySet[Order], order_id: int, customer_id: int | None) -> Order:
    owner = {} if customer_id is None else {"customer": customer_id}
    for order in orders.filter(pk=order_id, **owner):
        return order
    raise NotFound(_("There is no such order."))


def order_url(order: Order, kind: str = "order") -> str:
    """Where the buyer sees it. Empty for a headless shop that names no page.

    A front end may have pages of their own for the kinds `offer` and `payment_return`.
    """
    own = frontend_url(kind, order=order.pk) or frontend_url("order", order=order.pk)
    return own or settings.SHOP_ORDER_URL.replace("{order}", str(order.pk))


def load_details(orders: Sequence[Order]) -> None:
    """Read the lines, payments and refunds of many orders in three queries."""
    lines = defaultdict(list)
    for line in lines_of([order.pk for order in orders]):
        lines[line.order_id].append(line)
    for order in orders:
        order.items = lines[order.pk]
    load_payments(orders)


def load_payments(orders: Sequence[Order]) -> None:
    payments = defaultdict(list)
    load_refunds(found := payments_for([order.pk for order in orders]))
    for payment in found:
        payments[payment.subject].append(payment)
    for order in orders:
        order.payments = payments[order.pk]


def overdue_orders() -> QuerySet[Order]:
    return Order.objects.filter(status=Order.Status.PENDING, expires_at__lte=timezone.now())


def claims_of(customer: User) -> QuerySet[Any]:
    """Each with its coupon and a `status`: available, used or expired."""
    return _claims(customer, timezone.now())


def newest_available_claims(customer: User) -> list[Claim]:
    return _newest_available_claims(customer=customer.pk, now=timezone.now())


@compiled
def _newest_available_claims() -> QuerySet[Claim]:
    return _claims(given("customer"), given("now")).filter(status="available")[:5]


def _claims(customer: User, now: datetime) -> QuerySet[Any]:
    claims = Claim.objects.filter(customer=customer).select_related("coupon")
    return _with_status(claims, now).order_by("-id")


def codes_of(batch: Coupon) -> QuerySet[Any]:
    """Each with a `status`, and the `order_id` that has spent it."""
    order_id = Subquery(_spending_orders().values("pk"))
    return _with_status(batch.claims.all(), timezone.now()).annotate(order_id=order_id)


def status_of_claim(claim: Claim) -> str:
    return _with_status(Claim.objects.filter(pk=claim.pk), timezone.now()).get().status


def _with_status(claims: QuerySet[Claim], now: datetime) -> QuerySet[Any]:
    status = Case(
        When(Exists(_spending_orders()), then=Value("used")),
        When(coupon__ends_at__lte=now, then=Value("expired")),
        default=Value("available"),
    )
    return claims.annotate(status=status)


def _spending_orders() -> QuerySet[Order]:
    return Order.objects.filter(coupon_claim=OuterRef("pk"), status__in=LIVE_STATUSES)


def shipping_methods_to(country: str) -> QuerySet[ShippingMethod]:
    return ShippingMethod.objects.filter(Q(countries=[]) | Q(countries__contains=[country]))


def waiting_lines(product_id: int, *, due_on: date | None = None) -> QuerySet[OrderLine]:
    """Unshipped pre-orders, and what was ordered since `due_on` and so waits for the same goods."""
    is_waiting = Q(ships_on__isnull=False)
    if due_on:
        is_waiting |= Q(order__created_at__date__gte=due_on)
    return OrderLine.objects.filter(
        is_waiting,
        variant__product=product_id,
        order__status__in=[Order.Status.PENDING, *UNSHIPPED_STATUSES],
        shipped_quantity__lt=KEPT_UNITS,
    )


def days_after(change: ShipDateChange, waiting: QuerySet[OrderLine]) -> dict[OrderLine, date]:
    """The day that the change gives these lines, and all others of the sets that they are in.

    A set leaves in one parcel, so it waits for the last of its own product and its unshipped parts.
    """
    days = dict.fromkeys(waiting, change.ships_on)
    if sets := {line.set_line_id or line.pk for line in days if line.is_set or line.set_line_id}:
        lines = OrderLine.objects.filter(
            Q(pk__in=sets) | Q(set_line__in=sets),
            order__in={line.order_id for line in days},
            shipped_quantity__lt=KEPT_UNITS,
        ).annotate(product=F("variant__product"), due=F("variant__product__ships_on"))
        last = dict.fromkeys(sets, change.ships_on)
        for line in lines:
            if line.due and line.product != change.product_id:
                key = line.set_line_id or line.pk
                last[key] = max(last[key], line.due)
        days |= {line: last[line.set_line_id or line.pk] for line in lines}
    return days
