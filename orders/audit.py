from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce

from core.audit import ZERO, Difference
from inventory.models import Stock
from orders.models import Order, OrderLine, Return, ReturnLine
from orders.models.order import PAID_STATUSES
from payments.models import Payment, Refund, Status


def differences() -> Iterator[Difference]:
    yield from _stock_against_orders()
    yield from _totals_against_lines()
    yield from _money_against_orders()
    yield from _money_without_a_sale()


def _stock_against_orders() -> Iterator[Difference]:
    expected: defaultdict[int, dict[str, int]] = defaultdict(
        lambda: {"reserved": 0, "sold": 0, "shipped": 0}
    )
    by_stock = OrderLine.objects.exclude(stock=None).order_by().values("stock")
    for row in by_stock.annotate(
        reserved=Sum("quantity", filter=Q(order__status=Order.Status.PENDING), default=0),
        sold=Sum("quantity", filter=Q(order__status__in=PAID_STATUSES), default=0),
        shipped=Sum("quantity", filter=Q(order__status=Order.Status.SHIPPED), default=0),
    ):
        expected[row["stock"]] = {name: row[name] for name in ("reserved", "sold", "shipped")}
    restocked = ReturnLine.objects.filter(returned_in__restocked=True).order_by()
    for stock_id, units in restocked.values_list("line__stock").annotate(Sum("quantity")):
        expected[stock_id]["sold"] -= units
        expected[stock_id]["shipped"] -= units
    for stock in Stock.objects.order_by("pk").iterator():
        for counter, units in expected[stock.pk].items():
            if (stored := getattr(stock, counter)) != units:
                detail = f"{counter} is {stored}, but its orders add up to {units}"
                yield Difference("stock_orders", f"stock {stock.pk}", detail)


def _totals_against_lines() -> Iterator[Difference]:
    added_tax = Case(When(tax_included=False, then="tax"), default=ZERO)
    orders = Order.objects.annotate(
        lines_subtotal=Sum(F("lines__quantity") * F("lines__unit_price"), default=0),
        lines_discount=Sum("lines__discount", default=0),
        parts_total=F("subtotal") - F("discount") + F("shipping") + added_tax,
    )
    pairs = {"subtotal": "lines_subtotal", "discount": "lines_discount", "total": "parts_total"}
    for order in orders.exclude(**{name: F(summed) for name, summed in pairs.items()}):
        for name, summed in pairs.items():
            stored, parts = getattr(order, name), getattr(order, summed)
            if stored != parts:
                detail = f"{name} is {stored}, but its parts add up to {parts}"
                yield Difference("order_totals", f"order {order.pk}", detail)


def _money_against_orders() -> Iterator[Difference]:
    """An order that was ever paid has its total, less refunds for its cancellation or returns."""
    approved = Return.objects.filter(order=OuterRef("pk"), status=Return.Status.APPROVED)
    orders = Order.objects.annotate(
        due=Case(When(paid_at=None, then=ZERO), default="total"),
        taken=_sum(Payment.objects.filter(subject=OuterRef("pk"), applied=True), "subject"),
        owed=Case(
            When(status=Order.Status.CANCELLED, then="taken"), default=_sum(approved, "order")
        ),
        promised=_sum(
            _last_refunds().filter(payment__subject=OuterRef("pk"), payment__applied=True),
            "payment",
        ),
    )
    for order in orders.exclude(due=F("taken"), owed=F("promised")):
        if order.due != order.taken:
            detail = f"{order.due} should have been paid, but {order.taken} was"
        else:
            detail = f"{order.owed} should be refunded, but its refunds come to {order.promised}"
        yield Difference("order_money", f"order {order.pk}", detail)
    paid, never_paid = Q(status__in=PAID_STATUSES), Q(paid_at=None)
    unpaid = Q(status__in=[Order.Status.PENDING, Order.Status.EXPIRED])
    for mislabelled in Order.objects.filter(paid & never_paid | unpaid & ~never_paid):
        detail = f"it is {mislabelled.status}, which its payments contradict"
        yield Difference("order_money", f"order {mislabelled.pk}", detail)


def _money_without_a_sale() -> Iterator[Difference]:
    unapplied = Payment.objects.filter(status=Status.SUCCEEDED, applied=False).annotate(
        promised=_sum(_last_refunds().filter(payment=OuterRef("pk")), "payment")
    )
    for payment in unapplied.exclude(amount=F("promised")):
        detail = f"{payment.amount} paid for nothing, and {payment.promised} of it is refunded"
        yield Difference("order_money", f"order {payment.subject}", detail)


def _last_refunds() -> QuerySet[Refund]:
    """One for each cause. A failed one counts until it is sent again: it is on staff's list."""
    again = Refund.objects.filter(
        payment=OuterRef("payment"), cause=OuterRef("cause"), created_at__gt=OuterRef("created_at")
    )
    return Refund.objects.exclude(Exists(again), status=Status.FAILED)


def _sum(rows: QuerySet[Any], group: str) -> Coalesce:
    return Coalesce(
        Subquery(rows.order_by().values(group).annotate(n=Sum("amount")).values("n")), ZERO
    )
