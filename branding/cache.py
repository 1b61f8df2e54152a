"""What every page shows of the shop. Each process reads it once a second, whatever its crowd."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import Error, connection, transaction

logger = logging.getLogger(__name__)

T = TypeVar("T")

SECONDS: float = 1

_all: list["Kept[Any]"] = []


class Kept(Generic[T]):
    """Call it for the value. Threads share that value, so do not change it."""

    def __init__(self, read: Callable[[], T]) -> None:
        self._read = read
        self._value: T
        self._has_value = False
        self._good_until = 0.0
        self._reading = threading.Lock()
        _all.append(self)

    def __call__(self) -> T:
        if time.monotonic() < self._good_until:
            return self._value
        if not self._has_value:
            return self._renew()
        # One thread renews the value, and the others make do with the old one meanwhile.
        if self._reading.acquire(blocking=False):
            try:
                self._renew()
            except Error as error:
                if connection.in_atomic_block:
                    raise
                logger.warning("The shop's branding could not be read again: %s", error)
                self._good_until = time.monotonic() + SECONDS
            finally:
                self._reading.release()
        return self._value

    def last(self) -> T | None:
        """However old it is. This never asks the database."""
        return self._value if self._has_value else None

    def forget(self) -> None:
        self._good_until = 0

    def _renew(self) -> T:
        value = self._value = self._read()
        self._has_value, self._good_until = True, time.monotonic() + SECONDS
        return value


def forget() -> None:
    for kept in _all:
        kept.forget()


def forget_on_commit() -> None:
    """This process then shows an edit at once. The others follow within a second."""
    transaction.on_commit(forget)
