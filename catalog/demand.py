"""Notes of who wanted what, which the books cannot tell afterwards.

A note costs one trip to Redis, where it waits until `reports` writes it down. Nothing here raises
or refuses, so a sale never depends on it.
"""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from typing import Any, NamedTuple

from django.conf import settings
from django.dispatch import Signal

from core.redis import try_redis

_KEY = "demand:notes"
# With no worker to write them down, whoever adds the last of this many does.
MOST_WAITING = 20_000
# A request may name thousands of variants. A person does not.
MOST_VARIANTS = 20
MOST_NAMED = 200  # One for each product of the largest drop.
MAX_SOURCE_LENGTH = 50

# Both are for `reports`, which this package cannot import. The second carries `notes`.
notes_piled_up, notes_not_kept = Signal(), Signal()


class Kind(StrEnum):
    REMINDED = "reminded"
    QUEUED = "queued"
    ADMITTED = "admitted"
    NAMED = "named"
    REFUSED = "refused"
    FORGOT = "forgot"
    MOVED = "moved"
    ARRIVED = "arrived"
    BECAME = "became"


class Note(NamedTuple):
    kind: str
    person: int  # A customer's id, or a negative number for someone who has none.
    drop: int | None = None
    product: int | None = None
    variant: int | None = None
    source: str = ""
    customer: int | None = None  # Whom the person became.
    at: float = 0


_gathered: ContextVar[list[Note] | None] = ContextVar("gathered_notes", default=None)


def note_reminder(customer_id: int, *, product_id: int | None, drop_id: int | None) -> None:
    keep([_about_sale(Kind.REMINDED, customer_id, product_id, drop_id)])


def forget_reminder(customer_id: int, *, product_id: int | None, drop_id: int | None) -> None:
    """The sizes that were named with it are forgotten too."""
    keep([_about_sale(Kind.FORGOT, customer_id, product_id, drop_id)])


def move_reminders(customer_ids: Iterable[int], *, product_id: int, drop_id: int | None) -> None:
    """They were set before the product joined this drop, and now count for the drop."""
    keep(Note(Kind.MOVED, customer_id, drop_id, product_id) for customer_id in customer_ids)


def note_queued(customer_id: int, *, product_id: int | None, drop_id: int | None) -> None:
    keep([_about_sale(Kind.QUEUED, customer_id, product_id, drop_id)])


def note_admitted(customer_id: int, *, product_id: int | None, drop_id: int | None) -> None:
    """They had queued, even if Redis has lost that note."""
    steps = Kind.QUEUED, Kind.ADMITTED
    keep(_about_sale(step, customer_id, product_id, drop_id) for step in steps)


def note_sizes(
    customer_id: int, variant_ids: Sequence[int], *, product_id: int | None, drop_id: int | None
) -> None:
    """Each replaces the size named before for its product. One of another sale is ignored."""
    named = _about_sale(Kind.NAMED, customer_id, product_id, drop_id)
    keep(named._replace(variant=pk) for pk in variant_ids[:MOST_NAMED] if 0 < pk < 2**63)


def note_source(customer_id: int, source: str, *, at: float) -> None:
    """The `utm_source` of the link that brought them."""
    if source := "".join(filter(str.isprintable, source)).strip().lower()[:MAX_SOURCE_LENGTH]:
        keep([Note(Kind.ARRIVED, customer_id, source=source, at=at)])


def note_same_person(person: int, *, customer_id: int) -> None:
    """A visitor has become a customer, or a guest has turned out to own this account."""
    keep([Note(Kind.BECAME, person, customer=customer_id)])


@contextmanager
def noting_together() -> Iterator[None]:
    """The notes that are made inside share one trip to Redis."""
    notes: list[Note] = []
    token = _gathered.set(notes)
    try:
        yield
    finally:
        _gathered.reset(token)
        keep(notes)


def keep(notes: Iterable[Note]) -> None:
    if not settings.SHOP_COUNT_DEMAND:
        return
    if (gathered := _gathered.get()) is not None:
        gathered.extend(notes)
        return
    now = round(time.time(), 3)
    if not (rows := [(*note[:-1], note.at or now) for note in notes]):
        return
    waiting = try_redis(lambda redis: redis.rpush(_KEY, *map(json.dumps, rows)), otherwise=0)
    if not waiting:
        notes_not_kept.send_robust(Note, notes=[Note(*row) for row in rows])
    elif waiting % MOST_WAITING < len(rows):
        notes_piled_up.send_robust(Note)


def count_waiting() -> int:
    return try_redis(lambda redis: redis.llen(_KEY), otherwise=0)


def oldest_waiting(how_many: int) -> list[Note]:
    rows: list[Any] = try_redis(lambda redis: redis.lrange(_KEY, 0, how_many - 1), otherwise=[])
    return [Note(*row) for row in json.loads(b"[%s]" % b",".join(rows))]


def discard_oldest(how_many: int) -> None:
    try_redis(lambda redis: redis.ltrim(_KEY, how_many, -1), otherwise=False)


def _about_sale(kind: Kind, customer_id: int, product_id: int | None, drop_id: int | None) -> Note:
    """A drop has one queue and one reminder, through whichever product they were reached."""
    return Note(kind, customer_id, drop_id, None if drop_id else product_id)
