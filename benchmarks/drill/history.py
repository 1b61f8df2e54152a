"""Every request that a buyer or the staff sent, and the answer that came or did not."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal

Action = Literal[
    "claim", "join", "order", "pay", "cancel", "read", "ship", "return", "approve", "reject"
]
Lines = dict[int, int]  # Units by variant.

# After either of these, a client cannot tell whether its request took effect.
UNKNOWN = {"no_answer", "unavailable"}


@dataclass(frozen=True)
class Exchange:
    action: Action
    key: str  # The idempotency key of the order that this is about. For a claim, who claims.
    status: int  # 0 when no answer came.
    code: str  # `ok`, `no_answer`, or the problem's code.
    order: dict[str, Any] | None = None  # As the answer showed it.
    lines: Lines = field(default_factory=dict)  # What an order asked for.
    token: str = ""  # What a payment was made with.
    coupon: str = ""  # What was claimed, or ordered with.
    return_key: str = ""  # The idempotency key of the return that this is about.
    returned: dict[str, Any] | None = None  # The return, as the answer showed it.

    @property
    def may_have_worked(self) -> bool:
        return self.code == "ok" or self.code in UNKNOWN


History = list[Exchange]


def by_key(history: History) -> dict[str, History]:
    about: dict[str, History] = defaultdict(list)
    for each in history:
        about[each.key].append(each)
    return about
