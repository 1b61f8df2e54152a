"""A frozen server enforces no timeout of its own and keeps its sockets open, so the client must."""

import time
from collections.abc import Generator
from typing import Any

import psycopg
from django.conf import settings
from django.db import connection

from core.postgres.failover import FollowingConnection, names_several_hosts


class ServerSilent(psycopg.OperationalError):
    pass


class ConnectionWithTimeout(FollowingConnection):
    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        seconds = kwargs.setdefault("timeout", settings.SHOP_DATABASE_TIMEOUT_SECONDS)
        try:
            return super().wait(gen, *args, **kwargs)
        except psycopg.errors._WaitTimeout:
            _abandon(self)
            raise ServerSilent(f"The server was silent for {seconds} s.") from None


class PatientConnection(FollowingConnection):
    """For a worker, whose statements may rightly take minutes: it waits while the server lives."""

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(self._watching(gen), *args, **kwargs)

    def _watching(self, gen: Any) -> Generator[Any, Any, Any]:
        """psycopg wakes a waiting generator several times a second, with nothing to read."""
        ready, heard_at = None, time.monotonic()
        while True:
            try:
                wanted = gen.send(ready)
            except StopIteration as end:
                return end.value
            if ready := (yield wanted):
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > settings.SHOP_DATABASE_TIMEOUT_SECONDS:
                if _is_silent(self.info):
                    _abandon(self)
                    raise ServerSilent("The server answers no connection.")
                heard_at = time.monotonic()


def _abandon(silent: psycopg.Connection[Any]) -> None:
    silent.pgconn.finish()  # The pool replaces a closed connection.
    # Each of the others would cost someone the same wait, while another server may be ready.
    if names_several_hosts(connection.get_connection_params()):
        connection.pool.drain()  # type: ignore[attr-defined]


def _is_silent(server: psycopg.ConnectionInfo) -> bool:
    """Asks this very server, since a promoted standby would answer in its place."""
    address = {"host": server.host, "hostaddr": server.hostaddr or None, "port": server.port}
    options = {**connection.get_connection_params(), **address, "autocommit": True}
    try:
        with ConnectionWithTimeout.connect(**options) as other:
            other.execute("SELECT 1")  # A pooler lets a client in by itself.
    except psycopg.OperationalError as error:  # A refusal, as from a full server, is an answer.
        return isinstance(error, ServerSilent | psycopg.errors.ConnectionTimeout)
    return False
