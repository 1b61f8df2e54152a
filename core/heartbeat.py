"""When a worker last began a sweep, so that a silent one is noticed."""

from datetime import datetime

from django.core.cache import cache
from django.utils import timezone

_KEY = "worker-heartbeat"


def beat() -> None:
    cache.set(_KEY, timezone.now(), timeout=None)


def last_beat() -> datetime | None:
    """None if there has been none, or Redis is down, which also stops the workers."""
    heard_at: datetime | None = cache.get(_KEY)
    return heard_at
