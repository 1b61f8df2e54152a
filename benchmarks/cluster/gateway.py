"""The shop's side of `bank`. It takes the sandbox's tokens."""

import http.client
import json
from collections.abc import Mapping
from contextlib import closing
from datetime import timedelta
from typing import Any

from benchmarks.cluster import bank
from payments.gateways.base import Charge, Details, Gateway, NoAnswer, Outcome, Repayment, State


class BankGateway(Gateway):
    send_window = timedelta(seconds=6)

    def charge(self, charge: Charge, details: Details) -> Outcome:
        outcome = _call(
            "charges",
            id=charge.id,
            amount=charge.amount,
            currency=charge.currency,
            order=charge.order_id,
            declined=details["token"] == "decline",
            until=(charge.created_at + self.send_window).timestamp(),
        )
        if details["token"] in {"lost", "late"}:
            raise NoAnswer("This answer was lost on purpose.")
        return outcome

    def find_charge(self, charge: Charge) -> Outcome:
        return _call("charges", id=charge.id)

    def refund(self, repayment: Repayment) -> Outcome:
        order = repayment.charge.order_id
        return _call("refunds", id=repayment.id, amount=repayment.amount, order=order)

    def find_refund(self, repayment: Repayment) -> Outcome:
        return _call("refunds", id=repayment.id)

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> None:
        """The bank sends none, so the shop has to ask."""


def _call(book: str, **entry: Any) -> Outcome:
    with closing(http.client.HTTPConnection(bank.ADDRESS, bank.PORT, timeout=5)) as connection:
        try:
            connection.request("POST", f"/{book}", json.dumps(entry, default=str))
            found = json.load(connection.getresponse())
        except (OSError, http.client.HTTPException) as error:
            raise NoAnswer(str(error)) from error
    if found is None:
        return Outcome(state=State.NOT_FOUND)
    return Outcome(
        state=State.FAILED if found.get("declined") else State.SUCCEEDED,
        reference=found["id"],
        amount=found["amount"],
        currency=found.get("currency", ""),
    )
