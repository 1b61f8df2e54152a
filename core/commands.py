from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.currency import check_currency
from core.errors import ShopError, Unavailable


class ShopCommand(BaseCommand):
    """A command on the shop's database. A refusal becomes one line and exit code 1."""

    def execute(self, *args: Any, **options: Any) -> Any:
        with refusals_as_messages():
            check_currency()
            return super().execute(*args, **options)


@contextmanager
def refusals_as_messages() -> Iterator[None]:
    try:
        yield
    except Unavailable:
        raise  # The entry point knows which database is meant, and how to start it.
    except ShopError as refusal:
        raise CommandError(refusal.detail) from refusal


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argparse type."""

    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ArgumentTypeError(f"use a whole number from {least} to {most:,}")
        return int(text)

    return parse
