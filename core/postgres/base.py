"""Django's PostgreSQL backend, with prepared statements and a pool that survives a restart."""

import select
import time
from collections.abc import Sequence
from typing import Any

from django.db.backends.postgresql import base, operations

from core.metrics import POOL_WAIT


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: Any, params: Any) -> Any:
        # Django cannot show the values of a statement that was bound on the server.
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def get_new_connection(self, conn_params: Any) -> Any:
        began = time.perf_counter()
        try:
            while _has_hung_up(connection := super().get_new_connection(conn_params)) and self.pool:
                connection.close()
                self.pool.putconn(connection)
            return connection
        finally:
            POOL_WAIT.observe(time.perf_counter() - began)

    def run_prepared(self, sql: str, params: Sequence[Any]) -> list[Any]:
        """Binds on the server. The ORM's own cursors do not, and so are never prepared."""
        if self.connection is None:
            self.ensure_connection()
        # A cursor that sees only one statement keeps the adapters that it has looked up.
        cursors = self.connection.cursors_by_sql
        if sql not in cursors:
            with self.wrap_database_errors:
                cursors[sql] = base.ServerBindingCursor(self.connection)  # type: ignore[call-arg]
        cursor = cursors[sql]
        self._prepare_cursor(cursor).execute(sql, params)  # type: ignore[attr-defined]
        return cursor.fetchall() if cursor.pgresult.nfields else []

    def _configure_connection(self, connection: Any) -> Any:
        connection.cursors_by_sql = {}
        # A pooler such as PgBouncer makes up the id that it reports, and may give each
        # transaction to another server connection, where nothing has been prepared.
        [server_pid] = connection.execute("SELECT pg_backend_pid()").fetchone()
        if server_pid == connection.info.backend_pid:
            # Otherwise a statement with a list of ids is planned anew on every run.
            connection.execute("SET plan_cache_mode = force_generic_plan")
            connection.prepare_threshold = 0
        return super()._configure_connection(connection)  # type: ignore[misc]


def _has_hung_up(connection: Any) -> bool:
    """A server writes to an idle connection only to close it. Asking would cost a round trip."""
    incoming = select.poll()
    incoming.register(connection.fileno(), select.POLLIN)
    return bool(incoming.poll(0))
