"""Step 3 of a payment. The pay route, return URL, webhook and reconciliation all end here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from catalog.errors import NotOnSale
from core.db import bounded_transaction, violated_constraint
from core.errors import NotFound, ShopError
from core.languages import in_default_language
from core.phrases import Phrase, money, phrase, wording
from coupons.errors import CouponInUse
from inventory import services as inventory
from inventory.errors import OutOfStock
from inventory.locks import queue_for_stock
from orders import events
from orders.errors import LimitReached
from orders.limits import lock_limits, require_within_limits
from orders.limits.base import Occasion
from orders.locks import lock_customers, lock_order
from orders.models import Order, OrderLine
from orders.models.lines import units_by_stock
from orders.paying.sharing import SharedStep
from orders.refunds.send import send_refund
from orders.selectors import get_order, load_payments
from payments import services as payments
from payments.gateways.base import Outcome
from payments.models import Payment, Refund, Status
from waiting_room.errors import NotAdmitted


class _CannotApply(Exception):
    """Why money that arrived does not pay for its order."""

    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


class Settled(NamedTuple):
    order: Order
    payment: Payment


@dataclass(eq=False)
class Report:
    """What the gateway has told a buyer's request."""

    order_id: int
    payment_id: UUID
    outcome: Outcome
    items: list[OrderLine]


def settle_together(orders: Mapping[Report, Order]) -> dict[Report, Settled]:
    """Those that pay for a held order or are still open. Any other is left to go alone."""
    load_payments(list(orders.values()))
    settled = {}
    for report, order in orders.items():
        payment = next((each for each in order.payments if each.pk == report.payment_id), None)
        if payment and order.status == Order.Status.PENDING:
            # Read before the outcome is taken. Money that has just been applied has no refunds.
            order.items, order.refunds = report.items, order.refunds
            if payments.take_outcome(payment, report.outcome) and _is_plain(order, payment):
                settled[report] = Settled(order, payment)
    payments.save_outcomes([each.payment for each in settled.values()])
    _pay([each for each in settled.values() if each.payment.status == Status.SUCCEEDED])
    return settled


def _is_plain(order: Order, payment: Payment) -> bool:
    if payment.status != Status.SUCCEEDED:
        return payment.status == Status.PROCESSING
    others = [each for each in order.payments if each is not payment]
    return _why_not_apply(order, payment, others) is None


_everyone = SharedStep(settle_together)


def settle_payment(
    *, order_id: int, payment_id: UUID, outcome: Outcome, items: list[OrderLine] | None = None
) -> Settled:
    """Record what the gateway said. Money ends as a paid order or a refund, and only once.

    A buyer's request passes the order's `items`. It then shares a transaction with the others, or
    else queues with them at its stock rows.
    """
    if items and (settled := _everyone.submit(Report(order_id, payment_id, outcome, items))):
        return settled
    with queue_for_stock(units_by_stock(items or [])), order_locked_for_money(order_id) as order:
        if items:
            order.items = items
        payment = next((each for each in order.payments if each.pk == payment_id), None)
        if payment is None:  # The gateway turned it away while a worker was asking about it.
            raise NotFound(_("There is no such payment."))
        status_before, refunds = payment.status, order.refunds
        payments.record_charge(payment, outcome)
        if payment.status == status_before:
            return Settled(order, payment)
        if payment.status == Status.FAILED:
            order.save_changes()
            events.record(
                order,
                phrase("Payment failed: %(reason)s", reason=phrase(payment.failure_reason)),
                actor=events.GATEWAY,
            )
            return Settled(order, payment)
        others = [each for each in order.payments if each is not payment]
        refund = apply_or_give_back(order, payment, others=others)
    if refund:
        send_refund(refund)
        return Settled(get_order(order_id), payment)
    order.refunds = refunds  # Money that has just been applied has none.
    return Settled(order, payment)


