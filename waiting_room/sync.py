"""Asking a queue, and bringing Redis and PostgreSQL up to date with each other on the way."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack
from uuid import UUID

from django.utils.translation import gettext as _

from catalog.sales import SaleId
from core.errors import NotFound
from waiting_room import outages, turns
from waiting_room.errors import QueueUnavailable
from waiting_room.invitations import is_invited
from waiting_room.models import Turn
from waiting_room.queue import Answer, Question, RedisSilent, ask_queue, ask_queues
from waiting_room.rooms import RoomRules, read_terms
from waiting_room.standings import Standing, standing_from
from waiting_room.tickets import Ticket


def ask_room(room: SaleId, customer_id: int, **question: Unpack[Question]) -> Answer:
    """Usually one call to Redis. Each further step runs SQL, and is needed only now and then."""
    answer = ask_queue(room, customer_id, **question)
    if answer.needs == "room" or answer.must_refresh:
        if not refresh_room(room):
            return Answer()
        answer = ask_queue(room, customer_id, **question)
    if answer.needs == "ticket":
        ticket = question["ticket"]
        ticket["spent"] = turns.had_turn_since(room, customer_id, ticket["issued_at"])
        answer = ask_queue(room, customer_id, **question)
    if answer.needs == "invitation":
        question["invited"] = is_invited(room, customer_id)
        answer = ask_queue(room, customer_id, **question)
    if answer.has_unrecorded_turn:
        turn_id = turns.record_turn(room, customer_id, answer).hex
        recorded = {"id": turn_id, "deadline": answer.deadline}
        answer = ask_queue(room, customer_id, recorded=recorded)
    if answer.needs or answer.has_unrecorded_turn:
        raise RedisSilent  # It was emptied between two of these steps.
    outages.note_answer()
    return answer


def ask_standings_without_sql(
    asked: Sequence[tuple[int, SaleId, Ticket | None, Question]],
) -> list[Standing | None]:
    """Many calls of `ask_standing` in one round trip. None for those that need more than that."""
    try:
        answers = ask_queues(
            (room, customer_id, {"without_sql": True, **question, **_showing(ticket)})
            for customer_id, room, ticket, question in asked
        )
    except RedisSilent:
        return [None] * len(asked)
    return [
        standing_from(answer, customer_id=customer_id, room=room) if _is_whole(answer) else None
        for (customer_id, room, *_rest), answer in zip(asked, answers, strict=True)
    ]


def _is_whole(answer: Answer) -> bool:
    needs_sql = answer.needs or answer.must_refresh or answer.has_unrecorded_turn
    return bool(answer.published) and not needs_sql


def ask_standing(
    customer_id: int, room: SaleId, ticket: Ticket | None, question: Question
) -> Standing:
    try:
        answer = ask_room(room, customer_id, **(question | _showing(ticket)))
    except RedisSilent:
        answer = answer_without_redis(customer_id, room, question.get("terms") or read_terms(room))
    if not answer.published:
        raise NotFound(_("There is no such product."))
    return standing_from(answer, customer_id=customer_id, room=room)


def _showing(ticket: Ticket | None) -> Question:
    if ticket and ticket.place:
        return {"ticket": {"place": ticket.place, "issued_at": ticket.issued_at}}
    return {}


def answer_without_redis(customer_id: int, room: SaleId, terms: RoomRules) -> Answer:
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


def refresh_room(room: SaleId) -> bool:
    """Tell the room how its sale stands. False if there is no such room, nor should be."""
    terms = read_terms(room)
    turns.stop_or_restart_turns(room, terms)
    # Redis may have been silent when one of these was paid for.
    used = turns.for_redis(turns.recently_used_turns(room))
    if ask_queue(room, terms=terms, turns=used).needs:
        if not terms["published"]:
            return False
        running = turns.for_redis(turns.running_turns(room))
        ask_queue(room, terms=terms, turns=running, founding=True)
    outages.end_outage()
    return True


def refresh_rooms(rooms: Collection[SaleId], **signal_arguments: Any) -> None:
    for room in rooms:
        with suppress(RedisSilent):
            refresh_room(room)


def report_used(turn_ids: Collection[UUID]) -> None:
    with suppress(RedisSilent):
        for turn in Turn.objects.filter(pk__in=turn_ids):
            ask_queue(turn.room, turns=turns.for_redis([turn]))
