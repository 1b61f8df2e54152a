"""Receiving a buyer's withdrawal from the contract, and deciding when it is carried out.

Order numbers can be guessed, so a number and an e-mail address prove little. A withdrawal that
comes with only those counts from the moment that it arrives, but puts no unit back on sale until
the buyer has had time to read the mail about it.
"""

import time
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts.customers import customer_id_of
from accounts.models import User
from core.db import bounded_transaction, release_connection
from core.errors import Invalid, NotFound, WrongState
from core.idempotency import fingerprint, made_before, require_request_id
from core.phrases import phrase
from core.rate_limits import RateLimit
from core.sweeps import stopping
from core.validation import MAX_ID
from orders import events
from orders.after_sale import LineUnits, choose_units, require_paid, require_text
from orders.changes.returns import announce_return
from orders.changes.withdrawn_goods import Plan, carry_out, plan_for, withdrawable_units
from orders.locks import lock_with_paid_order
from orders.models import Order, Return, Shipment, Withdrawal
from orders.models.choices import UNSHIPPED_STATUSES
from orders.models.withdrawals import MAX_ITEMS_LENGTH, MAX_NAME_LENGTH
from orders.refunds.flags import flag_waiting_withdrawals
from orders.refunds.send import look_for_outside_refunds, send_refund
from orders.selectors import get_order
from orders.sweeping import Sweep
from payments.models import Refund

Status = Withdrawal.Status

# A match has work to do, so every answer takes this long, or its speed would reveal the order.
_ANSWER_SECONDS = 0.5
# For each e-mail address, whether or not it has an order. It bounds both guesses and mails.
_TRIES_A_DAY = 5


def withdraw(
    *,
    customer: User,
    order_id: int,
    request_id: str,
    lines: Sequence[LineUnits] | None = None,
    name: str = "",
) -> tuple[Withdrawal, bool]:
    """The withdrawal, and whether this call made it. Without `lines`, it is from everything."""
    require_withdrawal_on()
    require_text("name", name, most=MAX_NAME_LENGTH)
    digest = fingerprint(lines, name)
    look_for_outside_refunds(get_order(order_id, customer=customer).pk)
    with bounded_transaction():
        order = lock_with_paid_order(order_id, customer_id=customer_id_of(customer))
        if earlier := made_before(order.withdrawals, request_id, digest):
            return earlier, False
        require_paid(order)
        if not is_in_time(order):
            raise WrongState(_("The time to withdraw from this order has run out."))
        withdrawal = Withdrawal(request_id=request_id, request_digest=digest, name=name)
        if lines is not None:
            withdrawal.units = _chosen(order, lines)
        if not (plan := plan_for(order, withdrawal.units)):
            raise WrongState(_("Nothing is left of this order to withdraw from."))
        _receive(order, withdrawal)
        # It says in units what those that wait said in words, or else it covers them all.
        answered = _waiting(order).exclude(pk=withdrawal.pk)
        if lines is not None:
            answered = answered.filter(~Q(items=""), units=[])
        answered.update(status=Status.CARRIED_OUT, is_proven=True)
        refunds = _carry_out_or_wait(order, withdrawal, plan, events.CUSTOMER)
    _send(refunds)
    return withdrawal, True


def withdraw_by_email(
    *, order_id: int, email: str, request_id: str, name: str = "", items: str = ""
) -> None:
    """For someone who is not signed in. It ends alike whether or not there is such an order."""
    require_withdrawal_on()
    require_request_id(request_id)
    require_text("name", name, most=MAX_NAME_LENGTH)
    require_text("items", items, most=MAX_ITEMS_LENGTH)
    sender = salted_hmac("withdrawal", email.lower(), algorithm="sha256").hexdigest()[:32]
    RateLimit("withdrawal", sender, _TRIES_A_DAY, seconds=24 * 3600).add()
    theirs = Order.objects.filter(pk=min(order_id, MAX_ID), email__iexact=email)
    if not email or not theirs.exists():
        return
    # A key that was used for other words cannot be refused, for that would reveal the order.
    key = f"unproven:{fingerprint(request_id, name, items)}"
    with bounded_transaction():
        order = lock_with_paid_order(order_id)
        if order.is_erased or order.withdrawals.filter(request_id=key).exists():
            return
        withdrawal = Withdrawal(request_id=key, is_proven=False, name=name, items=items)
        plan = plan_for(order, []) if order.is_paid and is_in_time(order) else Plan()
        if not plan:
            withdrawal.status = Status.VOID
        elif not (items or plan.needs_staff):
            wait = timedelta(hours=settings.SHOP_WITHDRAWAL_WAIT_HOURS)
            withdrawal.due_at = withdrawal.created_at + wait
        _receive(order, withdrawal)
        if plan and not items and plan.can_be_undone:
            _carry_out(order, withdrawal, plan, events.CUSTOMER)
        elif plan:
            flag_waiting_withdrawals(order)


