"""How a stock row is reached: a turn, the lock, and the delta."""

import json
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from django.db.models import BigIntegerField, F, Func, JSONField, QuerySet, Value

from core.compiled import AnyOf, Param, Select, Update, id_array
from core.db import require_transaction
from core.turnstile import turn_at
from inventory.models import EFFECTS, Operation, Stock

# Units by stock id.
Quantities = Mapping[int, int]


def _rows() -> QuerySet[Stock]:
    return Stock.objects.filter(AnyOf(F("pk"), Param("ids")))


def _delta(operation: Operation) -> tuple[QuerySet[Stock], dict[str, Any]]:
    units = _Lookup(Param("units", JSONField()), "pk")
    effects = EFFECTS[operation].items()
    return _rows(), {counter: F(counter) + sign * units for counter, sign in effects}


_LOCK = Select(lambda: _rows().order_by("pk").select_for_update(no_key=True))
_DELTAS = {operation: Update(partial(_delta, operation)) for operation in Operation}


def turn_at_stock(stock_ids: Collection[int]) -> AbstractContextManager[None]:
    """Enter before a transaction that a crowd may run on the same rows."""
    return turn_at("stock", min(stock_ids)) if stock_ids else nullcontext()


def lock_stock(stock_ids: Collection[int]) -> list[Stock]:
    """Lock in key order, so that X,Y and Y,X queue instead of deadlocking.

    `no_key` leaves other transactions free to insert rows that point at these.
    """
    require_transaction()
    return _LOCK.objects(ids=id_array(stock_ids))


def apply_delta(operation: Operation, quantities: Quantities) -> None:
    """Always a delta: two writes of an absolute value would both pass the CHECK."""
    _DELTAS[operation].run(ids=id_array(quantities), units=json.dumps(dict(quantities)))


def units_of(quantities: Quantities) -> Any:
    """An expression for each row's own quantity."""
    return _Lookup(Value(dict(quantities), JSONField()), "pk")


class _Lookup(Func):
    """A row's entry in a JSON object. A CASE would cost rows squared."""

    template = "(%(expressions)s::text)::bigint"
    arg_joiner = " ->> "
    output_field = BigIntegerField()
