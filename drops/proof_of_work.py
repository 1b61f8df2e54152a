"""A new entry or place needs proof of work. Changing one does not."""

from django.http import HttpRequest

from accounts.models import User
from core.proof_of_work import require_proof
from drops.models import Status
from drops.selectors import entries_of, latest_place


def require_proof_to_enter(request: HttpRequest, customer: User, raffle_id: int) -> None:
    def has_entered() -> bool:
        return entries_of(customer).filter(raffle=raffle_id).exists()

    require_proof(request, "enter", unless=has_entered)


def require_proof_to_wait(request: HttpRequest, customer: User, variant_id: int) -> None:
    def has_place() -> bool:
        place = latest_place(customer, variant_id)
        return place is not None and place.status in {Status.WAITING, Status.OFFERED}

    require_proof(request, "enter", unless=has_place)
