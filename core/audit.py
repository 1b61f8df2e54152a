"""Each app checks its own books in `audit.py`; the `audit` command runs them on one snapshot."""

from dataclasses import dataclass

from django.db.models import BigIntegerField, Value

ZERO = Value(0, BigIntegerField())


@dataclass(frozen=True)
class Difference:
    check: str  # A stable name for machines, such as "stock_ledger".
    subject: str  # What is wrong, such as "stock 12".
    detail: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"
