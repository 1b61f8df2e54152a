"""Whether Redis does what the shop asks of it. One that answers PING may still refuse the work."""

from contextlib import suppress
from typing import Any

import redis
from django.conf import settings
from django.core import checks
from django.core.cache import cache
from django_redis import get_redis_connection

from core.rate_limits import RateLimit, count_in_redis
from core.redis import collect_failures
from waiting_room.queue import probe_queue


def redis_failure() -> str:
    """Tries the cache, a rate limit and a waiting room. Returns the first error, if any."""
    with collect_failures() as failures:
        cache.set("probe", True, 1)
        count_in_redis([RateLimit("read", "probe", settings.SHOP_REQUEST_RATES["read"])])
        probe_queue()
    return str(failures[0]) if failures else ""


def check_redis(**kwargs: Any) -> list[checks.Warning]:
    if settings.SHOP_EMBEDDED_VALKEY:  # The shop sets it up itself, and it may not be running yet.
        return []
    if failure := redis_failure():
        message = f"Redis is failing, so waiting rooms and request limits stop: {failure}"
        hint = "REDIS_URL must name one writable server, not a cluster, that may run scripts."
        return [checks.Warning(message, hint, id="shop.W001")]
    if policy := _eviction_policy():
        message = f"When it is full, Redis will drop places in waiting rooms ({policy})."
        return [checks.Warning(message, "Set maxmemory-policy to noeviction.", id="shop.W002")]
    return []


def _eviction_policy() -> str:
    # A plain client, because a server that keeps INFO to itself is not failing.
    client = redis.Redis(connection_pool=get_redis_connection().connection_pool)
    with suppress(redis.RedisError):
        memory: Any = client.info("memory")
        if memory.get("maxmemory") and memory.get("maxmemory_policy") != "noeviction":
            return str(memory.get("maxmemory_policy", ""))
    return ""
