"""For the statements of a purchase, where the ORM's own work would cost more than running them."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from itertools import islice
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.utils.functional import Promise

from core.db import require_transaction

Row = TypeVar("Row")

_MOST_ROWS = 5_000


class Given(Expression):
    """Stands in a `compiled` queryset for a plain value, or after `__in` for a collection.

    An empty collection matches nothing, and so does its negation.
    """

    def __init__(self, name: str) -> None:
        super().__init__(Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def given(name: str) -> Any:
    """Typed to stand wherever a value can."""
    return Given(name)


class compiled(Generic[Row]):
    """Decorates a function that builds a queryset, which is then turned into SQL only once.

    Call it with the values that the queryset names with `given`, to get the rows. The function
    must not read the time or a setting, as it runs once in a process.
    """

    def __init__(self, build: Callable[[], QuerySet[Any, Row]]) -> None:
        self._build = build

    def __call__(self, **values: Any) -> list[Row]:
        pattern, compiler, sql, params = self._compiled
        if pattern.query.select_for_update:
            require_transaction()
        statement = _filled(sql, params, values)
        # Django reads the rows as usual, from a compiler that has its answer ready.
        compiler, queryset = copy(compiler), pattern.all()
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: statement
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)

    @cached_property
    def _compiled(self) -> tuple[Any, Any, str, Sequence[Any]]:
        queryset = self._build()
        compiler: Any = queryset.all().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        converters = compiler.get_converters([each[0] for each in compiler.select])
        compiler.get_converters = lambda expressions: converters
        return queryset, compiler, sql.replace("%%", "%%%%"), params


def _filled(sql: str, params: Sequence[Any], values: dict[str, Any]) -> tuple[str, list[Any]]:
    marks, filled = [], list[Any]()
    for param in params:
        if type(param) is not Given:
            each = [param]
        elif isinstance(each := values[param.name], str) or not isinstance(each, Collection):
            each = [each]
        marks.append(", ".join(["%s"] * len(each)) or "NULL")
        filled += each
    return sql % tuple(marks), filled


def insert_all(records: Iterable[Model], *, or_update: Sequence[str] = ()) -> None:
    """Like `bulk_create`, for records of one model whose fields all hold plain values.

    They travel as one JSON text, which spares preparing and quoting each value in Python.
    With `or_update` they bring their keys, and a stored one has only those fields written.
    """
    rest = iter(records)
    while some := list(islice(rest, _MOST_ROWS)):
        _insert(some, tuple(or_update))


def _insert(records: list[Model], or_update: tuple[str, ...]) -> None:
    sql, columns, stamped = _insert_for(type(records[0]), or_update)
    for field in stamped:
        for record in records:
            field.pre_save(record, add=record._state.adding)
    rows = [{column: own[name] for column, name in columns} for own in map(vars, records)]
    with connection.cursor() as cursor:
        cursor.execute(sql, [_as_json(rows)])
        for record, (pk,) in zip(records, cursor.fetchall(), strict=True):
            record.pk, record._state.adding, record._state.db = pk, False, DEFAULT_DB_ALIAS


@cache
def _insert_for(
    model: Any, or_update: tuple[str, ...]
) -> tuple[str, list[tuple[str, str]], list[Any]]:
    meta, quote = model._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if or_update or field is not meta.auto_field]
    table, names = quote(meta.db_table), ", ".join(quote(field.column) for field in fields)
    pk, changing = quote(meta.pk.column), (quote(meta.get_field(e).column) for e in or_update)
    changes = ", ".join(f"{column} = EXCLUDED.{column}" for column in changing)
    upsert = changes and f"ON CONFLICT ({pk}) DO UPDATE SET {changes}"
    sql = (
        f"INSERT INTO {table} ({names}) SELECT {names}"
        f" FROM json_populate_recordset(NULL::{table}, %s) {upsert} RETURNING {pk}"
    )
    stamped = [field for field in fields if hasattr(field, "auto_now_add")]
    return sql, [(field.column, field.attname) for field in fields], stamped


def _as_text(value: object) -> str:
    if isinstance(value, date | Decimal | UUID | Promise):
        return str(value)
    raise TypeError(f"{value!r} is no plain value, so use bulk_create.")


_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
