"""Django's PostgreSQL backend, with a pool that survives a restart of the server."""

import select
import time
from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base

from core.metrics import POOL_WAIT

# The server's end of the socket. It would keep a vanished host's locks until the transaction timed
# out, and its connections for hours. A host that is only slow still answers these probes.
_NOTICE_LOST_CLIENT = """SELECT set_config('tcp_keepalives_idle', '2', false),
  set_config('tcp_keepalives_interval', '1', false), set_config('tcp_user_timeout', %s, false)"""


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        began = time.perf_counter()
        try:
            while _has_hung_up(connection := super().get_new_connection(conn_params)) and self.pool:
                connection.close()
                self.pool.putconn(connection)
            return connection
        finally:
            POOL_WAIT.observe(time.perf_counter() - began)

    def _configure_connection(self, connection: Any) -> bool:
        """Django calls this once for each connection that it or its pool opens."""
        must_commit: bool = super()._configure_connection(connection)  # type: ignore[misc]
        if connection.info.hostaddr:
            connection.execute(_NOTICE_LOST_CLIENT, [f"{settings.SHOP_LOST_HOST_SECONDS}s"])
            return True
        return must_commit


def _has_hung_up(connection: Any) -> bool:
    """A server writes to an idle connection only to close it. Asking would cost a round trip."""
    incoming = select.poll()
    incoming.register(connection.fileno(), select.POLLIN)
    return bool(incoming.poll(0))
