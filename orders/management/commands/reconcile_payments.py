from typing import Any

from orders.services import reconcile_payments
from orders.sweeping import SweepCommand


class Command(SweepCommand):
    help = "Ask the gateway about each payment and refund with no known outcome. Needs no Redis."

    def handle(self, *args: Any, **options: Any) -> None:
        sweep = reconcile_payments()
        self.report(sweep, f"Payments and refunds settled: {sweep.done}.")
