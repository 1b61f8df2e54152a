"""Changing the counters of stock rows with `F()`."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import BigIntegerField, Expression, F, Func, JSONField, Value

from inventory.models import EFFECTS, Operation, Stock

# Units by stock id.
Quantities = Mapping[int, int]


def apply_delta(operation: Operation, quantities: Quantities) -> None:
    """Always a delta: two writes of an absolute value would both pass the CHECK."""
    units = units_of(quantities)
    changes = {
        counter: F(counter) + units if sign > 0 else F(counter) - units
        for counter, sign in EFFECTS[operation].items()
    }
    Stock.objects.filter(pk__in=quantities).update(**changes)


def apply_together(moves: Mapping[Operation, Quantities], *, waiting: Quantities) -> None:
    """In one update, so that no state between the moves is announced as sold out or available."""
    rows = set(waiting).union(*moves.values())
    deltas: dict[str, dict[int, int]] = defaultdict(lambda: dict.fromkeys(rows, 0))
    deltas["waiting"].update(waiting)
    for operation, quantities in moves.items():
        for counter, sign in EFFECTS[operation].items():
            for pk, units in quantities.items():
                deltas[counter][pk] += sign * units
    changes = {counter: F(counter) + units_of(units) for counter, units in deltas.items()}
    Stock.objects.filter(pk__in=rows).update(**changes)


def units_of(quantities: Quantities) -> Expression:
    """An expression for each row's own quantity."""
    if len(distinct := set(quantities.values())) == 1:
        return Value(distinct.pop(), BigIntegerField())
    return _Lookup(Value(dict(quantities), JSONField()), "pk")


class _Lookup(Func):
    """A row's entry in a JSON object. A CASE would cost rows squared."""

    template = "(%(expressions)s::text)::bigint"
    arg_joiner = " ->> "
    output_field = BigIntegerField()
