from collections.abc import Iterator

from django.db.models import Case, Exists, F, OuterRef, Q, Subquery, Sum, When
from django.db.models.functions import Coalesce

from core.audit import ZERO, Difference
from payments.models import MoneyEntry, Payment, Refund, SandboxCharge, SandboxRefund, Status


def differences() -> Iterator[Difference]:
    yield from _against_entries()
    yield from _against_sandbox()


def _refunded() -> Coalesce:
    refunds = Refund.objects.filter(payment=OuterRef("pk"), status=Status.SUCCEEDED).order_by()
    return Coalesce(Subquery(refunds.values("payment").annotate(n=Sum("amount")).values("n")), ZERO)


def _against_entries() -> Iterator[Difference]:
    entries = MoneyEntry.objects.filter(payment=OuterRef("pk")).values("payment")
    taken = Case(When(status=Status.SUCCEEDED, then="amount"), default=ZERO)
    payments = Payment.objects.annotate(
        kept=taken - _refunded(),
        booked=Coalesce(Subquery(entries.annotate(n=Sum("amount")).values("n")), ZERO),
    )
    for payment in payments.filter(~Q(kept=F("booked")) | Q(kept__lt=0)):
        detail = f"less its refunds it comes to {payment.kept}, and {payment.booked} is booked"
        yield Difference("money_entries", f"payment {payment.pk}", detail)


def _against_sandbox() -> Iterator[Difference]:
    """A transfer that is still being asked about may be on either side."""
    charged = SandboxCharge.objects.exclude(token="decline")
    same = {"pk": OuterRef("pk"), "amount": OuterRef("amount")}
    recorded = Q(status=Status.SUCCEEDED) | Q(ask_at__isnull=False)
    payments = Payment.objects.filter(gateway="sandbox")
    refunds = Refund.objects.filter(payment__gateway="sandbox")
    for kind, ours, theirs in [
        ("payment", payments, charged),
        ("refund", refunds, SandboxRefund.objects.all()),
    ]:
        unbacked = ours.filter(~Exists(theirs.filter(**same)), status=Status.SUCCEEDED)
        for pk, amount in unbacked.values_list("pk", "amount"):
            detail = f"the shop has {amount}, which the sandbox gateway does not"
            yield Difference("gateway_record", f"{kind} {pk}", detail)
        unrecorded = theirs.filter(~Exists(ours.filter(recorded, **same)))
        for pk, amount in unrecorded.values_list("pk", "amount"):
            detail = f"the sandbox gateway has {amount}, which the shop does not"
            yield Difference("gateway_record", f"{kind} {pk}", detail)
