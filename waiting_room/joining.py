"""Taking a place in a queue, for one customer or for a crowd in one trip to Redis."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from catalog import demand
from catalog.sales import SaleId, ids_of
from core.errors import NotFound, ShopError
from core.proof_of_work import require_proof
from waiting_room.queue import Question
from waiting_room.rooms import read_terms
from waiting_room.stamps import Stamp, claim_stamp, new_stamp
from waiting_room.standings import Standing
from waiting_room.sync import ask_standing, ask_standings_without_sql
from waiting_room.tickets import Ticket


class Joiner(NamedTuple):
    customer_id: int
    room: SaleId
    ticket: Ticket | None = None
    pressed_at: float | None = None  # By `time.monotonic()`. Their place counts from then.
    sizes: Sequence[int] = ()  # The variants that they want, for the report.


def joiner_of(
    request: HttpRequest,
    *,
    customer_id: int,
    room: SaleId,
    ticket: Ticket | None,
    stamp: Stamp | None = None,
) -> Joiner:
    """Asks for proof of work, unless they have a place or a turn, or gave it for their stamp."""

    def is_in() -> bool:
        with suppress(NotFound):
            return _is_in(ask_standing(customer_id, room, ticket, {}))
        return False

    pressed_at = arrival_of(request)
    if not (stamp and claim_stamp(stamp, customer_id)):
        require_proof(request, "join", unless=is_in)
    elif stamp.still_counts:
        pressed_at = time.monotonic() - stamp.age
    return Joiner(customer_id, room, ticket, pressed_at)


def stamp_for(request: HttpRequest, room: SaleId) -> Stamp:
    require_proof(request, "join")
    return new_stamp(room, arrived_at=arrival_of(request))


def arrival_of(request: HttpRequest) -> float | None:
    """When it reached the shop, however long it then waited. Only the shop's own server knows."""
    arrived_at: float | None = request.META.get("rushcart.arrived_at")
    return arrived_at


def join(joiner: Joiner) -> Standing:
    """Take a place, or keep the one already held. After a turn is over, it is at the back."""
    return _finish(joiner, None)


def join_all(joiners: Sequence[Joiner]) -> list[Standing | None]:
    """As `join`, with None for those whom it refuses."""
    found = ask_standings_without_sql(
        [(each.customer_id, each.room, each.ticket, _question(each)) for each in joiners]
    )
    standings: list[Standing | None] = []
    for joiner, standing in zip(joiners, found, strict=True):
        try:
            standings.append(_finish(joiner, standing))
        except ShopError:
            standings.append(None)
    return standings


def lot_of(customer_id: int, room: SaleId) -> float:
    """Their place in the shuffle before an opening. Trying again draws the same one."""
    digest = salted_hmac("waiting-room-lot", f"{room} {customer_id}", algorithm="sha256").digest()
    return int.from_bytes(digest[:6]) / 2**48


def _question(joiner: Joiner) -> Question:
    question: Question = {"lot": lot_of(joiner.customer_id, joiner.room)}
    if joiner.pressed_at is not None:
        question["pressed_at"] = joiner.pressed_at
    return question


def _finish(joiner: Joiner, standing: Standing | None) -> Standing:
    """`standing` is what Redis has said already, if it could without the database."""
    if not (standing and _is_in(standing)):
        standing = _ask_alone(joiner)
    if _is_in(standing):
        demand.note_queued(joiner.customer_id, **ids_of(joiner.room))
        demand.note_sizes(joiner.customer_id, joiner.sizes, **ids_of(joiner.room))
    return standing


def _ask_alone(joiner: Joiner) -> Standing:
    who, question = (joiner.customer_id, joiner.room, joiner.ticket), _question(joiner)
    with suppress(NotFound):
        if _is_in(standing := ask_standing(*who, question)):
            return standing
    # Redis knows of no queue, but may have yet to hear that the product or its room is on.
    terms = read_terms(joiner.room)
    if not terms["published"]:
        raise NotFound(_("There is no such product."))
    return ask_standing(*who, {**question, "terms": terms})


def _is_in(standing: Standing) -> bool:
    return bool(standing["position"] or standing["admitted_until"])
