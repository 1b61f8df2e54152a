"""Booking the steps of a dispute. The caller holds the lock of what was paid for."""

from core.db import require_transaction
from payments.models import Dispute, MoneyEntry
from payments.owed import supersede_failed_refunds


def record_withdrawal(dispute: Dispute, *, amount: int, tax: int) -> None:
    dispute.withdrawn += amount
    dispute.withdrawn_tax += tax
    _book(dispute, MoneyEntry.Kind.DISPUTE, -amount, -tax)
    supersede_failed_refunds(dispute.payment, credit=amount)


def record_giving_back(dispute: Dispute, *, amount: int, tax: int) -> None:
    dispute.given_back += amount
    dispute.given_back_tax += tax
    _book(dispute, MoneyEntry.Kind.DISPUTE_REVERSED, amount, tax)


def record_status(dispute: Dispute, status: str) -> None:
    dispute.status = status
    _save_step(dispute)


def _book(dispute: Dispute, kind: MoneyEntry.Kind, amount: int, tax: int) -> None:
    _save_step(dispute)
    dispute.entries.create(
        kind=kind, payment=dispute.payment, step=dispute.steps, amount=amount, tax=tax
    )


def _save_step(dispute: Dispute) -> None:
    require_transaction()
    dispute.steps += 1
    dispute.save()