@contextmanager
def order_locked_for_money(order_id: int) -> Iterator[Order]:
    """A transaction in which money may pay for the order, even if that brings it back to life."""
    lapsed: Order | None = None
    while True:
        with bounded_transaction(defer_foreign_keys=False):
            if lapsed:
                lock_customers([lapsed.customer_id] if lapsed.customer_id else [])
                lock_limits(lapsed, Occasion.LATE_MONEY)
            order = lock_order(order_id)
            is_guarded = lapsed and _buyer_of(lapsed) == _buyer_of(order)
            if order.status != Order.Status.EXPIRED or is_guarded:
                yield order
                return
            # Reviving it counts against limits, and their locks come first.
            transaction.set_rollback(True)
            lapsed = order


def _buyer_of(order: Order) -> tuple[object, ...]:
    return order.customer_id, order.email, order.address


@in_default_language()
def apply_or_give_back(order: Order, payment: Payment, *, others: list[Payment]) -> Refund | None:
    """Under the order's lock, for a payment that has just succeeded. Send the refund afterwards."""
    try:
        _apply(order, payment, others=others)
    except _CannotApply as refusal:
        return _give_back(lock_order(order.pk), payment, refusal.reason)
    return None


def _apply(order: Order, payment: Payment, *, others: list[Payment]) -> None:
    if reason := _why_not_apply(order, payment, others):
        raise _CannotApply(reason)
    if order.status == Order.Status.EXPIRED:
        _revive(order, payment)
    else:
        _pay([Settled(order, payment)])


def _why_not_apply(order: Order, payment: Payment, others: list[Payment]) -> Phrase | None:
    if (payment.amount, payment.currency) != (order.total, order.currency):
        return phrase("the order costs %(amount)s", amount=money(order.total, order.currency))
    if order.status == Order.Status.CANCELLED:
        return phrase("the order was cancelled")
    if order.is_erased:
        return phrase("the customer's data was erased")
    if order.is_paid:
        return phrase("the order was already paid")
    if any(other.status == Status.PROCESSING for other in others):
        return phrase("another payment was under way")
    return None


def _pay(settled: Sequence[Settled]) -> None:
    """For orders that still hold their stock."""

    def paid(order: Order) -> Phrase:
        return phrase("Paid %(amount)s.", amount=money(order.total, order.currency))

    if orders := [each.order for each in settled]:
        events.mark_paid(orders, paid, actor=events.GATEWAY)
        payments.apply_payments([each.payment for each in settled])
        units = {order.cause: units_by_stock(order.items) for order in orders}
        inventory.confirm_all(units, actor=events.GATEWAY)


def _revive(order: Order, payment: Payment) -> None:
    """Take turn, coupon, limit and stock again, or none of them."""
    units, cause = units_by_stock(order.items), f"{order.cause}:late"
    try:
        require_within_limits(order, Occasion.LATE_MONEY)
        with transaction.atomic():
            text = phrase("Paid after the hold had lapsed.")
            events.mark_paid([order], lambda _order: text, actor=events.GATEWAY)
            payments.apply_payments([payment])
            inventory.reserve(units, cause=cause, actor=events.GATEWAY)
            inventory.confirm(units, cause=cause, actor=events.GATEWAY)
    except (NotAdmitted, CouponInUse, LimitReached, NotOnSale, OutOfStock) as refusal:
        raise _CannotApply(_why_too_late(refusal)) from None
    except IntegrityError as error:
        if violated_constraint(error) != "one_live_order_per_claim":
            raise
        raise _CannotApply(_why_too_late(CouponInUse())) from None


def _why_too_late(refusal: ShopError) -> Phrase:
    match refusal:
        case NotAdmitted():
            return phrase("the hold had lapsed and the turn was spent on another order")
        case CouponInUse():
            return phrase("the hold had lapsed and the coupon was spent")
        case LimitReached():
            return phrase("the hold had lapsed and the purchase limit was used up")
        case NotOnSale():
            return phrase("the hold had lapsed and early access was used up")
    return phrase("the hold had lapsed and the stock was gone")


def _give_back(order: Order, payment: Payment, reason: Phrase) -> Refund:
    text = phrase(
        "%(amount)s arrived, but %(reason)s. Refunding it.",
        amount=money(payment.amount, payment.currency),
        reason=reason,
    )
    payments.set_attention(payment, wording(text))
    order.save_changes()
    events.record(order, text, actor=events.GATEWAY)
    return payments.start_refund(payment=payment, amount=payment.amount, tax=0, cause="unapplied")
