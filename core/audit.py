"""Each app checks its own books in `audit.py`; the `audit` command runs them on one snapshot."""

from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField, QuerySet, Subquery, Sum, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

ZERO = Value(0, BigIntegerField())


@dataclass(frozen=True)
class Difference:
    check: str  # A stable name for machines, such as "stock_ledger".
    subject: str  # What is wrong, such as "stock 12".
    detail: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"


def sum_of(rows: QuerySet[Any], group: str, column: str | Combinable = "amount") -> Coalesce:
    """A subquery that adds up rows which all have the same `group`, or gives 0 for none."""
    summed = rows.order_by().values(group).annotate(n=Sum(column)).values("n")
    return Coalesce(Subquery(summed), ZERO, output_field=BigIntegerField())
