"""Paying in three steps: store the attempt, call the gateway, record the outcome."""

import logging
from uuid import UUID, uuid4

from django.conf import settings
from django.db import Error
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from branding.consent import require_in_force
from branding.selectors import current_brand
from core.db import bounded_transaction
from core.errors import Invalid, NotFound, ShopError, Throttled, WrongState
from orders.errors import OrderExpired, PriceChanged
from orders.locks import lock_order
from orders.models import Order
from orders.paying.outcomes import Settled, settle_payment
from orders.paying.reconciliation import inquire, limit_inquiries
from orders.pricing.tax import tax_free_amount
from orders.selectors import get_order
from payments import calls
from payments.errors import GatewayUnavailable, PaymentDeclined, PaymentInProgress
from payments.gateways import reports_tax
from payments.gateways.base import Details, Outcome
from payments.models import Payment, Status
from payments.services import discard_payment, start_payment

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
    _require_payable(order)
    total = order.total if expected_total is None else expected_total
    _require_total(order, total)
    calls.validate(details, amount=order.total, currency=order.currency)
    if terms_version is not None and order.terms_version is None:
        require_in_force(terms_version)

    with bounded_transaction():
        order = lock_order(order_id)
        if order.is_paid:
            return order
        _require_payable(order)
        _require_total(order, total)
        if terms_version is not None and order.terms_version is None:
            order.save_changes(terms_version=terms_version, terms_accepted_at=timezone.now())
        waiting = _attempt_to_resume(order)
        payment = waiting or _start_attempt(order)
        # Read now, so that there is an answer to give if step 3 finds no database.
        order.items  # noqa: B018

    if waiting:
        outcome: Outcome | None = calls.resume(payment, payment.resume_details or details)
    else:
        outcome = _charge(payment, details)
    order, payment = _conclude(order, payment, outcome)
    if order.is_paid or payment.status == Status.PROCESSING:
        return order
    if payment.status == Status.FAILED:
        raise PaymentDeclined(payment.failure_reason)
    raise _refusal_of(order)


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


def _require_payable(order: Order) -> None:
    if not order.is_payable:
        raise _refusal_of(order)
    if order.needs_address:
        raise Invalid.field("address", _("Add your address before you pay."))


def _require_total(order: Order, total: int) -> None:
    """A change of address prices the order again."""
    if order.total != total:
        text = _("The total has changed, so nothing was charged. Check it, then pay.")
        raise PriceChanged(text, total=order.total)


def _refusal_of(order: Order) -> ShopError:
    if order.status == Order.Status.CANCELLED:
        return WrongState(_("This order was cancelled."))
    if order.is_payable:
        return PaymentDeclined(_("The payment could not be used for this order, and is refunded."))
    return OrderExpired()


def _attempt_to_resume(order: Order) -> Payment | None:
    for payment in order.payments:
        if payment.awaits_buyer or payment.resume_details:
            return payment
        if payment.status == Status.PROCESSING:
            raise PaymentInProgress
    return None


def _start_attempt(order: Order) -> Payment:
    if settings.SHOP_RATE_LIMITS and len(order.payments) >= settings.SHOP_MAX_PAYMENT_ATTEMPTS:
        raise Throttled(
            _("Too many attempts to pay for this order."),
            retry_after=int((order.expires_at - timezone.now()).total_seconds()) + 1,
        )
    payment_id = uuid4()
    payment = start_payment(
        payment_id=payment_id,
        subject=order.pk,
        amount=order.total,
        currency=order.currency,
        description=_("%(shop)s order %(number)s")
        % {"shop": current_brand().name, "number": order.pk},
        return_url=settings.SHOP_URL + reverse("payment-return", args=[payment_id]),
        deadline=order.expires_at,
        tax_free=tax_free_amount(order) if reports_tax(settings.SHOP_GATEWAY) else 0,
    )
    order.payments.append(payment)
    return payment