def withdraw_by_email_in_even_time(**statement: Any) -> None:
    """`withdraw_by_email`, for a page or route that answers strangers."""
    answer_at = time.monotonic() + _ANSWER_SECONDS
    withdraw_by_email(**statement)
    release_connection()
    time.sleep(max(answer_at - time.monotonic(), 0))


def confirm_withdrawal(*, customer: User, order_id: int, withdrawal_id: int) -> Withdrawal:
    """The buyer says that it was theirs, so it need not wait."""
    look_for_outside_refunds(get_order(order_id, customer=customer).pk)
    with bounded_transaction():
        order, withdrawal = _lock(order_id, withdrawal_id, customer)
        if not _still_waits(withdrawal):
            return withdrawal
        _require_units(withdrawal)
        withdrawal.is_proven = True
        plan = plan_for(order, withdrawal.units)
        refunds = _carry_out_or_wait(order, withdrawal, plan, events.CUSTOMER)
    _send(refunds)
    return withdrawal


def carry_out_withdrawal(
    *,
    order_id: int,
    withdrawal_id: int,
    actor: str,
    lines: Sequence[LineUnits] | None = None,
    keep_tickets: bool = False,
    already_refunded: bool | None = None,
) -> Withdrawal:
    """For staff. `lines` are what one in words means, and `already_refunded` is as for a return.

    `keep_tickets` leaves out what is not shipped, for which the law may give no such right.
    """
    look_for_outside_refunds(order_id)
    with bounded_transaction():
        order, withdrawal = _lock(order_id, withdrawal_id)
        if not _still_waits(withdrawal):
            return withdrawal
        if withdrawal.needs_units and lines is not None:
            withdrawal.units = _chosen(order, lines)
        _require_units(withdrawal)
        plan = plan_for(order, withdrawal.units, only_goods=keep_tickets)
        if keep_tickets:
            _announce(order, withdrawal, "tickets_kept", actor)
        refunds = _carry_out(order, withdrawal, plan, actor, already_refunded)
    _send(refunds)
    return withdrawal


def take_back_withdrawal(
    *, order_id: int, withdrawal_id: int, actor: str, customer: User | None = None
) -> Withdrawal:
    """The buyer says that it was not theirs, on their order's page or to staff."""
    with bounded_transaction():
        order, withdrawal = _lock(order_id, withdrawal_id, customer)
        if withdrawal.status == Status.TAKEN_BACK:
            return withdrawal
        if not can_be_taken_back(withdrawal):
            raise WrongState(_("This withdrawal can no longer be taken back."))
        withdrawal.status, withdrawal.due_at = Status.TAKEN_BACK, None
        withdrawal.save()
        _announce(order, withdrawal, "taken_back", actor)
        for return_ in withdrawal.returns.select_related("order"):
            if return_.request_id == f"withdrawal:{withdrawal.pk}":
                return_.status = Return.Status.REJECTED
                announce_return(return_.order, return_, actor, taken_back=True)
            else:  # The buyer had asked for this one before.
                return_.withdrawal = None
            return_.save(update_fields=["status", "withdrawal"])
        flag_waiting_withdrawals(order)
    return withdrawal


def carry_out_due_withdrawals() -> Sweep:
    sweep = Sweep()
    due = Withdrawal.objects.filter(status=Status.WAITING, due_at__lte=timezone.now())
    for withdrawal in due.order_by("due_at")[:100]:
        if not stopping.is_set():
            sweep.attempt(str(withdrawal), _carry_out_due, withdrawal)
    return sweep


def _carry_out_due(due: Withdrawal) -> bool:
    look_for_outside_refunds(due.order_id)
    with bounded_transaction():
        order, withdrawal = _lock(due.order_id, due.pk)
        if not withdrawal.is_waiting:
            return False
        plan = plan_for(order, withdrawal.units)
        refunds = _carry_out_or_wait(order, withdrawal, plan, events.SYSTEM)
    _send(refunds)
    return True


def require_withdrawal_on() -> None:
    if not settings.SHOP_WITHDRAWAL_DAYS:
        raise NotFound(_("This shop takes no withdrawals here."))


