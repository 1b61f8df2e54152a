"""Step 2 of a payment or refund: the only place where a gateway is called.

A call returns None when the outcome is unknown.
"""

import logging
from collections.abc import Callable, Mapping

from django.conf import settings

from core.db import release_connection
from core.errors import Invalid
from payments.gateways import load_gateway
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
from payments.models import Payment, Refund, Status

logger = logging.getLogger(__name__)


def validate(details: Details, *, amount: int, currency: str) -> None:
    _reach(settings.SHOP_GATEWAY).validate(details, amount=amount, currency=currency)


def charge(payment: Payment, details: Details) -> Outcome | None:
    return _call(payment, lambda gateway: gateway.charge(_as_charge(payment), details))


def resume(payment: Payment, details: Details) -> Outcome:
    """With no answer the buyer may have paid, so they are no longer sent to the gateway's page."""
    outcome = _call(
        payment, lambda gateway: gateway.resume(_as_charge(payment), details), passing=Invalid
    )
    return outcome or Outcome(state=State.PENDING)


def find_charge(payment: Payment) -> Outcome | None:
    return _call(payment, lambda gateway: gateway.find_charge(_as_charge(payment)))


def void(payment: Payment) -> Outcome | None:
    return _call(payment, lambda gateway: gateway.void(_as_charge(payment)))


def repay(refund: Refund) -> Outcome | None:
    """Ask before sending: gateways forget their idempotency keys."""
    payment = refund.payment
    repayment = Repayment(
        id=refund.id, amount=refund.amount, reference=refund.reference, charge=_as_charge(payment)
    )
    outcome = _call(payment, lambda gateway: gateway.find_refund(repayment))
    if outcome and outcome.state == State.NOT_FOUND and refund.status == Status.PROCESSING:
        return _call(payment, lambda gateway: gateway.refund(repayment))
    return outcome


def read_webhook(gateway_name: str, body: bytes, headers: Mapping[str, str]) -> Notice | None:
    return _reach(gateway_name).read_webhook(body, headers)


def _reach(gateway_name: str) -> Gateway:
    release_connection()
    return load_gateway(gateway_name)


def _call(
    payment: Payment,
    request: Callable[[Gateway], Outcome],
    *,
    passing: type[Exception] | tuple[()] = (),
) -> Outcome | None:
    gateway = _reach(payment.gateway)
    try:
        return request(gateway)
    except passing:
        raise
    except NoAnswer as silence:
        logger.warning("No answer from %s about %s: %s", payment.gateway, payment, silence)
    except Exception:
        # Whatever went wrong, money may have moved, so this is never a failure.
        logger.exception("The call to %s about %s broke", payment.gateway, payment)
    return None


def _as_charge(payment: Payment) -> Charge:
    return Charge(
        id=payment.id,
        amount=payment.amount,
        currency=payment.currency,
        reference=payment.reference,
        description=payment.description,
        return_url=payment.return_url,
        created_at=payment.created_at,
    )
