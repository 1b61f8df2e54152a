"""Payments and refunds against the orders that they are for."""

from collections.abc import Iterator

from django.db.models import Case, Exists, F, OuterRef, Q, When
from django.db.models.expressions import CombinedExpression

from core.audit import ZERO, Difference, sum_of
from orders.models import CancellationLine, GoodwillRefund, Order, Return, ReturnLine
from orders.models.order import PAID_STATUSES
from payments.models import OUTSIDE_CAUSE, Payment, Refund, Status
from payments.selectors import COUNTED, last_refunds

_OUTSIDE = Q(cause__startswith=OUTSIDE_CAUSE)


def differences() -> Iterator[Difference]:
    yield from _money_against_orders()
    yield from _money_without_a_sale()
    yield from _payments_against_orders()
    yield from _refunded_tax()


def _money_against_orders() -> Iterator[Difference]:
    """An order that was ever paid has its total, less a refund for each thing that owes one."""
    refunds = last_refunds().filter(payment__subject=OuterRef("pk"), payment__applied=True)
    orders = Order.objects.annotate(
        due=Case(When(paid_at=None, then=ZERO), default="total"),
        taken=sum_of(Payment.objects.filter(subject=OuterRef("pk"), applied=True), "subject"),
        for_no_goods=_for_no_goods(),
        owed=Case(When(status=Order.Status.CANCELLED, then="taken"), default=_for_goods("amount"))
        + F("for_no_goods"),
        promised=sum_of(refunds, "payment"),
        sent=sum_of(refunds.filter(COUNTED).exclude(_OUTSIDE), "payment"),
    )
    # Refunds stop short of what is owed only where the payment has run out.
    is_capped = Q(for_no_goods__gt=0, promised__range=(F("taken"), F("owed")))
    is_right = Q(due=F("taken"), sent__lte=F("taken")) & (Q(owed=F("promised")) | is_capped)
    for order in orders.exclude(is_right):
        if order.due != order.taken:
            detail = f"{order.due} should have been paid, but {order.taken} was"
        else:
            owed = min(order.owed, order.taken)
            detail = f"{owed} should be refunded, but its refunds come to {order.promised}"
        yield Difference("order_money", f"order {order.pk}", detail)
    paid, never_paid = Q(status__in=PAID_STATUSES), Q(paid_at=None)
    unpaid = Q(status__in=[Order.Status.PENDING, Order.Status.EXPIRED])
    for mislabelled in Order.objects.filter(paid & never_paid | unpaid & ~never_paid):
        detail = f"it is {mislabelled.status}, which its payments contradict"
        yield Difference("order_money", f"order {mislabelled.pk}", detail)


def _money_without_a_sale() -> Iterator[Difference]:
    unapplied = Payment.objects.filter(status=Status.SUCCEEDED, applied=False).annotate(
        promised=sum_of(last_refunds().filter(payment=OuterRef("pk")), "payment")
    )
    for payment in unapplied.exclude(amount=F("promised")):
        detail = f"{payment.amount} paid for nothing, and {payment.promised} of it is refunded"
        yield Difference("order_money", f"order {payment.subject}", detail)


def _payments_against_orders() -> Iterator[Difference]:
    """Money in another currency is no damage if it was not applied, for then it is refunded."""
    order = Order.objects.filter(pk=OuterRef("subject"))
    for payment in Payment.objects.exclude(Exists(order)):
        detail = f"it is for order {payment.subject}, which does not exist"
        yield Difference("payment_order", f"payment {payment.pk}", detail)
    foreign = Payment.objects.filter(Exists(order.exclude(currency=OuterRef("currency"))))
    for payment in foreign.exclude(status=Status.SUCCEEDED, applied=False):
        detail = f"it is in {payment.currency}, and order {payment.subject} is not"
        yield Difference("payment_order", f"payment {payment.pk}", detail)


def _refunded_tax() -> Iterator[Difference]:
    """Money that was refunded for no goods takes tax in proportion, so then there is only a cap."""
    refunds = last_refunds().filter(payment__subject=OuterRef("pk"))
    orders = Order.objects.annotate(
        owed=Case(
            When(paid_at=None, then=ZERO),
            When(status=Order.Status.CANCELLED, then="tax"),
            default=_for_goods("tax"),
        ),
        for_no_goods=_for_no_goods(),
        promised=sum_of(refunds, "payment__subject", "tax"),
        sent=sum_of(refunds.filter(COUNTED), "payment__subject", "tax"),
    )
    for order in orders.exclude(Q(owed=F("promised")) | Q(for_no_goods__gt=0, sent__lte=F("tax"))):
        detail = f"{order.owed} of tax should be refunded, but its refunds have {order.promised}"
        yield Difference("order_tax", f"order {order.pk}", detail)


def _for_goods(column: str) -> CombinedExpression:
    returned = ReturnLine.objects.filter(
        returned_in__order=OuterRef("pk"), returned_in__status=Return.Status.APPROVED
    )
    cancelled = CancellationLine.objects.filter(cancellation__order=OuterRef("pk"))
    return sum_of(returned, "returned_in__order", column) + sum_of(
        cancelled, "cancellation__order", column
    )


def _for_no_goods() -> CombinedExpression:
    goodwill = GoodwillRefund.objects.filter(order=OuterRef("pk"))
    outside = Refund.objects.filter(
        _OUTSIDE, payment__subject=OuterRef("pk"), payment__applied=True
    )
    return sum_of(goodwill, "order") + sum_of(outside, "payment")
