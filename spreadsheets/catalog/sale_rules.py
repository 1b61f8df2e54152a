"""The columns that say how a product is sold. They are Rushcart's own, and Shopify ignores them."""

from datetime import datetime
from functools import partial

from django.utils import timezone

from catalog.models import MAX_SECONDS, Buyers, LimitBy, Product
from spreadsheets.catalog.drafts import Reader
from spreadsheets.tables import Row

STARTS, ENDS, PAUSED = "Sale Starts At", "Sale Ends At", "Paused"
PER_CUSTOMER, RATE, BUYERS = "Limit Per Customer", "Admit Per Minute", "Buyers"
LIMIT_BY, PER_ORDER = "Limit By", "Limit Per Order"
HOLDS, WAIT = "Max Abandoned Holds", "Abandoned Wait Seconds"
WAITLIST, OFFER, SHIPS_ON = "Waitlist", "Offer Seconds", "Ships On"

FIRST_COLUMNS = [STARTS, ENDS, PAUSED, PER_CUSTOMER, RATE, BUYERS]
# These end an export's rows, since programs may find the other columns by their places.
LAST_COLUMNS = [LIMIT_BY, PER_ORDER, HOLDS, WAIT, WAITLIST, OFFER, SHIPS_ON]


def _ticked(row: Row, column: str) -> bool:
    return bool(row.flag(column))


def _seconds(row: Row, column: str, *, field: str) -> int:
    """A blank cell gives the default, as an empty field in the admin does."""
    seconds = row.whole(column, least=1, most=MAX_SECONDS)
    return seconds or int(Product._meta.get_field(field).get_default())  # type: ignore[union-attr]


def _buyers(row: Row, column: str) -> str:
    return row.choice(column, {each: each for each in Buyers.values}) or ""


_from_one = partial(Row.whole, least=1)

# Each field's column, and how to read it.
READERS: dict[str, tuple[str, Reader]] = {
    "sale_starts_at": (STARTS, Row.moment),
    "sale_ends_at": (ENDS, partial(Row.moment, end_of_day=True)),
    "paused": (PAUSED, _ticked),
    "limit_per_customer": (PER_CUSTOMER, _from_one),
    "admit_per_minute": (RATE, _from_one),
    "buyers": (BUYERS, _buyers),
    "limit_by": (LIMIT_BY, partial(Row.words, known=LimitBy.values)),
    "limit_per_order": (PER_ORDER, _from_one),
    "max_abandoned_holds": (HOLDS, _from_one),
    "abandoned_wait_seconds": (WAIT, partial(_seconds, field="abandoned_wait_seconds")),
    "waitlist": (WAITLIST, _ticked),
    "offer_seconds": (OFFER, partial(_seconds, field="offer_seconds")),
    "ships_on": (SHIPS_ON, Row.day),
}


def cells_of(product: Product) -> dict[str, object]:
    return {
        STARTS: _with_offset(product.sale_starts_at),
        ENDS: _with_offset(product.sale_ends_at),
        PAUSED: "true" if product.paused else "false",
        PER_CUSTOMER: product.limit_per_customer,
        RATE: product.admit_per_minute,
        BUYERS: product.buyers,
        LIMIT_BY: ", ".join(product.limit_by),
        PER_ORDER: product.limit_per_order,
        HOLDS: product.max_abandoned_holds,
        WAIT: product.abandoned_wait_seconds,
        WAITLIST: "true" if product.waitlist else "false",
        OFFER: product.offer_seconds,
        SHIPS_ON: product.ships_on,
    }


def _with_offset(moment: datetime | None) -> str | None:
    return timezone.localtime(moment).isoformat() if moment else None
