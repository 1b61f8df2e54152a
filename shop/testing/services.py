"""The PostgreSQL and Valkey of one test process."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.db import connection

from operations.runtime import embedded
from operations.runtime.folders import DataFolder
from shop.testing.migrated import copy_migrated_database

FILLED_BY_MIGRATIONS = {"auth_permission", "django_content_type"}


@contextmanager
def own_services() -> Iterator[None]:
    folder = DataFolder(settings.SHOP_DATA_DIR)
    folder.create()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder.path)
        if settings.SHOP_EMBEDDED_POSTGRES:
            copy_migrated_database(folder)
            server = embedded.postgres(folder, durable=False)
            stack.enter_context(embedded.running(server, folder, embedded.postgres_answers))
        if settings.SHOP_EMBEDDED_VALKEY:
            server = embedded.valkey(folder)
            stack.enter_context(embedded.running(server, folder, embedded.valkey_answers))
        yield


def empty_database() -> None:
    """DELETE, because TRUNCATE costs far more on tables this small."""
    tables = set(connection.introspection.django_table_names()) - FILLED_BY_MIGRATIONS
    steps = [f'DELETE FROM "{table}"' for table in sorted(tables)]
    if settings.SHOP_EMBEDDED_POSTGRES:
        # A superuser may skip the foreign keys' checks of each row, which are most of the work.
        steps.insert(0, "SET LOCAL session_replication_role = replica")
    # Statements that are sent together are one transaction.
    with connection.cursor() as cursor:
        cursor.execute(";".join(steps))
