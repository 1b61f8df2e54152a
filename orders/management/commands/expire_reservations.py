from typing import Any

from orders.services import expire_reservations
from orders.sweeping import SweepCommand


class Command(SweepCommand):
    help = "Release the stock of orders that were not paid in time. Needs no Redis."

    def handle(self, *args: Any, **options: Any) -> None:
        sweep = expire_reservations()
        self.report(sweep, f"Holds released: {sweep.done}.")