def last_day(order: Order) -> date | None:
    """None while anything has yet to be sent, since the days run from the last parcel's arrival."""
    replacements = order.paid_order.all_replacements.values_list("new_order", flat=True)
    chain = Order.objects.filter(pk__in=[order.paid_order.pk, *replacements])
    if chain.filter(status__in=UNSHIPPED_STATUSES).exists():
        return None
    sent_at = Shipment.objects.filter(order__in=chain).aggregate(last=Max("created_at"))["last"]
    days = timedelta(days=settings.SHOP_TRANSIT_DAYS + settings.SHOP_WITHDRAWAL_DAYS)
    return timezone.localdate(sent_at) + days if sent_at else None


def is_in_time(order: Order) -> bool:
    """One from everything that still waits was in time, so the buyer may repeat it."""
    day = last_day(order)
    from_everything = _waiting(order).filter(items="", units=[])
    return day is None or timezone.localdate() <= day or from_everything.exists()


def can_be_taken_back(withdrawal: Withdrawal) -> bool:
    if withdrawal.is_proven or withdrawal.status != Status.CARRIED_OUT:
        return withdrawal.is_waiting and not withdrawal.is_proven
    statuses = {each.status for each in withdrawal.returns.all()}
    return statuses == {Return.Status.REQUESTED} and not withdrawal.cancellations.exists()


def _waiting(order: Order) -> QuerySet[Withdrawal]:
    return order.withdrawals.filter(status=Status.WAITING)


def _lock(
    order_id: int, withdrawal_id: int, customer: User | None = None
) -> tuple[Order, Withdrawal]:
    owner = customer_id_of(customer) if customer else None
    order = lock_with_paid_order(order_id, customer_id=owner)
    if (withdrawal := order.withdrawals.filter(pk=withdrawal_id).first()) is None:
        raise NotFound(_("This order has no such withdrawal."))
    return order, withdrawal


def _still_waits(withdrawal: Withdrawal) -> bool:
    if withdrawal.status == Status.TAKEN_BACK:
        raise WrongState(_("This withdrawal has been taken back."))
    return withdrawal.is_waiting


def _require_units(withdrawal: Withdrawal) -> None:
    if withdrawal.needs_units:
        raise WrongState(_("Choose the units that this withdrawal is about."))


def _chosen(order: Order, lines: Sequence[LineUnits]) -> list[list[int]]:
    too_many = _("%(left)d of %(line)s can be withdrawn from.")
    units = choose_units(order, lines, withdrawable_units(order), too_many)
    if plan_for(order, [(line.pk, count) for line, count in units.items()]).splits_an_exchange:
        text = _("These units are being exchanged together, so withdraw from all of them.")
        raise Invalid.field("lines", text)
    return [[line.pk, count] for line, count in units.items()]


def _receive(order: Order, withdrawal: Withdrawal) -> None:
    withdrawal.order, withdrawal.paid_order = order, order.paid_order
    withdrawal.save()
    step = "received" if withdrawal.is_proven else "received_unproven"
    _announce(order, withdrawal, step, events.CUSTOMER)


def _announce(order: Order, withdrawal: Withdrawal, step: str, actor: str) -> None:
    name = {"withdrawal": phrase("Withdrawal %(number)s", number=withdrawal.pk)}
    texts = {
        "received": phrase("%(withdrawal)s received.", **name),
        "received_unproven": phrase("%(withdrawal)s received, with no sign-in.", **name),
        "tickets_kept": phrase("%(withdrawal)s leaves out tickets and downloads.", **name),
        "taken_back": phrase("%(withdrawal)s taken back.", **name),
    }
    order.save_changes()
    facts = {"withdrawal": withdrawal.pk, "step": step.removesuffix("_unproven")}
    events.record_update(order, texts[step], actor=actor, change="withdrawal", **facts)


def _carry_out_or_wait(
    order: Order, withdrawal: Withdrawal, plan: Plan, actor: str
) -> list[Refund]:
    if not plan.needs_staff:
        return _carry_out(order, withdrawal, plan, actor)
    withdrawal.due_at = None
    withdrawal.save()
    flag_waiting_withdrawals(order)
    return []


def _carry_out(
    order: Order,
    withdrawal: Withdrawal,
    plan: Plan,
    actor: str,
    already_refunded: bool | None = None,
) -> list[Refund]:
    withdrawal.status, withdrawal.due_at = Status.CARRIED_OUT, None
    withdrawal.save()
    flag_waiting_withdrawals(order)
    return carry_out(withdrawal, plan, actor, already_refunded)


def _send(refunds: list[Refund]) -> None:
    for refund in refunds:
        send_refund(refund)
