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
    """Call it for the value. Threads share that value, so do not change it.

    While the database is away it gives the last value, or that of `otherwise` if there is none.
    """

    def __init__(self, read: Callable[[], T], *, otherwise: Callable[[], T] | None = None) -> None:
        self._read, self._otherwise = read, otherwise
        self._value: T
        self._has_value = False
        self._good_until = 0.0
        self._reading = threading.Lock()
        _all.append(self)

    def __call__(self) -> T:
        if time.monotonic() < self._good_until:
            return self._value
        if not self._has_value:
            self._renew()
        # One thread renews the value, and the others make do with the old one meanwhile.
        elif self._reading.acquire(blocking=False):
            try:
                self._renew()
            finally:
                self._reading.release()
        return self._value

    def last(self) -> T | None:
        """However old it is. This never asks the database."""
        return self._value if self._has_value else None

    def forget(self) -> None:
        self._good_until = 0

    def _renew(self) -> None:
        try:
            self._value = self._read()
        except Error as error:
            if connection.in_atomic_block:
                raise
            if not self._has_value:
                if self._otherwise is None:
                    raise
                self._value = self._otherwise()
            logger.warning("The shop's branding could not be read: %s", error)
        self._has_value, self._good_until = True, time.monotonic() + SECONDS


def forget() -> None:
    for kept in _all:
        kept.forget()


def forget_on_commit() -> None:
    """This process then shows an edit at once. The others follow within a second."""
    transaction.on_commit(forget)
