"""Joining a waiting room, asking where one stands, and ordering with a turn."""

import random
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import NotFound
from core.proof_of_work import require_proof
from waiting_room import outages, turns
from waiting_room.errors import NotAdmitted, QueueUnavailable
from waiting_room.models import Turn
from waiting_room.queue import Answer, Question, RedisSilent, ask_queues
from waiting_room.rooms import RoomRules, read_terms
from waiting_room.standings import Standing, State, standing_from
from waiting_room.sync import ask_room, report_used
from waiting_room.tickets import Ticket


class Admission(NamedTuple):
    turn_id: UUID
    others_wait: bool  # If they do, the turn is good for one order.


def join(*, customer_id: int, product_id: int, ticket: Ticket | None = None) -> Standing:
    """Take a place, or keep the one already held. After a turn is over, it is at the back."""
    question: Question = {"lot": random.random()}
    with suppress(NotFound):
        standing = _standing(customer_id, product_id, ticket, question)
        if standing["position"] or standing["admitted_until"]:
            return standing
    # Redis knows of no queue, but may have yet to hear that the product or its room is on.
    terms = read_terms(product_id)
    if not terms["published"]:
        raise NotFound(_("There is no such product."))
    return _standing(customer_id, product_id, ticket, {**question, "terms": terms})


def find_standing(*, customer_id: int, product_id: int, ticket: Ticket | None = None) -> Standing:
    """Raises `QueueUnavailable` in a short outage of Redis, unless the customer has a turn."""
    return _standing(customer_id, product_id, ticket, {})


def poll(*, customer_id: int, product_id: int, ticket: Ticket | None = None) -> Standing:
    """For pages that must be shown even then. The state is `unknown` in such an outage."""
    try:
        return find_standing(customer_id=customer_id, product_id=product_id, ticket=ticket)
    except QueueUnavailable:
        answer = Answer.from_terms(read_terms(product_id))
        standing = standing_from(answer, customer_id=customer_id, product_id=product_id)
        return {**standing, "state": State.UNKNOWN}


def standings_without_sql(tickets: Sequence[Ticket]) -> dict[Ticket, Standing]:
    """Many polls in one round trip. Those that need more are left out, for `find_standing`."""
    try:
        answers = ask_queues(
            (each.product_id, each.customer_id, {"without_sql": True, **_showing(each)})
            for each in tickets
        )
    except RedisSilent:
        return {}
    return {
        each: standing_from(answer, customer_id=each.customer_id, product_id=each.product_id)
        for each, answer in zip(tickets, answers, strict=True)
        if answer.published
        and not (answer.needs or answer.must_refresh or answer.has_unrecorded_turn)
    }


def require_admission(*, customer_id: int, product_id: int) -> Admission | None:
    """For a product that has a waiting room. None if the room lets everyone through just now."""
    try:
        answer = ask_room(product_id, customer_id)
        if not answer.rate:  # Redis has yet to hear that the room was switched on.
            answer = ask_room(product_id, customer_id, terms=read_terms(product_id))
    except RedisSilent:
        answer = _without_redis(customer_id, product_id, read_terms(product_id))
    if answer.has_turn:
        return Admission(UUID(answer.turn_id), answer.others_wait and bool(answer.rate))
    if answer.published and not answer.rate:
        return None
    if answer.used:
        raise NotAdmitted(_("You have used your turn. Join the queue again."), product=product_id)
    if answer.deadline:
        raise NotAdmitted(_("Your turn has run out. Join the queue again."), product=product_id)
    raise NotAdmitted(product=product_id)


def use_turns(turn_ids: Collection[UUID]) -> None:
    """Call in the transaction that marks their order paid, before it locks any stock."""
    if turn_ids:
        Turn.objects.filter(pk__in=turn_ids, used_at=None).update(used_at=timezone.now())
        transaction.on_commit(lambda: report_used(turn_ids), robust=True)


def _standing(
    customer_id: int, product_id: int, ticket: Ticket | None, question: Question
) -> Standing:
    try:
        answer = ask_room(product_id, customer_id, **(question | _showing(ticket)))
    except RedisSilent:
        terms = question.get("terms") or read_terms(product_id)
        answer = _without_redis(customer_id, product_id, terms)
    if not answer.published:
        raise NotFound(_("There is no such product."))
    return standing_from(answer, customer_id=customer_id, product_id=product_id)


def _showing(ticket: Ticket | None) -> Question:
    if ticket and ticket.place:
        return {"ticket": {"place": ticket.place, "issued_at": ticket.issued_at}}
    return {}


def _without_redis(customer_id: int, product_id: int, terms: RoomRules) -> Answer:
    """Those who have a turn go on. Others must wait, until the outage has lasted too long."""
    answer = Answer.from_terms(terms)
    if not answer.rate or not answer.published:
        return answer
    if outages.note_silence():
        answer.rate = 0
    if turn := turns.current_turn(product_id, customer_id):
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
