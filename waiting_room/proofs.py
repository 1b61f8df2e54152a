from django.http import HttpRequest

from core.errors import NotFound
from core.proof_of_work import require_proof
from waiting_room.services import find_standing
from waiting_room.tickets import Ticket


def require_proof_to_join(
    request: HttpRequest, *, customer_id: int, product_id: int, ticket: Ticket | None
) -> None:
    """Keeping a place or a turn needs none."""

    def is_in() -> bool:
        try:
            standing = find_standing(customer_id=customer_id, product_id=product_id, ticket=ticket)
        except NotFound:
            return False
        return bool(standing["position"] or standing["admitted_until"])

    require_proof(request, "join", unless=is_in)
