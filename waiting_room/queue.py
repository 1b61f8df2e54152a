"""One sale's queue in Redis: the questions that `queue.lua` takes, and its answer."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, Unpack

from django.core.cache import cache
from redis.commands.core import Script

from catalog.sale_rules import SaleState
from catalog.sales import SaleId
from core.redis import try_pipeline, try_redis
from waiting_room.rooms import RoomRules, no_room

_SCRIPT = Script(None, Path(__file__).with_name("queue.lua").read_bytes())  # type: ignore[arg-type]
_PARTS = ("state", "queue", "admitted", "turn_ids", "used", "restored", "claims", "seen")


class RedisSilent(Exception):
    """Redis failed, or did not answer in time."""


class Question(TypedDict, total=False):
    terms: RoomRules  # The sale as it has just been read.
    turns: list[dict[str, Any]]  # Recorded turns, of which Redis may not know.
    founding: bool  # The terms and turns are all that a new room needs.
    lot: float  # Join, with this place if the sale has yet to open.
    pressed_at: float  # When they asked to join, by `time.monotonic()`.
    invited: bool  # The customer has early access, and so stands ahead of the public.
    ticket: dict[str, Any]  # A place to restore, if it was lost.
    recorded: dict[str, str]  # The customer's turn is now in PostgreSQL, under this id.
    taken: list[dict[str, Any]]  # Orders that were placed just now.
    without_sql: bool  # So the task of refreshing the terms is left to another caller.


@dataclass(slots=True)
class Answer:
    # What must be read from PostgreSQL before the question can be answered.
    needs: Literal["room", "ticket", "invitation", None] = None
    must_refresh: bool = False
    now: str = "0"  # Numbers that must be exact come as text.

    supply: str = ""
    rate: int = 0
    published: int = 0
    paused: int = 0
    waitlist: int = 0
    opens_at: float = 0  # For an invited customer who has joined, the start of early access.
    ends_at: float = 0
    early_used_up: bool = False  # Told to an invited customer, who now waits for the opening.

    # For a customer who is waiting. `place` is what the queue is sorted by.
    position: int | None = None
    place: str = ""
    seconds_to_go: float = 0
    stands_still: bool = False  # They will not get in unless a unit comes back.

    # For one who has or had a turn. `deadline` is by the room's clock, so a pause leaves it alone.
    deadline: str = ""
    turn_id: str = ""
    turn_ends_at: str = "0"
    used: bool = False
    others_wait: bool = False

    @classmethod
    def from_terms(cls, terms: RoomRules) -> Self:
        """All that can be said without Redis."""
        return cls(
            now=str(time.time()),
            supply=terms["supply"],
            rate=terms["rate"],
            published=terms["published"],
            paused=terms["paused"],
            waitlist=terms["waitlist"],
            opens_at=terms["opens_at"],
            ends_at=terms["ends_at"],
        )

    @property
    def has_turn(self) -> bool:
        is_over = float(self.turn_ends_at) <= float(self.now)
        return not is_over and not (self.used and self.others_wait)

    @property
    def has_unrecorded_turn(self) -> bool:
        return self.has_turn and not self.turn_id

    @property
    def sale(self) -> SaleState:
        """As `catalog.sale_rules.sale_state`, but by the clock that moves the queue."""
        if not self.published:
            return SaleState.UNPUBLISHED
        if 0 < self.ends_at <= float(self.now):
            return SaleState.ENDED
        if float(self.now) < self.opens_at:
            return SaleState.UPCOMING
        return SaleState.PAUSED if self.paused else SaleState.OPEN


def ask_queue(room: SaleId, customer_id: int = 0, **question: Unpack[Question]) -> Answer:
    text = _as_json(customer_id, question)
    answer: Any = try_redis(lambda redis: _SCRIPT(_keys(room), [text], redis), otherwise=None)
    if answer is None:
        raise RedisSilent
    return Answer(**json.loads(answer))


def ask_queues(questions: Iterable[tuple[SaleId, int, Question]]) -> list[Answer]:
    """Takes a room, a customer and a question for each answer, and makes one round trip."""
    answers = try_pipeline(
        ("EVALSHA", _SCRIPT.sha, len(_PARTS), *_keys(room), _as_json(customer_id, question))
        for room, customer_id, question in questions
    )
    if answers is None:
        raise RedisSilent
    return [Answer(**json.loads(answer)) for answer in answers]


def queue_length(room: SaleId) -> int:
    length: Any = try_redis(lambda redis: redis.zcard(_key(room, "queue")), otherwise=0)
    return length


def total_queue_length(rooms: Iterable[SaleId]) -> int | None:
    """None if Redis is silent."""
    lengths = try_pipeline(("ZCARD", _key(room, "queue")) for room in rooms)
    return None if lengths is None else sum(lengths)


def probe_queue() -> None:
    """Join the queue of a product that cannot exist, so that any fault of Redis is logged."""
    with suppress(RedisSilent):
        ask_queue(0, terms={**no_room(), "rate": 1}, turns=[], founding=True, lot=0)


def _as_json(customer_id: int, question: Question) -> str:
    asked: dict[str, Any] = {"customer": str(customer_id), **question}
    if "pressed_at" in asked:  # Sent as an age, so that no two machines' clocks are compared.
        asked["waited"] = max(0, time.monotonic() - asked.pop("pressed_at"))
    return json.dumps(asked)


@lru_cache(maxsize=256)
def _keys(room: SaleId) -> tuple[str, ...]:
    return tuple(_key(room, part) for part in _PARTS)


def _key(room: SaleId, part: str) -> str:
    return str(cache.make_key(f"room:{room}:{part}"))
