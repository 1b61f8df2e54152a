from contextlib import contextmanager

import psycopg
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from shop.testing.services import empty_database


def all_rows():
    rows = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT to_json(row) FROM "{table}" AS row')
            rows[table] = [row for [row] in cursor.fetchall()]
    return rows


@contextmanager
def other_connection():
    """A connection outside the pool, in a transaction of its own."""
    with psycopg.connect(**connection.get_connection_params()) as other:
        yield other


@contextmanager
def statements():
    """Collects the SQL that runs inside the block, less BEGIN and COMMIT."""
    found = []
    with CaptureQueriesContext(connection) as captured:
        yield found
    found += [q["sql"] for q in captured if q["sql"] not in {"BEGIN", "COMMIT", "ROLLBACK"}]


def plan_by_conditions(queryset):
    """The plan with bitmap scans alone, which use an index for a condition and never to sort.

    On tables this small, any other choice depends on the statistics that earlier tests left.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexscan = off")
        return queryset.explain()


@contextmanager
def without_constraint(model, name, *, instead=None):
    """For controls: the guard is really gone from the database. Empties it afterwards."""
    [constraint] = [each for each in model._meta.constraints if each.name == name]
    with connection.schema_editor() as editor:
        editor.remove_constraint(model, constraint)
        if instead:
            editor.add_constraint(model, instead)
    try:
        yield
    finally:
        empty_database()
        with connection.schema_editor() as editor:
            if instead:
                editor.remove_constraint(model, instead)
            editor.add_constraint(model, constraint)


def statements_of(call):
    with statements() as sql:
        response = call()
    assert response.status_code < 300
    return len(sql)
