"""Joining a waiting room, asking where one stands, and ordering with a turn."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.models import Variant, public_now
from catalog.sales import SaleId, belongs_to
from core.errors import Invalid
from waiting_room import joining
from waiting_room.errors import NotAdmitted, QueueUnavailable
from waiting_room.joining import Joiner
from waiting_room.models import Turn
from waiting_room.queue import Answer, RedisSilent, ask_queue
from waiting_room.rooms import read_terms, room_of
from waiting_room.standings import Standing, State, standing_from
from waiting_room.sync import (
    answer_without_redis,
    ask_room,
    ask_standing,
    ask_standings_without_sql,
    report_used,
)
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

    Any product of a drop leads to the drop's one room.
    """
    room, sizes = room_of(product_id), [variant_id] if variant_id else []
    if variant_id:
        require_sold_in(room, variant_id)
    return joining.join(Joiner(customer_id, room, ticket, sizes=sizes))


def require_sold_in(room: SaleId, variant_id: int) -> None:
    sold_there = belongs_to(room, drop="product__drop") & public_now("product__")
    if not Variant.objects.filter(sold_there, pk=variant_id).exists():
        raise Invalid.field("variant", _("This queue has no such variant."))


def find_standing(*, customer_id: int, product_id: int, ticket: Ticket | None = None) -> Standing:
    """Raises `QueueUnavailable` in a short outage of Redis, unless the customer has a turn."""
    return ask_standing(customer_id, room_of(product_id), ticket, {})


def standing_of(ticket: Ticket) -> Standing:
    """The same, for whoever has this ticket."""
    return ask_standing(ticket.customer_id, ticket.room, ticket, {})


def poll(*, customer_id: int, product_id: int, ticket: Ticket | None = None) -> Standing:
    """For pages that must be shown even then. The state is `unknown` in such an outage."""
    room = room_of(product_id)
    try:
        return ask_standing(customer_id, room, ticket, {})
    except QueueUnavailable:
        answer = Answer.from_terms(read_terms(room))
        return {**standing_from(answer, customer_id=customer_id, room=room), "state": State.UNKNOWN}


def standings_without_sql(tickets: Sequence[Ticket]) -> dict[Ticket, Standing]:
    """Many polls in one round trip. Those that need more are left out, for `standing_of`."""
    found = ask_standings_without_sql([(each.customer_id, each.room, each, {}) for each in tickets])
    return {each: standing for each, standing in zip(tickets, found, strict=True) if standing}


def require_admission(*, customer_id: int, room: SaleId, product_id: int) -> Admission | None:
    """For a product that has a waiting room. None if the room lets everyone through just now."""
    try:
        answer = ask_room(room, customer_id)
        if not answer.rate:  # Redis has yet to hear that the room was switched on.
            answer = ask_room(room, customer_id, terms=read_terms(room))
    except RedisSilent:
        answer = answer_without_redis(customer_id, room, read_terms(room))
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
