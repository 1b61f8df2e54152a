from contextlib import contextmanager

from django.db import connection
from django.db.migrations.executor import MigrationExecutor


@contextmanager
def migrated_back_to(*targets):
    """Gives the models as they were at `targets`, and migrates what the block stored with them."""
    executor = MigrationExecutor(connection)
    newest = executor.loader.graph.leaf_nodes()
    try:
        # `migrate` would first build the models as they were before each of all the migrations.
        for migration, _backwards in executor.migration_plan(targets):
            before = executor.loader.project_state(
                (migration.app_label, migration.name), at_end=False
            )
            executor.unapply_migration(before, migration)
        loader = MigrationExecutor(connection).loader
        yield loader.project_state(list(loader.applied_migrations)).apps
    finally:
        MigrationExecutor(connection).migrate(newest)
