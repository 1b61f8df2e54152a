"""Asking a queue, and bringing Redis and PostgreSQL up to date with each other on the way."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, Unpack
from uuid import UUID

from waiting_room import outages, turns
from waiting_room.invitations import is_invited
from waiting_room.models import Turn
from waiting_room.queue import Answer, Question, RedisSilent, ask_queue
from waiting_room.rooms import read_terms


def ask_room(product_id: int, customer_id: int, **question: Unpack[Question]) -> Answer:
    """Usually one call to Redis. Each further step runs SQL, and is needed only now and then."""
    answer = ask_queue(product_id, customer_id, **question)
    if answer.needs == "room" or answer.must_refresh:
        if not refresh_room(product_id):
            return Answer()
        answer = ask_queue(product_id, customer_id, **question)
    if answer.needs == "ticket":
        ticket = question["ticket"]
        ticket["spent"] = turns.had_turn_since(product_id, customer_id, ticket["issued_at"])
        answer = ask_queue(product_id, customer_id, **question)
    if answer.needs == "invitation":
        question["invited"] = is_invited(product_id, customer_id)
        answer = ask_queue(product_id, customer_id, **question)
    if answer.has_unrecorded_turn:
        turn_id = turns.record_turn(product_id, customer_id, answer).hex
        recorded = {"id": turn_id, "deadline": answer.deadline}
        answer = ask_queue(product_id, customer_id, recorded=recorded)
    if answer.needs or answer.has_unrecorded_turn:
        raise RedisSilent  # It was emptied between two of these steps.
    outages.note_answer()
    return answer


def refresh_room(product_id: int) -> bool:
    """Tell the room how its product stands. False if there is no such room, nor should be."""
    terms = read_terms(product_id)
    turns.stop_or_restart_turns(product_id, terms)
    # Redis may have been silent when one of these was paid for.
    used = turns.for_redis(turns.recently_used_turns(product_id))
    if ask_queue(product_id, terms=terms, turns=used).needs:
        if not terms["published"]:
            return False
        running = turns.for_redis(turns.running_turns(product_id))
        ask_queue(product_id, terms=terms, turns=running, founding=True)
    outages.end_outage()
    return True


def refresh_rooms(product_ids: Collection[int], **signal_arguments: Any) -> None:
    for product_id in product_ids:
        with suppress(RedisSilent):
            refresh_room(product_id)


def report_used(turn_ids: Collection[UUID]) -> None:
    with suppress(RedisSilent):
        for turn in Turn.objects.filter(pk__in=turn_ids):
            ask_queue(turn.product_id, turns=turns.for_redis([turn]))
