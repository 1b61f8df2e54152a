"""What the search indexes hold. The `order_search` migration defines the SQL functions.

Each index is on an expression of its own row, so there is no copy to keep in step or to erase. A
row's keys are the hashed fragments of its text, and the ranges that its order's number lies in.
`pg_trgm` would not do: it has no ranges, and skips the letters that the locale does not know.
"""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db.models import Func, IntegerField, Q, TextField

# Ranges of 512, 4,096, 32,768 and 262,144 order numbers.
RANGE_BITS = (9, 12, 15, 18)
# Every search reads all of GIN's pending list, and the write that fills it must merge it. So it is
# as short as PostgreSQL allows, which still lets some fifty orders share one merge.
_PENDING_KILOBYTES = 64


class Fold(Func):
    """Text without case, accents, quotes or spaces, in any locale."""

    function = "orders_search_fold"
    output_field = TextField()


class Spellings(Func):
    """Folded text, and the same without hyphens and full stops."""

    function = "orders_search_spellings"
    output_field = TextField()


class OrderText(Func):
    """The number, e-mail address and name, then a tab, the phone's digits and the country."""

    function = "orders_search_text"
    output_field = TextField()


class Fragments(Func):
    """Every three characters, two Korean or other wide letters, and five digits, of each word.

    Three digits are in one phone number of a hundred, so five keep a search for a whole one quick.
    """

    function = "orders_search_fragments"
    output_field = ArrayField(IntegerField())


class Keys(Func):
    """The fragments of a text, and the `range_key` of an order's number at each level."""

    function = "orders_search_keys"
    output_field = ArrayField(IntegerField())


ORDER_TEXT = OrderText("id", "email", "address")
LINE_TEXT = Fold("sku")
PARCEL_TEXT = Spellings("tracking_number")

ORDER_KEYS = Keys(ORDER_TEXT, "id")
LINE_KEYS = Keys(LINE_TEXT, "order_id")
PARCEL_KEYS = Keys(PARCEL_TEXT, "order_id")


def range_key(number: int, level: int) -> int:
    return ((number >> RANGE_BITS[level]) * len(RANGE_BITS) + level) % 2**31


def search_index(name: str, keys: Keys, condition: Q | None = None) -> GinIndex:
    return GinIndex(keys, name=name, condition=condition, gin_pending_list_limit=_PENDING_KILOBYTES)
