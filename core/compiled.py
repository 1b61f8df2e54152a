"""ORM statements for the order path, compiled once.

Building a queryset and its SQL costs several times more than running it. Here a queryset is built
with `Param`s in place of its values, and its SQL is kept and prepared on the server.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, Field, Lookup, Model, QuerySet
from django.db.models.sql import UpdateQuery

M = TypeVar("M", bound=Model)


class Param(Expression):
    """A value that is given by name each time the statement runs."""

    def __init__(self, name: str, output_field: Field | None = None) -> None:
        super().__init__(output_field or BigIntegerField())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return f"%s::{self.output_field.cast_db_type(connection)}", (self,)


class AnyOf(Lookup):
    """`AnyOf(F("pk"), Param("ids"))` is `pk__in`, with the same SQL for any number of ids."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, params = compiler.compile(self.lhs)
        return f"{column} = ANY(%s::bigint[])", (*params, self.rhs)


def id_array(ids: Iterable[int]) -> str:
    """The value for `AnyOf`."""
    return "{" + ",".join([str(int(pk)) for pk in ids]) + "}"


class Select(Generic[M]):
    """Takes a function, since a queryset cannot be built before the apps have loaded."""

    def __init__(self, build: Callable[[], QuerySet[M, Any]]) -> None:
        self._build = build

    def rows(self, **values: Any) -> list[Sequence[Any]]:
        sql, params, convert = self._compiled
        return convert(run(sql, _bind(params, values)))

    def objects(self, **values: Any) -> list[M]:
        """For a queryset of whole rows of one model."""
        model = self._model
        return [model.from_db(DEFAULT_DB_ALIAS, (), row) for row in self.rows(**values)]

    def first(self, **values: Any) -> M | None:
        return next(iter(self.objects(**values)), None)

    @cached_property
    def _model(self) -> type[M]:
        return self._build().model

    @cached_property
    def _compiled(self) -> tuple[str, Sequence[Any], Callable[[list[Any]], list[Any]]]:
        compiler: Any = self._build().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        if not converters:
            return sql, params, list
        return sql, params, lambda rows: list(compiler.apply_converters(rows, converters))


class Update:
    """Takes a function that gives a queryset and the arguments for its `update`."""

    def __init__(self, build: Callable[[], tuple[QuerySet[Any], dict[str, Any]]]) -> None:
        self._build = build

    def run(self, **values: Any) -> None:
        sql, params = self._compiled
        run(sql, _bind(params, values))

    @cached_property
    def _compiled(self) -> tuple[str, Sequence[Any]]:
        rows, changes = self._build()
        query: Any = rows.query.chain(UpdateQuery)
        query.add_update_values(changes)
        return query.get_compiler(DEFAULT_DB_ALIAS).as_sql()


def insert(rows: Sequence[Model]) -> None:
    """Like `bulk_create`, in one statement whose SQL is the same for any number of rows."""
    if rows:
        _mark_saved(rows, run(_insert_sql(type(rows[0])), [_as_json(rows)]))


def insert_family(parent: Model, children: Sequence[Model], *, link: str) -> None:
    """A row and the rows that point at it by the column `link`, in one statement."""
    sql = _family_sql(type(parent), type(children[0]), link)
    _mark_saved([parent, *children], run(sql, [_as_json([parent]), _as_json(children)]))
    for child in children:
        setattr(child, link, parent.pk)


def update(row: Model, *columns: str) -> None:
    """Like `save(update_fields=...)`."""
    run(_update_sql(type(row), columns), [_as_json([row]), row.pk])


@cache
def _insert_sql(model: type[Model], link: str = "") -> str:
    names = ", ".join(f'"{column}"' for column in _columns(model))
    values = names.replace(f'"{link}"', "(SELECT id FROM parent)")
    table = model._meta.db_table
    return f"INSERT INTO {table} ({names}) SELECT {values} FROM {_json_rows(table)} RETURNING id"


@cache
def _family_sql(parent: type[Model], child: type[Model], link: str) -> str:
    return (
        f"WITH parent AS ({_insert_sql(parent)}), children AS ({_insert_sql(child, link)})"
        " SELECT id FROM parent UNION ALL SELECT id FROM children"
    )


@cache
def _update_sql(model: type[Model], columns: tuple[str, ...]) -> str:
    names, table = ", ".join(f'"{column}"' for column in columns), model._meta.db_table
    return f"UPDATE {table} SET ({names}) = (SELECT {names} FROM {_json_rows(table)}) WHERE id = %s"


def _json_rows(table: str) -> str:
    return f"json_populate_recordset(NULL::{table}, %s::json)"


@cache
def _columns(model: type[Model]) -> list[str]:
    meta = model._meta
    return [field.attname for field in meta.concrete_fields if field is not meta.auto_field]


def _as_json(rows: Sequence[Model]) -> str:
    columns = _columns(type(rows[0]))
    return json.dumps([{name: vars(row)[name] for name in columns} for row in rows], default=str)


def _mark_saved(rows: Sequence[Model], keys: Sequence[Sequence[Any]]) -> None:
    for row, (pk,) in zip(rows, keys, strict=True):
        row.pk = pk
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def run(sql: str, params: Sequence[Any]) -> list[Any]:
    """Run a statement that is prepared on the server where that is safe, and return its rows."""
    return connections[DEFAULT_DB_ALIAS].run_prepared(sql, params)  # type: ignore[attr-defined]


def _bind(params: Sequence[Any], values: dict[str, Any]) -> list[Any]:
    return [values[param.name] if type(param) is Param else param for param in params]
