"""Every request that a buyer sent, and the answer that came or did not."""

from dataclasses import dataclass, field
from typing import Any, Literal

Action = Literal["order", "pay", "cancel", "read"]
Lines = dict[int, int]  # Units by variant.

# After either of these, a client cannot tell whether its request took effect.
UNKNOWN = {"no_answer", "unavailable"}


@dataclass(frozen=True)
class Exchange:
    action: Action
    key: str  # The idempotency key of the order that this is about.
    status: int  # 0 when no answer came.
    code: str  # `ok`, `no_answer`, or the problem's code.
    order: dict[str, Any] | None = None  # As the answer showed it.
    lines: Lines = field(default_factory=dict)  # What an order asked for.
    token: str = ""  # What a payment was made with.

    @property
    def may_have_worked(self) -> bool:
        return self.code == "ok" or self.code in UNKNOWN


History = list[Exchange]
