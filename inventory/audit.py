from collections.abc import Iterator

from django.db.models import Case, F, Q, Sum, When

from core.audit import Difference
from inventory.models import COUNTERS, EFFECTS, Stock


def differences() -> Iterator[Difference]:
    """Stock rows whose counters are not the sum of their ledger."""
    sums = {f"ledger_{counter}": _ledger_sum(counter) for counter in COUNTERS}
    agrees = Q(**{counter: F(f"ledger_{counter}") for counter in COUNTERS})
    for stock in Stock.objects.annotate(**sums).exclude(agrees).order_by("pk"):
        for counter in COUNTERS:
            stored, summed = getattr(stock, counter), getattr(stock, f"ledger_{counter}")
            if stored != summed:
                detail = f"{counter} is {stored}, but its ledger adds up to {summed}"
                yield Difference("stock_ledger", f"stock {stock.pk}", detail)


def _ledger_sum(counter: str) -> Sum:
    signed_quantities = [
        When(ledger__operation=operation, then=F("ledger__quantity") * effect[counter])
        for operation, effect in EFFECTS.items()
        if counter in effect
    ]
    return Sum(Case(*signed_quantities), default=0)
