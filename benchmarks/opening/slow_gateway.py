"""Loaded by the shop under test, which may be another commit with other benchmarks."""

import time

from core.db import release_connection
from payments.gateways.base import Charge, Details, Outcome, State
from payments.gateways.sandbox import SandboxGateway


class SlowGateway(SandboxGateway):
    """Approves every charge after 300 ms. Like a real one, it keeps no books in our database."""

    def validate(self, details: Details, *, amount: int, currency: str) -> None:
        pass

    def charge(self, charge: Charge, details: Details) -> Outcome:
        return self.find_charge(charge)

    def find_charge(self, charge: Charge) -> Outcome:
        release_connection()
        time.sleep(0.3)
        return Outcome(
            state=State.SUCCEEDED,
            reference=charge.id.hex,
            amount=charge.amount,
            currency=charge.currency,
        )
