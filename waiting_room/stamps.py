"""A signed note of when someone pressed Join, for one who must sign in before they can.

It holds no place and no draw, and the first account that shows it is the only one that can.
"""

import secrets
import time
from typing import NamedTuple

from django.core import signing
from django.core.cache import cache

from catalog.sales import SaleId
from waiting_room import turns

# For this long the place counts from the press. After that, the stamp only saves pressing again.
COUNTS_SECONDS = 300
LIFETIME_SECONDS = 3600

_SALT = "waiting-room-stamp"


class Stamp(NamedTuple):
    room: SaleId
    pressed_at: float  # Unix time, since another machine may read it.
    nonce: str

    @property
    def age(self) -> float:
        return time.time() - self.pressed_at

    @property
    def still_counts(self) -> bool:
        return self.age <= COUNTS_SECONDS

    def signed(self) -> str:
        return signing.dumps(self, salt=_SALT)


def new_stamp(room: SaleId, *, arrived_at: float | None) -> Stamp:
    """`arrived_at` is by `time.monotonic()`."""
    waited = time.monotonic() - arrived_at if arrived_at else 0
    return Stamp(room, time.time() - waited, secrets.token_hex(8))


def read_stamp(signed: str, room: SaleId) -> Stamp | None:
    try:
        stamp = Stamp(*signing.loads(signed, salt=_SALT, max_age=LIFETIME_SECONDS))
    except signing.BadSignature:
        return None
    return stamp if stamp.room == room else None


def claim_stamp(stamp: Stamp, customer_id: int) -> bool:
    """False if it is another account's, or if this one has had a turn since the press."""
    if cache.get_or_set(f"stamp:{stamp.nonce}", customer_id, LIFETIME_SECONDS) != customer_id:
        return False
    return not turns.had_turn_since(stamp.room, customer_id, stamp.pressed_at)
