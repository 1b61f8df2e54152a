"""Paying in three steps: store the attempt, call the gateway, record the outcome."""

import logging
from uuid import UUID

from django.db import Error
from django.utils.translation import gettext as _

from accounts.models import User
from branding.consent import require_in_force
from core.db import bounded_transaction
from core.errors import NotFound, ShopError
from orders.locks import lock_order
from orders.models import Order
from orders.paying.attempts import PayRequest, refusal_of, require_payable, store_attempt
from orders.paying.outcomes import Settled, settle_payment
from orders.paying.reconciliation import inquire, limit_inquiries
from orders.selectors import get_order
from payments import calls
from payments.errors import GatewayUnavailable, PaymentDeclined
from payments.gateways.base import Details, Outcome
from payments.models import Payment, Status
from payments.services import discard_payment

logger = logging.getLogger(__name__)


def pay_order(
    *,
    customer: User,
    order_id: int,
    details: Details,
    expected_total: int | None = None,
    terms_version: int | None = None,
) -> Order:
    """The order, paid or still pending. A pending one is settled later, so poll it.

    `terms_version` is recorded on an order that was made without consent, as an offer is.
    """
    order = get_order(order_id, customer=customer)
    if order.is_paid:
        return order
    total = order.total if expected_total is None else expected_total
    require_payable(order, total)
    calls.validate(details, amount=order.total, currency=order.currency)
    if terms_version is not None and order.terms_version is None:
        require_in_force(terms_version)

    request = PayRequest(order_id=order.pk, total=total, terms_version=terms_version)
    order, payment, is_new = store_attempt(request)
    if payment is None:
        return order
    if is_new:
        outcome = _charge(payment, details)
    else:
        outcome = calls.resume(payment, payment.resume_details or details)
    order, payment = _conclude(order, payment, outcome)
    if order.is_paid or payment.status == Status.PROCESSING:
        return order
    if payment.status == Status.FAILED:
        raise PaymentDeclined(payment.failure_reason)
    raise refusal_of(order)


def return_from_gateway(*, payment_id: UUID, details: Details) -> Order:
    """The buyer is back from the gateway's page. Only the gateway's own word counts."""
    payment = Payment.objects.filter(pk=payment_id).first()
    if payment is None:
        raise NotFound(_("There is no such payment."))
    order = get_order(payment.subject)
    if payment.status == Status.SUCCEEDED:
        return order
    limit_inquiries(payment)
    may_go_on = payment.awaits_buyer and order.is_payable
    outcome = calls.resume(payment, details) if may_go_on else inquire(payment, order)
    return _conclude(order, payment, outcome).order


def _charge(payment: Payment, details: Details) -> Outcome | None:
    outcome = calls.charge(payment, details)
    if outcome and outcome.never_started and outcome.temporary:
        with bounded_transaction():
            lock_order(payment.subject)
            discard_payment(payment)
        raise GatewayUnavailable
    return outcome


def _conclude(order: Order, payment: Payment, outcome: Outcome | None) -> Settled:
    """Both as they stand after step 3, or unchanged if it has to be left to reconciliation."""
    if outcome is not None:
        try:
            return settle_payment(
                order_id=order.pk, payment_id=payment.pk, outcome=outcome, items=order.items
            )
        except (ShopError, Error) as error:
            # The gateway has been called, so "try again" would be the wrong answer.
            logger.warning("Could not record the outcome of %s yet: %s", payment, error)
    return Settled(order, payment)
