"""What a product's page must tell one customer about their turn in its waiting room."""

from dataclasses import dataclass
from datetime import datetime

from catalog.models import Product
from orders.models import Order, OrderLine
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS
from waiting_room.standings import Standing, State

_GIVEN_A_TURN = {State.ADMITTED, State.USED, State.LAPSED}


@dataclass(frozen=True)
class Turn:
    state: str = State.NONE
    ends_at: datetime | None = None
    # Their newest live order of the product.
    order_id: int | None = None
    order_is_unpaid: bool = False
    has_reached_limit: bool = False

    @property
    def has_queued(self) -> bool:
        return self.state == State.WAITING or self.state in _GIVEN_A_TURN


NO_TURN = Turn()


def turn_of(customer_id: int, product: Product, standing: Standing) -> Turn:
    """`standing` is the waiting room's answer, which does not know what they have ordered."""
    state, ends_at = standing["state"], standing["admitted_until"]
    if state not in _GIVEN_A_TURN:
        return Turn(state)
    lines = OrderLine.objects.filter(
        USES_UP_LIMITS, order__customer=customer_id, variant__product=product.pk
    )
    ordered = list(lines.order_by("-order").values_list("order", "order__status", KEPT_UNITS))
    if not ordered:
        return Turn(state, ends_at)
    order_id, status, _ = ordered[0]
    limit, units = product.limit_per_customer, sum(quantity for *_, quantity in ordered)
    return Turn(
        state,
        ends_at,
        order_id=order_id,
        order_is_unpaid=status == Order.Status.PENDING,
        has_reached_limit=limit is not None and units >= limit,
    )
