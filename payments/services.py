"""Steps 1 and 3 of a payment or refund. The caller holds the lock of what is being paid for."""

from datetime import datetime, timedelta
from typing import TypeVar
from uuid import UUID

from django.conf import settings
from django.db.models import Sum, UUIDField
from django.utils import timezone

from core.compiled import Param, Update, insert, update
from core.db import require_transaction
from core.errors import WrongState
from payments.gateways import load_gateway
from payments.gateways.base import Outcome, State
from payments.models import MoneyEntry, Payment, Refund, Status

T = TypeVar("T", Payment, Refund)

_LONGEST_PAUSE = timedelta(hours=1)
_PAUSE_FOR_BUYER = timedelta(seconds=30)
_OUTCOME = ["status", "amount", "currency", "reference", "redirect_url", "failure_reason", "ask_at"]
_APPLY = Update(lambda: (Payment.objects.filter(pk=Param("id", UUIDField())), {"applied": True}))


def start_payment(
    *,
    payment_id: UUID,
    subject: int,
    amount: int,
    currency: str,
    description: str,
    return_url: str,
    deadline: datetime,
) -> Payment:
    require_transaction()
    payment = Payment(
        id=payment_id,
        subject=subject,
        gateway=settings.SHOP_GATEWAY,
        amount=amount,
        currency=currency,
        description=description[:255],
        return_url=return_url,
        deadline=deadline,
    )
    payment.ask_at = _next_inquiry(payment)
    insert([payment])
    return payment


def record_charge(payment: Payment, outcome: Outcome) -> None:
    """Success is final, and overrides a failure: money can land on an attempt that was given up."""
    require_transaction()
    if payment.status == Status.SUCCEEDED:
        return
    payment.reference = outcome.reference or payment.reference
    if outcome.state == State.SUCCEEDED:
        _record_success(payment, outcome)
    elif payment.status == Status.FAILED:
        return
    elif outcome.state == State.PENDING:
        payment.redirect_url = outcome.redirect_url
        payment.ask_at = _next_inquiry(payment)
    elif outcome.state == State.FAILED or _can_no_longer_arrive(payment):
        payment.status, payment.redirect_url = Status.FAILED, ""
        payment.failure_reason = outcome.reason or "The payment did not go through."
        # One more look later, in case a request was still on its way.
        last_look = timezone.now() + load_gateway(payment.gateway).send_window
        payment.ask_at = None if outcome.never_started else last_look
    update(payment, *_OUTCOME)


def _record_success(payment: Payment, outcome: Outcome) -> None:
    if outcome.amount is None or not outcome.currency:
        raise ValueError(f"{payment.gateway} reported a success without its amount and currency.")
    # The gateway's figures, so that a wrong amount is seen, and refunded exactly.
    payment.amount, payment.currency = outcome.amount, outcome.currency.upper()
    payment.status, payment.ask_at = Status.SUCCEEDED, None
    payment.redirect_url = payment.failure_reason = ""
    insert([MoneyEntry(kind=MoneyEntry.Kind.CHARGE, payment_id=payment.pk, amount=payment.amount)])


def _can_no_longer_arrive(payment: Payment) -> bool:
    return timezone.now() > payment.created_at + load_gateway(payment.gateway).send_window


def apply_payment(payment: Payment) -> None:
    _APPLY.run(id=payment.pk)


def start_refund(*, payment: Payment, amount: int, tax: int, cause: str) -> Refund:
    require_transaction()
    promised = payment.refunds.exclude(status=Status.FAILED).aggregate(sum=Sum("amount", default=0))
    if payment.status != Status.SUCCEEDED or promised["sum"] + amount > payment.amount:
        raise WrongState("That would refund more than was paid.")
    refund = Refund(payment=payment, amount=amount, tax=tax, cause=cause)
    refund.ask_at = _next_inquiry(refund)
    refund.save(force_insert=True)
    return refund


def record_refund(refund: Refund, outcome: Outcome) -> None:
    """Failure is final, and overrides a success: a bank can send a refund back weeks later."""
    require_transaction()
    if refund.status == Status.FAILED:
        return
    refund.reference = outcome.reference or refund.reference
    if outcome.state == State.FAILED:
        if refund.status == Status.SUCCEEDED:
            _book(refund, MoneyEntry.Kind.REFUND_REVERSED, refund.amount)
        refund.status, refund.ask_at, refund.failure_reason = Status.FAILED, None, outcome.reason
        refund.attention = "The refund failed, so the customer is still owed this money."
    elif outcome.state == State.SUCCEEDED and refund.status == Status.PROCESSING:
        _book(refund, MoneyEntry.Kind.REFUND, -refund.amount)
        refund.status, refund.ask_at = Status.SUCCEEDED, None
    refund.save()


def _book(refund: Refund, kind: MoneyEntry.Kind, amount: int) -> None:
    MoneyEntry.objects.create(kind=kind, payment_id=refund.payment_id, refund=refund, amount=amount)


def set_attention(transfer: Payment | Refund, reason: str) -> None:
    """List this for staff, or with an empty reason take it off their list."""
    type(transfer).objects.filter(pk=transfer.pk).update(attention=reason)


def ask_soon(payment: Payment) -> None:
    Payment.objects.filter(pk=payment.pk, status=Status.PROCESSING).update(ask_at=timezone.now())


def claim_inquiry(transfer: T) -> bool:
    """Put the next inquiry off. False if another worker just did, and so has this one."""
    unchanged = type(transfer).objects.filter(pk=transfer.pk, ask_at=transfer.ask_at)
    return bool(unchanged.update(ask_at=_next_inquiry(transfer)))


def stop_asking(payment: Payment) -> None:
    Payment.objects.filter(pk=payment.pk, status=Status.FAILED).update(ask_at=None)


def _next_inquiry(transfer: Payment | Refund) -> datetime:
    """Soon at first and rarely later, so that a gateway in trouble is not flooded."""
    now = timezone.now()
    pause = min((now - transfer.created_at) / 10, _LONGEST_PAUSE)
    if isinstance(transfer, Payment) and transfer.awaits_buyer and now < transfer.deadline:
        return min(now + max(pause, _PAUSE_FOR_BUYER), transfer.deadline)
    return now + max(pause, timedelta(seconds=settings.SHOP_SWEEP_SECONDS))
