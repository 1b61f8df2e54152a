"""Booking a dispute's money, each way once. The caller holds the lock of what was paid for."""

from core.db import require_transaction
from payments.models import Dispute, MoneyEntry
from payments.owed import supersede_failed_refunds


def record_withdrawal(dispute: Dispute, *, amount: int, tax: int) -> None:
    dispute.withdrawn, dispute.withdrawn_tax = amount, tax
    _book(dispute, MoneyEntry.Kind.DISPUTE, -amount)
    supersede_failed_refunds(dispute.payment, credit=amount)


def record_giving_back(dispute: Dispute, *, amount: int, tax: int) -> None:
    dispute.given_back, dispute.given_back_tax = amount, tax
    _book(dispute, MoneyEntry.Kind.DISPUTE_REVERSED, amount)


def _book(dispute: Dispute, kind: MoneyEntry.Kind, amount: int) -> None:
    require_transaction()
    dispute.save()
    MoneyEntry.objects.create(kind=kind, payment=dispute.payment, dispute=dispute, amount=amount)
