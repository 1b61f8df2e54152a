"""Which requests give way to which when the shop is overloaded."""

from enum import Enum, unique

from core.routes import priority_name
from core.shared_pages import TURN_COOKIE


@unique
class Priority(Enum):
    """From the first to be shed to the last: threads in each process, and seconds of patience.

    Threads share the processor evenly, so a kind of work with few of them cannot crowd out the
    others. Orders need many to form batches, and payments to wait for a gateway.

    Patience is long, because a request that waits costs nothing and keeps its place in line.
    One that is shed comes back, at the end of the line, and may be shed again.
    """

    UPLOADS = 2, 19  # Pictures are converted one at a time, and the rest wait without a thread.
    BROWSING = 4, 30
    SIGNING_IN = 16, 55  # In a drop, passwords are checked with what time the buyers leave.
    JOINING = 12, 55
    POLLING = 3, 55  # Those that no batch could answer, which mostly bring news of a turn.
    ORDERING = 80, 55
    SHARED_PAGES = 2, 55  # Renewing one copy serves a whole crowd.
    BATCHES = 4, 55  # So does each batch of polls, joins or personal calls.
    STAFF = 24, 58
    PAYING = 256, 60
    GATEWAY = 64, 60
    HEALTH = 4, 60

    def __init__(self, threads: int, patience: float) -> None:
        self.threads, self.patience = threads, patience


CROWD = frozenset({Priority.BROWSING, Priority.SIGNING_IN, Priority.JOINING})
UNHURRIED = frozenset({Priority.BROWSING, Priority.SIGNING_IN})  # They cost nobody a place.
BUYING = frozenset({Priority.ORDERING, Priority.PAYING, Priority.GATEWAY})


def priority_of(method: str, path: str, cookies: str = "") -> Priority:
    priority = Priority[priority_name(f"{method} {path}") or "BROWSING"]
    # Someone whose turn it is orders from the product's page, and their time is running.
    is_on_the_way = priority in {Priority.BROWSING, Priority.JOINING}
    return Priority.ORDERING if is_on_the_way and f"{TURN_COOKIE}=" in cookies else priority
