"""A pooled connection follows a standby's promotion, and never runs ahead of the standby."""

from typing import Any, ClassVar, Self

import psycopg


class NotReplicated(psycopg.OperationalError):
    pass


class FollowingConnection(psycopg.Connection[Any]):
    _last_reached: ClassVar[tuple[str, str]] = ("", "")
    _gave_up_on_standby = False

    @classmethod
    def connect(cls, conninfo: str = "", **options: Any) -> Self:
        """Or every new connection would first wait for a primary that is gone."""
        connection = super().connect(conninfo, **_trying_first(cls._last_reached, options))
        FollowingConnection._last_reached = connection.info.host, str(connection.info.port)
        connection.add_notice_handler(connection._hear)
        return connection

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        result = super().wait(gen, *args, **kwargs)
        if self._gave_up_on_standby:
            self.pgconn.finish()
            raise NotReplicated("The commit was cancelled before the standby had it.")
        return result

    def _hear(self, notice: psycopg.errors.Diagnostic) -> None:
        """PostgreSQL reports such a commit as a success, with a warning in its own language."""
        if notice.source_function == "SyncRepWaitForLSN":
            self._gave_up_on_standby = True


def names_several_hosts(options: dict[str, Any]) -> bool:
    return "," in str(options.get("host") or "")


def _trying_first(server: tuple[str, str], options: dict[str, Any]) -> dict[str, Any]:
    if not names_several_hosts(options) or options.get("hostaddr"):
        return options
    hosts, ports = options["host"].split(","), str(options.get("port") or "").split(",")
    ports *= len(hosts) if len(ports) == 1 else 1
    if len(ports) != len(hosts):
        return options  # psycopg says what is wrong.
    servers = sorted(
        zip(hosts, ports, strict=True), key=lambda each: each not in {server, (server[0], "")}
    )
    hosts, ports = [host for host, _ in servers], [port for _, port in servers]
    return {**options, "host": ",".join(hosts), "port": ",".join(ports) if any(ports) else None}
