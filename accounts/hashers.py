"""Password hashers that a crowd can use: a few hashes at a time, and no connection meanwhile."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from django.conf import settings
from django.contrib.auth import hashers
from django.db import connection

from core.db import release_connection
from core.errors import Crowded

Result = TypeVar("Result")


class HashQueue:
    """Runs hashes in order of arrival. Django keeps one hasher of a kind, and so one queue."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(settings.SHOP_HASHES_AT_ONCE, "hash")

    def run(self, hash_: Callable[[], Result]) -> Result:
        """Raises `Crowded` if the hash could not start in time."""
        if not connection.in_atomic_block:
            release_connection()
        future = self._threads.submit(hash_)
        if wait([future], settings.SHOP_POOL_WAIT_SECONDS).not_done and future.cancel():
            raise Crowded
        return future.result()


class Argon2PasswordHasher(hashers.Argon2PasswordHasher):
    """Argon2id at OWASP's minimum. Django's own parameters take 100 MiB for each hash."""

    memory_cost, time_cost, parallelism = 19 * 1024, 2, 1

    def __init__(self) -> None:
        self._queue = HashQueue()

    def encode(self, password: str, salt: str) -> str:
        return self._queue.run(partial(super().encode, password, salt))

    def verify(self, password: str, encoded: str) -> bool:
        return self._queue.run(partial(super().verify, password, encoded))


class PBKDF2PasswordHasher(hashers.PBKDF2PasswordHasher):
    """For stored hashes. They are slow, so they have a queue where no Argon2 hash waits."""

    def __init__(self) -> None:
        self._queue = HashQueue()

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        """Django verifies through this method too."""
        return self._queue.run(partial(super().encode, password, salt, iterations))
