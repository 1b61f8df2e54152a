"""Joining a waiting room, asking where one stands, and ordering with a turn."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog import demand
from catalog.models import Variant, public_now
from catalog.sales import SaleId, belongs_to, ids_of
from core.errors import Invalid, NotFound
from core.proof_of_work import require_proof
from waiting_room import outages, turns
from waiting_room.errors import NotAdmitted, QueueUnavailable
from waiting_room.models import Turn
from waiting_room.queue import Answer, Question, RedisSilent, ask_queue, ask_queues
from waiting_room.rooms import RoomRules, read_terms, room_of
from waiting_room.standings import Standing, State, standing_from
from waiting_room.sync import ask_room, report_used
from waiting_room.tickets import Ticket


class Admission(NamedTuple):
    turn_id: UUID
    others_wait: bool  # If they do, the turn is good for one order.


class Taken(NamedTuple):
    """A line of an order that was placed with a turn."""

    room: SaleId
    customer_id: int
    units: int
    is_counted: bool


def join(
    *,
    customer_id: int,
    product_id: int,
    ticket: Ticket | None = None,
    variant_id: int | None = None,
) -> Standing:
    """Take a place, or keep the one already held. After a turn is over, it is at the back.

    Any product of a drop leads to the drop's one room. `variant_id` tells the report which size
    they want.
    """
    room = room_of(product_id)
    if variant_id and not Variant.objects.filter(_sold_in(room), pk=variant_id).exists():
        raise Invalid.field("variant", _("This queue has no such variant."))
    standing = _join(customer_id, room, ticket)
    if standing["position"] or standing["admitted_until"]:
        demand.note_queued(customer_id, **ids_of(room))
        demand.note_sizes(customer_id, [variant_id] if variant_id else [], **ids_of(room))
    return standing


def _sold_in(room: SaleId) -> Q:
    return belongs_to(room, drop="product__drop") & public_now("product__")


def _join(customer_id: int, room: SaleId, ticket: Ticket | None) -> Standing:
    question: Question = {"lot": random.random()}
    with suppress(NotFound):
        standing = _standing(customer_id, room, ticket, question)
        if standing["position"] or standing["admitted_until"]:
            return standing
    # Redis knows of no queue, but may have yet to hear that the product or its room is on.
    terms = read_terms(room)
    if not terms["published"]:
        raise NotFound(_("There is no such product."))
    return _standing(customer_id, room, ticket, {**question, "terms": terms})


def find_standing(*, customer_id: int, product_id: int, ticket: Ticket | None = None) -> Standing:
    """Raises `QueueUnavailable` in a short outage of Redis, unless the customer has a turn."""
    return _standing(customer_id, room_of(product_id), ticket, {})


def standing_of(ticket: Ticket) -> Standing:
    """The same, for whoever has this ticket."""
    return _standing(ticket.customer_id, ticket.room, ticket, {})


def poll(*, customer_id: int, product_id: int, ticket: Ticket | None = None) -> Standing:
    """For pages that must be shown even then. The state is `unknown` in such an outage."""
    room = room_of(product_id)
    try:
        return _standing(customer_id, room, ticket, {})
    except QueueUnavailable:
        answer = Answer.from_terms(read_terms(room))
        return {**standing_from(answer, customer_id=customer_id, room=room), "state": State.UNKNOWN}


def standings_without_sql(tickets: Sequence[Ticket]) -> dict[Ticket, Standing]:
    """Many polls in one round trip. Those that need more are left out, for `standing_of`."""
    try:
        answers = ask_queues(
            (each.room, each.customer_id, {"without_sql": True, **_showing(each)})
            for each in tickets
        )
    except RedisSilent:
        return {}
    return {
        each: standing_from(answer, customer_id=each.customer_id, room=each.room)
        for each, answer in zip(tickets, answers, strict=True)
        if answer.published
        and not (answer.needs or answer.must_refresh or answer.has_unrecorded_turn)
    }


def require_admission(*, customer_id: int, room: SaleId, product_id: int) -> Admission | None:
    """For a product that has a waiting room. None if the room lets everyone through just now."""
    try:
        answer = ask_room(room, customer_id)
        if not answer.rate:  # Redis has yet to hear that the room was switched on.
            answer = ask_room(room, customer_id, terms=read_terms(room))
    except RedisSilent:
        answer = _without_redis(customer_id, room, read_terms(room))
    if answer.has_turn:
        return Admission(UUID(answer.turn_id), answer.others_wait and bool(answer.rate))
    if answer.published and not answer.rate:
        return None
    if answer.used:
        raise NotAdmitted(_("You have used your turn. Join the queue again."), product=product_id)
    if answer.deadline:
        raise NotAdmitted(_("Your turn has run out. Join the queue again."), product=product_id)
    raise NotAdmitted(product=product_id)


def report_orders(lines: Iterable[Taken]) -> None:
    """Call in their transaction. A room then stops with the last unit, and not a sweep later."""
    by_room: defaultdict[SaleId, list[dict[str, Any]]] = defaultdict(list)
    for room, customer_id, units, is_counted in lines:
        by_room[room].append({"customer": str(customer_id), "units": units, "counted": is_counted})

    def report() -> None:
        with suppress(RedisSilent):
            for room, taken in by_room.items():
                ask_queue(room, taken=taken, without_sql=True)

    if by_room:
        transaction.on_commit(report, robust=True)


def use_turns(turn_ids: Collection[UUID]) -> None:
    """Call in the transaction that marks their order paid, before it locks any stock."""
    if turn_ids:
        Turn.objects.filter(pk__in=turn_ids, used_at=None).update(used_at=timezone.now())
        transaction.on_commit(lambda: report_used(turn_ids), robust=True)


def _standing(
    customer_id: int, room: SaleId, ticket: Ticket | None, question: Question
) -> Standing:
    try:
        answer = ask_room(room, customer_id, **(question | _showing(ticket)))
    except RedisSilent:
        answer = _without_redis(customer_id, room, question.get("terms") or read_terms(room))
    if not answer.published:
        raise NotFound(_("There is no such product."))
    return standing_from(answer, customer_id=customer_id, room=room)


def _showing(ticket: Ticket | None) -> Question:
    if ticket and ticket.place:
        return {"ticket": {"place": ticket.place, "issued_at": ticket.issued_at}}
    return {}


def _without_redis(customer_id: int, room: SaleId, terms: RoomRules) -> Answer:
    """Those who have a turn go on. Others must wait, until the outage has lasted too long."""
    answer = Answer.from_terms(terms)
    if not answer.rate or not answer.published:
        return answer
    if outages.note_silence():
        answer.rate = 0
    if turn := turns.current_turn(room, customer_id):
        ends_at = str(float(answer.now) + turns.seconds_left(turn))
        answer.opens_at = terms["early_at"] or answer.opens_at
        return replace(answer, turn_id=turn.id.hex, turn_ends_at=ends_at, others_wait=True)
    if answer.rate:
        raise QueueUnavailable
    return answer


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
