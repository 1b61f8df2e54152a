"""Redis speeds the shop up, but only a waiting room depends on it, and only for a while."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import redis
from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django_redis import get_redis_connection
from django_redis.cache import RedisCache
from redis.exceptions import NoScriptError

from core import expiring_values

logger = logging.getLogger(__name__)

T = TypeVar("T")

_OPEN_SECONDS = 2
_LOG_EVERY_SECONDS = 60

_failures: ContextVar[list[redis.RedisError] | None] = ContextVar("failures", default=None)


class CircuitOpen(redis.ConnectionError):
    """The command was not sent."""


class CircuitBreaker:
    """Opens after a timeout, so that a frozen server costs a request one wait at most."""

    def __init__(self) -> None:
        self._open_until = 0.0  # Zero while it is closed.
        self._choosing_probe = threading.Lock()

    def call(self, send: Callable[[], T]) -> T:
        is_probe = bool(self._open_until) and self._become_probe_or_fail()
        timed_out = False
        try:
            return send()
        except redis.TimeoutError:
            timed_out = True
            raise
        finally:
            if timed_out or is_probe:
                self._open_until = time.monotonic() + _OPEN_SECONDS if timed_out else 0

    def _become_probe_or_fail(self) -> bool:
        """One caller probes the server for all, or the whole crowd would wait again."""
        with self._choosing_probe:
            if time.monotonic() < self._open_until:
                raise CircuitOpen("Redis timed out a moment ago.")
            self._open_until = time.monotonic() + _OPEN_SECONDS
        return True


class FailureLog:
    """Logs each kind of failure once a minute, since every request of a crowd meets the same."""

    def __init__(self) -> None:
        self._quiet_until: dict[type[Exception], float] = {}

    def add(self, error: redis.RedisError) -> None:
        if (collected := _failures.get()) is not None:
            collected.append(error)
        kind, now = type(error), time.monotonic()
        if kind is not CircuitOpen and now >= self._quiet_until.get(kind, 0):
            self._quiet_until[kind] = now + _LOG_EVERY_SECONDS
            logger.error("Redis failed, so waiting rooms and request limits stop: %s", error)


class CircuitBreakerRedis(redis.Redis):
    """Callers go on without Redis when it fails, so this is where a failure is noticed."""

    # Shared by all the clients of a process.
    breaker, failure_log = CircuitBreaker(), FailureLog()

    def execute_command(self, *args: Any, **options: Any) -> Any:
        return self.guarded(partial(super().execute_command, *args, **options))

    @classmethod
    def guarded(cls, send: Callable[[], T]) -> T:
        try:
            return cls.breaker.call(send)
        except NoScriptError:  # Routine: the caller sends the script and tries again.
            raise
        except redis.RedisError as error:
            cls.failure_log.add(error)
            raise


@contextmanager
def collect_failures() -> Iterator[list[redis.RedisError]]:
    """Gathers the errors that Redis gives inside the block, even those that callers ignore."""
    collected: list[redis.RedisError] = []
    token = _failures.set(collected)
    try:
        yield collected
    finally:
        _failures.reset(token)


def try_redis(work: Callable[[redis.Redis], T], *, otherwise: T) -> T:
    try:
        return work(get_redis_connection())
    except redis.RedisError:
        return otherwise


def try_pipeline(commands: Iterable[Sequence[Any]]) -> list[Any] | None:
    """Send them in one round trip. None if any of them fails."""

    def send(client: redis.Redis) -> list[Any]:
        with client.pipeline(transaction=False) as pipeline:
            for command in commands:
                pipeline.execute_command(*command)
            return CircuitBreakerRedis.guarded(pipeline.execute)

    return try_redis(send, otherwise=None)


class FailOpenCache(RedisCache):
    """Without Redis it holds nothing, but for allauth's limits and used codes.

    Those are guards, so they are kept in PostgreSQL meanwhile.
    """

    def get(self, key: str, default: Any = None, *args: Any, **kwargs: Any) -> Any:
        in_redis = partial(super().get, key, default, *args, **kwargs)
        return _guarding(key, in_redis, partial(expiring_values.get, key, default))

    def set(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, **kwargs: Any) -> Any:
        in_redis = partial(super().set, key, value, timeout, **kwargs)
        return _guarding(key, in_redis, partial(expiring_values.put, key, value, timeout))

    def add(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, **kwargs: Any) -> bool:
        in_redis = partial(super().add, key, value, timeout, **kwargs)
        added = _guarding(key, in_redis, partial(expiring_values.add, key, value, timeout))
        return added is not False  # Whoever takes a lock this way goes on without Redis.

    def delete(self, key: str, *args: Any, **kwargs: Any) -> Any:
        in_redis = partial(super().delete, key, *args, **kwargs)
        return _guarding(key, in_redis, partial(expiring_values.delete, key))


def _guarding(key: str, in_redis: Callable[[], Any], in_database: Callable[[], Any]) -> Any:
    if not str(key).startswith("allauth"):
        return in_redis()
    with collect_failures() as failures:
        answer = in_redis()
    return in_database() if failures else answer
