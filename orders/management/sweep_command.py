from django.core.management.base import CommandError

from core.commands import ShopCommand
from orders.sweeping import Sweep


class SweepCommand(ShopCommand):
    def report(self, sweep: Sweep, summary: str) -> None:
        self.stdout.write(summary)
        if sweep.failures:
            raise CommandError("\n".join([f"{len(sweep.failures)} skipped.", *sweep.failures]))
