"""The two statements that touch stock rows: the lock and the delta."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import BigIntegerField, F, Func, JSONField, Value

from core.db import require_transaction
from inventory.models import EFFECTS, Operation, Stock

# Units by stock id.
Quantities = Mapping[int, int]


def lock_stock(stock_ids: Collection[int]) -> list[Stock]:
    """Lock in key order, so that X,Y and Y,X queue instead of deadlocking.

    `no_key` leaves other transactions free to insert rows that point at these.
    """
    require_transaction()
    return list(
        Stock.objects.filter(pk__in=stock_ids).order_by("pk").select_for_update(no_key=True)
    )


def apply_delta(operation: Operation, quantities: Quantities) -> None:
    """Always a delta: two writes of an absolute value would both pass the CHECK."""
    Stock.objects.filter(pk__in=quantities).update(
        **{
            counter: F(counter) + units_of({pk: sign * units for pk, units in quantities.items()})
            for counter, sign in EFFECTS[operation].items()
        }
    )


def units_of(quantities: Quantities) -> Any:
    """An expression for each row's own quantity. A CASE would cost rows squared."""
    if len(distinct := set(quantities.values())) == 1:
        return Value(distinct.pop())
    return _Lookup(Value({str(pk): units for pk, units in quantities.items()}, JSONField()), "pk")


class _Lookup(Func):
    template = "(%(expressions)s::text)::bigint"
    arg_joiner = " ->> "
    output_field = BigIntegerField()
