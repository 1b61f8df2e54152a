"""Redis speeds the shop up, but no request depends on it."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import redis
from django_redis import get_redis_connection
from django_redis.cache import RedisCache

logger = logging.getLogger(__name__)

T = TypeVar("T")

_REST_SECONDS = 2


class ImpatientRedis(redis.Redis):
    """Fails at once for a while after a timeout, so a frozen server costs a request one wait."""

    _resting_until = 0.0  # Zero while Redis answers.
    _choosing_scout = threading.Lock()

    def execute_command(self, *args: Any, **options: Any) -> Any:
        is_scout = bool(ImpatientRedis._resting_until) and self._scout_or_fail()
        timed_out = False
        try:
            return super().execute_command(*args, **options)
        except redis.TimeoutError:
            logger.warning("Redis timed out; going on without it.")
            timed_out = True
            raise
        finally:
            if timed_out or is_scout:
                ImpatientRedis._resting_until = time.monotonic() + _REST_SECONDS if timed_out else 0

    def _scout_or_fail(self) -> bool:
        """After a rest one caller tries for all, or the whole crowd would wait again."""
        with self._choosing_scout:
            if time.monotonic() < ImpatientRedis._resting_until:
                raise redis.ConnectionError("Redis timed out a moment ago.")
            ImpatientRedis._resting_until = time.monotonic() + _REST_SECONDS
        return True


def try_redis(work: Callable[[redis.Redis], T], *, otherwise: T) -> T:
    try:
        return work(get_redis_connection())
    except redis.RedisError:
        return otherwise


class FailOpenCache(RedisCache):
    def add(self, *args: Any, **kwargs: Any) -> bool:
        """allauth's rate limits lock with `add`, and would refuse every sign-in without Redis."""
        return super().add(*args, **kwargs) is not False
