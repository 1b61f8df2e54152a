"""The columns that say how a product is sold. They are Rushcart's own, and Shopify ignores them."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from catalog.models import MAX_SECONDS, Buyers, LimitBy, Product
from spreadsheets.catalog.drafts import present
from spreadsheets.tables import Row

STARTS, ENDS, PAUSED = "Sale Starts At", "Sale Ends At", "Paused"
PER_CUSTOMER, RATE, BUYERS = "Limit Per Customer", "Admit Per Minute", "Buyers"
LIMIT_BY, PER_ORDER = "Limit By", "Limit Per Order"
HOLDS, WAIT = "Max Abandoned Holds", "Abandoned Wait Seconds"
WAITLIST, OFFER, SHIPS_ON = "Waitlist", "Offer Seconds", "Ships On"

FIRST_COLUMNS = [STARTS, ENDS, PAUSED, PER_CUSTOMER, RATE, BUYERS]
# These end an export's rows, since programs may find the other columns by their places.
LAST_COLUMNS = [LIMIT_BY, PER_ORDER, HOLDS, WAIT, WAITLIST, OFFER, SHIPS_ON]


def fields_in(row: Row) -> dict[str, Any]:
    return present(
        row,
        {
            "sale_starts_at": (STARTS, row.moment(STARTS)),
            "sale_ends_at": (ENDS, row.moment(ENDS, end_of_day=True)),
            "paused": (PAUSED, bool(row.flag(PAUSED))),
            "limit_per_customer": (PER_CUSTOMER, row.whole(PER_CUSTOMER, least=1)),
            "admit_per_minute": (RATE, row.whole(RATE, least=1)),
            "buyers": (BUYERS, row.choice(BUYERS, {each: each for each in Buyers.values}) or ""),
            "limit_by": (LIMIT_BY, row.words(LIMIT_BY, LimitBy.values)),
            "limit_per_order": (PER_ORDER, row.whole(PER_ORDER, least=1)),
            "max_abandoned_holds": (HOLDS, row.whole(HOLDS, least=1)),
            "abandoned_wait_seconds": (WAIT, _seconds(row, WAIT, "abandoned_wait_seconds")),
            "waitlist": (WAITLIST, bool(row.flag(WAITLIST))),
            "offer_seconds": (OFFER, _seconds(row, OFFER, "offer_seconds")),
            "ships_on": (SHIPS_ON, row.day(SHIPS_ON)),
        },
    )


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


def _seconds(row: Row, column: str, field: str) -> int:
    """A blank cell gives the default, as an empty field in the admin does."""
    seconds = row.whole(column, least=1, most=MAX_SECONDS)
    return seconds or int(Product._meta.get_field(field).get_default())  # type: ignore[union-attr]


def _with_offset(moment: datetime | None) -> str | None:
    return timezone.localtime(moment).isoformat() if moment else None
