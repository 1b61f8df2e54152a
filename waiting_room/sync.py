"""Asking a queue, and bringing Redis and PostgreSQL up to date with each other on the way."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, Unpack
from uuid import UUID

from catalog.sales import SaleId
from waiting_room import outages, turns
from waiting_room.invitations import is_invited
from waiting_room.models import Turn
from waiting_room.queue import Answer, Question, RedisSilent, ask_queue
from waiting_room.rooms import read_terms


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
