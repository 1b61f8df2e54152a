"""Charges and repayments for calling an adapter directly."""

from dataclasses import replace
from uuid import uuid4

from django.utils import timezone

from payments.gateways.base import Charge, Repayment


def new_charge(amount=1000, currency="USD"):
    return Charge(
        id=uuid4(),
        amount=amount,
        currency=currency,
        reference="",
        description="Order 1",
        return_url="http://testserver/back/",
        created_at=timezone.now(),
    )


def new_repayment(charge, amount):
    return Repayment(id=uuid4(), amount=amount, reference="", charge=charge)


def knowing(transfer, outcome):
    return replace(transfer, reference=outcome.reference)
