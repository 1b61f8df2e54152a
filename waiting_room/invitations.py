"""How a waiting room asks `orders`, which stands above it, about early access."""

from typing import Any

from django.dispatch import Signal

from catalog.sales import SaleId

# Sent with `room` and `customer_id`. A receiver answers True for an invited customer.
invitation_asked = Signal()
# Sent with `room`. A receiver answers with the units that are left under a cap, or None.
cap_asked = Signal()


def is_invited(room: SaleId, customer_id: int) -> bool:
    answers = invitation_asked.send(None, room=room, customer_id=customer_id)
    return any(answer for _receiver, answer in answers)


def left_under_cap(room: SaleId) -> int | None:
    answers: list[tuple[Any, Any]] = cap_asked.send(None, room=room)
    return next((answer for _receiver, answer in answers), None)
