"""A signed note of a customer's place, which restores it if Redis loses the queue."""

from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.utils.translation import gettext as _

from catalog.sales import SaleId
from core.errors import Invalid
from waiting_room.rooms import room_of

_SALT = "waiting-room"
_LONGEST = 300


class Ticket(NamedTuple):
    customer_id: int
    room: SaleId
    place: str = ""  # Empty in a ticket that only says who is asking.
    issued_at: float = 0

    @property
    def is_invited(self) -> bool:
        """Those with early access have the places below 0."""
        return self.place.startswith("-")

    def is_for(self, customer_id: int, product_id: int) -> bool:
        return self.customer_id == customer_id and self.room == room_of(product_id)

    def signed(self) -> str:
        return signing.dumps(self, salt=_SALT)


def read_ticket(signed: str) -> Ticket | None:
    if len(signed) > _LONGEST:
        return None
    return _read(signed, settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)


@lru_cache(maxsize=8192)  # A page shows the same ticket at every poll.
def _read(signed: str, key: str, *old_keys: str) -> Ticket | None:
    try:
        return Ticket(*signing.loads(signed, key, _SALT, fallback_keys=list(old_keys)))
    except signing.BadSignature:
        return None


def require_own_ticket(signed: str, *, customer_id: int, product_id: int) -> Ticket:
    ticket = read_ticket(signed)
    if ticket is None or not ticket.is_for(customer_id, product_id):
        raise Invalid.field("ticket", _("This is not your ticket for this product's queue."))
    return ticket
