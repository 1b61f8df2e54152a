from contextlib import contextmanager

import psycopg
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

FILLED_BY_MIGRATIONS = {"auth_permission", "django_content_type"}


def empty_database():
    """DELETE, because TRUNCATE costs far more on tables this small."""
    tables = set(connection.introspection.django_table_names()) - FILLED_BY_MIGRATIONS
    with transaction.atomic(), connection.cursor() as cursor:
        for table in sorted(tables):
            cursor.execute(f'DELETE FROM "{table}"')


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
