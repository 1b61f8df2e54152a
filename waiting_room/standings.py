"""What a customer is told of where they stand."""

import math
import random
from datetime import datetime
from typing import TypedDict

from django.db import models

from catalog.sale_rules import SaleState
from catalog.sales import SaleId
from waiting_room.queue import Answer
from waiting_room.tickets import Ticket
from waiting_room.turns import as_datetime

_SLOWEST_POLL_SECONDS = 20
_IDLE_POLL_SECONDS = 5


class State(models.TextChoices):
    """Where a customer stands with one waiting room."""

    NONE = "none"
    WAITING = "waiting"
    ADMITTED = "admitted"
    USED = "used"  # They have paid for an order. They stay admitted only if nobody is waiting.
    LAPSED = "lapsed"  # Their turn ran out.
    UNKNOWN = "unknown"  # Redis is silent. Only pages are told this: the API answers 503.


class Standing(TypedDict):
    state: State
    admitted: bool  # Whether the room would let an order through.
    position: int | None  # 1 is next, 0 is admitted, and None is not in the queue.
    admitted_until: datetime | None
    wait_seconds: int | None
    poll_seconds: float
    ticket: Ticket | None
    supply: str
    sale: SaleState
    opens_in_seconds: float | None  # None while it is paused, as it will not open when it says.
    paused: bool  # Also before the opening.
    stands_still: bool  # Nothing is left for them, unless a unit comes back.
    has_waitlist: bool  # Units that come back go to those on it first.
    early_access_used_up: bool  # They were invited, and keep their place or turn for the opening.


def standing_from(answer: Answer, *, customer_id: int, room: SaleId) -> Standing:
    now, sale = float(answer.now), answer.sale
    has_turn = bool(answer.rate) and answer.has_turn
    admitted = has_turn or not answer.rate
    opens_in = answer.opens_at - now if sale == SaleState.UPCOMING else None
    wait = answer.seconds_to_go + (opens_in or 0)
    is_stopped = answer.paused or answer.stands_still or sale == SaleState.ENDED
    will_move = answer.position and not is_stopped
    return Standing(
        state=_state(answer),
        admitted=admitted,
        position=0 if admitted else answer.position,
        admitted_until=as_datetime(answer.turn_ends_at) if has_turn else None,
        wait_seconds=math.ceil(wait) if will_move else None,
        poll_seconds=_poll_seconds(answer.position, wait if will_move else math.inf),
        ticket=Ticket(customer_id, room, answer.place, now) if answer.position else None,
        supply=answer.supply,
        sale=sale,
        opens_in_seconds=None if answer.paused else opens_in,
        paused=bool(answer.paused),
        stands_still=answer.stands_still,
        has_waitlist=bool(answer.waitlist),
        early_access_used_up=answer.early_used_up,
    )


def _state(answer: Answer) -> State:
    if answer.position:
        return State.WAITING
    if not answer.rate:
        return State.ADMITTED
    if answer.used:
        return State.USED
    if answer.has_turn:
        return State.ADMITTED
    return State.LAPSED if answer.deadline else State.NONE


def _poll_seconds(position: int | None, wait: float) -> float:
    """Those far back ask less often, yet nobody sleeps far into their turn."""
    seconds: float = _IDLE_POLL_SECONDS
    if position:
        seconds = max(1, min(2 + position / 50, wait, _SLOWEST_POLL_SECONDS))
    # Spread out, so that those who joined together do not ask together.
    return round(seconds * random.uniform(0.8, 1.1), 1)
