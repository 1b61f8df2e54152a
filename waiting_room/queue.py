"""One product's queue, in Redis. Without Redis everyone is admitted: stock is exact regardless."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

from django.conf import settings
from django.core.cache import cache
from redis.commands.core import Script

from core.redis import try_redis

_SCRIPT = Script(None, Path(__file__).with_name("queue.lua").read_bytes())  # type: ignore[arg-type]


class Pace(Protocol):
    """The fields of a product that say how its queue moves."""

    @property
    def product_id(self) -> int: ...
    @property
    def admit_per_minute(self) -> int | None: ...
    @property
    def sale_starts_at(self) -> datetime | None: ...
    @property
    def paused(self) -> bool: ...


@dataclass(frozen=True)
class Place:
    admitted: bool
    position: int | None  # 1 is next, 0 is admitted, and None is not in the queue.
    admitted_until: datetime | None = None


_NO_QUEUE = Place(admitted=True, position=0)


def place_of(customer_id: int, pace: Pace, *, join: bool = False) -> Place:
    if not pace.admit_per_minute:
        return _NO_QUEUE
    arguments = [
        customer_id,
        int(join),
        random.random(),
        60 / pace.admit_per_minute,
        pace.sale_starts_at.timestamp() if pace.sale_starts_at else 0,
        int(pace.paused),
        settings.SHOP_ADMISSION_SECONDS,
    ]
    keys = [_key(pace.product_id, part) for part in ("queue", "admitted", "state")]
    answer: Any = try_redis(lambda redis: _SCRIPT(keys, arguments, redis), otherwise=None)
    if answer is None:
        return _NO_QUEUE
    deadline, position = answer
    if deadline:
        return Place(True, 0, datetime.fromtimestamp(float(deadline), UTC))
    return Place(admitted=False, position=position or None)


def queue_length(product_id: int) -> int:
    length: Any = try_redis(lambda redis: redis.zcard(_key(product_id, "queue")), otherwise=0)
    return length


def _key(product_id: int, part: str) -> str:
    return str(cache.make_key(f"room:{product_id}:{part}"))
