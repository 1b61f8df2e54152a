import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from django.core.management.base import CommandError

from core.commands import ShopCommand
from core.db import as_refusal
from core.errors import ShopError, Unavailable

logger = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass
class Sweep:
    """A pass over many records, in which a bad one does not stop the rest."""

    done: int = 0
    failures: list[str] = field(default_factory=list)

    def attempt(self, name: str, work: Callable[[T], bool], record: T) -> None:
        try:
            self.done += work(record)
        except Exception as error:
            refusal = error if isinstance(error, ShopError) else as_refusal(error)
            if isinstance(refusal, Unavailable):
                raise
            logger.error("%s was skipped: %s", name, error, exc_info=refusal is None)
            self.failures.append(f"{name}: {refusal or error}")


class SweepCommand(ShopCommand):
    def report(self, sweep: Sweep, summary: str) -> None:
        self.stdout.write(summary)
        if sweep.failures:
            raise CommandError("\n".join([f"{len(sweep.failures)} skipped.", *sweep.failures]))
