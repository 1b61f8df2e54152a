from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from django.db.models import Case, Exists, F, OuterRef, Q, When
from django.utils import timezone

from core.audit import ZERO, Difference, sum_of
from payments.models import (
    MADE_OUTSIDE,
    Dispute,
    MoneyEntry,
    Payment,
    Refund,
    SandboxCharge,
    SandboxRefund,
    Status,
)
from payments.selectors import NET_REFUND, TAKEN_BY_DISPUTE, last_refunds

_BY_HAND = Q(kind__in=[MoneyEntry.Kind.REFUND_BY_HAND, MoneyEntry.Kind.REFUND_BY_HAND_REVERSED])


def differences() -> Iterator[Difference]:
    yield from _against_entries()
    yield from _paid_by_hand()
    yield from _against_sandbox()
    yield from _forgotten()


def _forgotten() -> Iterator[Difference]:
    """Whatever is unfinished must be on a worker's list, or on staff's."""
    never_asked = Q(ask_at=None) | Q(ask_at__gt=timezone.now() + timedelta(days=1))
    for kind, transfers in [("payment", Payment.objects), ("refund", Refund.objects)]:
        for transfer in transfers.filter(never_asked, status=Status.PROCESSING):
            detail = "it is processing, but the gateway is not going to be asked about it"
            yield Difference("forgotten_transfer", f"{kind} {transfer.pk}", detail)
    for refund in last_refunds().filter(status=Status.FAILED, attention="", settled_by_hand=False):
        detail = "it failed, and is neither sent again, settled by hand nor listed for staff"
        yield Difference("forgotten_transfer", f"refund {refund.pk}", detail)


def _against_entries() -> Iterator[Difference]:
    entries = MoneyEntry.objects.filter(~_BY_HAND, payment=OuterRef("pk"))
    refunds = Refund.objects.filter(payment=OuterRef("pk"), status=Status.SUCCEEDED)
    disputes = Dispute.objects.filter(payment=OuterRef("pk"))
    taken = Case(When(status=Status.SUCCEEDED, then="amount"), default=ZERO)
    payments = Payment.objects.annotate(
        unrefunded=taken - sum_of(refunds, "payment"),
        kept=F("unrefunded") - sum_of(disputes, "payment", TAKEN_BY_DISPUTE),
        booked=sum_of(entries, "payment"),
    )
    # A bank can take back more than is left, but a refund cannot.
    for payment in payments.filter(~Q(kept=F("booked")) | Q(unrefunded__lt=0)):
        detail = f"less its refunds it comes to {payment.kept}, and {payment.booked} is booked"
        yield Difference("money_entries", f"payment {payment.pk}", detail)


def _paid_by_hand() -> Iterator[Difference]:
    """One that the gateway has made after all is listed for staff, and keeps both entries."""
    entries = MoneyEntry.objects.filter(_BY_HAND, refund=OuterRef("pk"))
    refunds = Refund.objects.filter(status=Status.FAILED).annotate(
        paid=Case(
            When(settled_by_hand=True, then=NET_REFUND),
            default=ZERO,
            output_field=ZERO.output_field,
        ),
        booked=-sum_of(entries, "refund"),
    )
    for refund in refunds.exclude(paid=F("booked")):
        detail = f"{refund.paid} of it was paid by hand, and {refund.booked} is booked"
        yield Difference("money_entries", f"refund {refund.pk}", detail)


def _against_sandbox() -> Iterator[Difference]:
    """A transfer that is still being asked about may be on either side."""
    charged = SandboxCharge.objects.exclude(token="decline")
    recorded = Q(status=Status.SUCCEEDED) | Q(ask_at__isnull=False)
    payments = Payment.objects.filter(_in_sandbox())
    outside = _outside_refunds_in_both()
    refunds = Refund.objects.filter(_in_sandbox("payment__")).exclude(pk__in=outside)
    refunded = SandboxRefund.objects.filter(state="succeeded").exclude(pk__in=outside.values())
    for kind, ours, theirs, compared in [
        ("payment", payments, charged, ["pk", "amount", "currency"]),
        ("refund", refunds, refunded, ["pk", "amount"]),
    ]:
        same = {name: OuterRef(name) for name in compared}
        unbacked = ours.filter(~Exists(theirs.filter(**same)), status=Status.SUCCEEDED)
        for pk, *money in unbacked.values_list(*compared):
            detail = f"the shop has {' '.join(map(str, money))}, which the sandbox gateway does not"
            yield Difference("gateway_record", f"{kind} {pk}", detail)
        unrecorded = theirs.filter(~Exists(ours.filter(recorded, **same)))
        for pk, *money in unrecorded.values_list(*compared):
            detail = f"the sandbox gateway has {' '.join(map(str, money))}, which the shop does not"
            yield Difference("gateway_record", f"{kind} {pk}", detail)


def _in_sandbox(payment: str = "") -> Q:
    """A shop's subclass of the sandbox has another name, and the same books."""
    is_booked_there = Exists(SandboxCharge.objects.filter(pk=OuterRef(f"{payment}pk")))
    return Q(**{f"{payment}gateway": "sandbox"}) | Q(is_booked_there)


def _outside_refunds_in_both() -> dict[UUID, UUID]:
    """The sandbox's id by the shop's, for those on which the two agree."""
    made = SandboxRefund.objects.filter(outside=True, state="succeeded")
    theirs = {(each.reference, each.amount): each.pk for each in made}
    booked = Refund.objects.filter(MADE_OUTSIDE, _in_sandbox("payment__"))
    ours = booked.exclude(status=Status.FAILED).values_list("pk", "reference", "amount")
    return {pk: theirs[name, amount] for pk, name, amount in ours if (name, amount) in theirs}
