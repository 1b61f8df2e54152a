"""A gateway that moves no money. The token chooses how it behaves."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from core.db import bounded_transaction, release_connection
from core.errors import Busy, Invalid, Unavailable
from payments.gateways.base import (
    Charge,
    Details,
    Gateway,
    NoAnswer,
    Notice,
    Outcome,
    Repayment,
    State,
)
from payments.models import SandboxCharge, SandboxRefund

# Each token, and the seconds until the gateway can say what became of its charge.
TOKENS = {"ok": 0, "decline": 0, "slow": 5, "lost": 0, "late": 10}


class SandboxGateway(Gateway):
    def __init__(self) -> None:
        # As long as a charge can wait for a pooled connection, and then for its statement.
        longest_wait = max(settings.SHOP_POOL_WAIT_SECONDS, settings.SHOP_LOCK_WAIT_SECONDS + 1)
        self.send_window = timedelta(seconds=2 * longest_wait)

    def validate(self, details: Details, *, amount: int, currency: str) -> None:
        token = details.get("token")
        if not isinstance(token, str) or token not in TOKENS:
            raise Invalid.field("token", f"Use one of: {', '.join(TOKENS)}.")

    def charge(self, charge: Charge, details: Details) -> Outcome:
        token = details["token"]
        record = SandboxCharge(
            id=charge.id,
            amount=charge.amount,
            currency=charge.currency,
            token=token,
            known_at=timezone.now() + timedelta(seconds=TOKENS[token]),
        )
        with _own_books():
            SandboxCharge.objects.bulk_create([record], ignore_conflicts=True)
        if token in {"lost", "late"}:
            raise NoAnswer("The sandbox lost this answer on purpose.")
        if token == "slow":
            release_connection()
            time.sleep(TOKENS[token])
        return _outcome_of(record)

    def find_charge(self, charge: Charge) -> Outcome:
        with _own_books():
            record = SandboxCharge.objects.filter(pk=charge.id).first()
        if record is None:
            return Outcome(state=State.NOT_FOUND)
        if record.known_at > timezone.now():
            return Outcome(state=State.PENDING)
        return _outcome_of(record)

    def refund(self, repayment: Repayment) -> Outcome:
        with _own_books():
            charges = SandboxCharge.objects.exclude(token="decline").select_for_update()
            charge = charges.filter(pk=repayment.charge.id).first()
            others = SandboxRefund.objects.filter(charge=charge).exclude(pk=repayment.id)
            refunded = others.aggregate(total=Sum("amount", default=0))["total"]
            if charge is None or refunded + repayment.amount > charge.amount:
                return Outcome(state=State.FAILED, reason="More than is left of the charge.")
            SandboxRefund.objects.get_or_create(
                pk=repayment.id, defaults={"charge": charge, "amount": repayment.amount}
            )
        return self.find_refund(repayment)

    def find_refund(self, repayment: Repayment) -> Outcome:
        with _own_books():
            if not SandboxRefund.objects.filter(pk=repayment.id).exists():
                return Outcome(state=State.NOT_FOUND)
        return Outcome(state=State.SUCCEEDED, reference=f"sandbox_refund_{repayment.id.hex}")

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Notice | None:
        """Unsigned, which is harmless: a notice only makes the shop ask."""
        try:
            return Notice(charge_id=UUID(str(json.loads(body)["charge"])))
        except (ValueError, KeyError, TypeError, RecursionError):
            raise Invalid('Send {"charge": "<the payment\'s id>"}.') from None


@contextmanager
def _own_books() -> Iterator[None]:
    """Times out as a real gateway's client does, so no charge lands after its send window."""
    try:
        with bounded_transaction():
            yield
    except (Busy, Unavailable) as refusal:
        raise NoAnswer("The sandbox could not reach its books.") from refusal


def _outcome_of(record: SandboxCharge) -> Outcome:
    reference = f"sandbox_charge_{record.id.hex}"
    if record.token == "decline":
        return Outcome(state=State.FAILED, reference=reference, reason="The card was declined.")
    return Outcome(
        state=State.SUCCEEDED, reference=reference, amount=record.amount, currency=record.currency
    )
