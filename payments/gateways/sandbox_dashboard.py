"""What a merchant or a bank can do at the sandbox gateway, without the shop hearing of it."""

from uuid import UUID, uuid4

from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import WrongState
from payments.gateways.base import DisputeState, State
from payments.gateways.sandbox import lock_charge, why_not_refund
from payments.models import SandboxDispute, SandboxRefund


def refund(charge_id: UUID, amount: int, *, state: State = State.SUCCEEDED) -> SandboxRefund:
    with bounded_transaction():
        if refusal := why_not_refund(lock_charge(charge_id), amount):
            raise WrongState(refusal)
        return SandboxRefund.objects.create(
            pk=uuid4(), charge_id=charge_id, amount=amount, state=state, outside=True
        )


def open_dispute(charge_id: UUID, amount: int) -> SandboxDispute:
    """As with a card, the money is withdrawn at once, even if some of it has been refunded."""
    with bounded_transaction():
        charge = lock_charge(charge_id)
        if charge is None or amount > charge.amount:
            raise WrongState(_("That is more than was charged."))
        if charge.disputes.exclude(state=DisputeState.WON).exists():
            raise WrongState(_("The charge is disputed."))
        return charge.disputes.create(amount=amount)


def close_dispute(charge_id: UUID, state: DisputeState) -> None:
    still_open = SandboxDispute.objects.filter(charge=charge_id, state=DisputeState.OPEN)
    if not still_open.update(state=state):
        raise WrongState(_("The charge has no open dispute."))
