"""PostgreSQL's own tools, and connections for work that may take hours."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from operations.runtime.binaries import program

_BEFORE = """
    SET client_min_messages = error;
    CREATE TEMPORARY TABLE issued AS
        SELECT format('public.%I', sequencename) AS name, last_value FROM pg_sequences
        WHERE schemaname = 'public';
    DROP SCHEMA public CASCADE;
    CREATE SCHEMA public"""
# Ids given out since the backup are not given out again. A token names its user by id, and
# buyers and the gateway know an order by its number.
_AFTER = """
    SELECT setval(name, last_value) FROM pg_temp.issued
    WHERE last_value > coalesce(pg_sequence_last_value(to_regclass(name)), 0)
        AND to_regclass(name) IS NOT NULL"""
_TRIES = 5
# A role or a database may have limits of its own. Older servers lack some of these.
_NO_LIMITS = """
    SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN (
        'statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_session_timeout',
        'idle_in_transaction_session_timeout')"""
_LOCK = "hashtextextended('backup or restore', 0)"


def dump(file: Path, *options: str) -> None:
    file.touch(mode=0o600)
    _run(_find("pg_dump"), "--format=custom", f"--file={file}", *options)


def unpack_in_full(dump: Path, script: Path) -> None:
    """So a damaged file is found before anything is dropped."""
    script.touch(mode=0o600)
    unpack("--no-owner", "--no-privileges", f"--file={script}", str(dump.absolute()))
    _suit_older_servers(script)


def _lift_time_limits() -> None:
    """Of Django's own connection, which is idle while the tools work."""
    with connection.cursor() as cursor:
        cursor.execute(_NO_LIMITS)


@contextmanager
def patient_connection() -> Iterator[psycopg.Connection[Any]]:
    options = {**connection.get_connection_params(), "autocommit": True}
    with connection.wrap_database_errors, psycopg.connect(**options) as session:
        session.execute(_NO_LIMITS)
        yield session


@contextmanager
def sole_backup_or_restore(if_busy: Callable[[], object]) -> Iterator[None]:
    """On any host. Waits, unless `if_busy` raises. The lock ends with the process."""
    _lift_time_limits()
    with patient_connection() as session:
        if session.execute(f"SELECT pg_try_advisory_lock({_LOCK})").fetchone() != (True,):
            if_busy()
            session.execute(f"SELECT pg_advisory_lock({_LOCK})")
        yield


def require_direct_connection() -> None:
    """The tools empty their session's search path, and a pooler would hand that to the shop."""
    if not _clients_keep_their_sessions():
        raise CommandError("Point DATABASE_URL at PostgreSQL itself for this, not at a pooler.")


def _clients_keep_their_sessions() -> bool:
    """Behind a pooler, two clients that alternate share a session or move between several.

    The process id that is reported on connecting proves nothing: Neon's proxy makes it up too.
    """
    options = {**connection.get_connection_params(), "autocommit": True}
    with (
        connection.wrap_database_errors,
        psycopg.connect(**options) as one,
        psycopg.connect(**options) as other,
    ):
        seen = {
            (client, client.execute("SELECT pg_backend_pid()").fetchone())
            for client in [one, one, other, other] * 5
        }
    return len(seen) == len({session for _, session in seen}) == 2


def unpack(*arguments: str) -> str:
    try:
        return _run(_find("pg_restore"), *arguments)
    except CommandError as error:
        if "unsupported version" not in str(error):
            raise
    return _run(program("pg_restore"), *arguments)  # A newer tool wrote this backup.


def _suit_older_servers(script: Path) -> None:
    """Newer tools begin with a setting that PostgreSQL before 17 refuses."""
    setting = b"SET transaction_timeout = 0;"
    with script.open("r+b") as file:
        opening = file.read(1024)
        file.seek(0)
        file.write(opening.replace(setting, b" " * len(setting), 1))


def replace_everything(script: Path, *, into: Mapping[str, str] | None = None) -> None:
    """`into` holds the connection parameters of another database than the shop's."""
    options = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
    steps = [f"--command={_BEFORE}", f"--file={script}", f"--command={_AFTER}"]
    for tries_left in reversed(range(_TRIES)):
        try:
            _run(_find("psql"), *options, *steps, database=into)
        except CommandError as error:
            # Dropping every table can deadlock with a shop that is still selling.
            if "deadlock" not in str(error) or not tries_left:
                raise
        else:
            return


def _run(tool: str, *arguments: str, database: Mapping[str, str] | None = None) -> str:
    finished = subprocess.run(
        [tool, *arguments], env=_libpq_environment(database), capture_output=True, text=True
    )
    if finished.returncode:
        raise CommandError(" ".join(finished.stderr.split())[:400])
    return finished.stdout


def _find(tool: str) -> str:
    """The installed tool if it is as new as the server, or else the embedded one."""
    server = connection.pg_version // 10000  # type: ignore[attr-defined]
    if not settings.SHOP_EMBEDDED_POSTGRES and (installed := shutil.which(tool)):
        version = re.search(r"\d+", subprocess.check_output([installed, "--version"], text=True))
        if version and int(version[0]) >= server:
            return installed
    return program(tool)


def _libpq_environment(database: Mapping[str, str] | None) -> dict[str, str]:
    """In the environment, where other users cannot read the password as they could an argument."""
    given = database or connection.get_connection_params()
    names = {
        "dbname": "PGDATABASE",
        "channel_binding": "PGCHANNELBINDING",
        "target_session_attrs": "PGTARGETSESSIONATTRS",
    } | {
        name: f"PG{name.upper()}"
        for name in [
            "host",
            "port",
            "user",
            "password",
            "sslmode",
            "sslrootcert",
            "sslcert",
            "sslkey",
            "options",
            "connect_timeout",
        ]
    }
    connecting = {names[name]: str(given[name]) for name in names if given.get(name)}
    inherited = environment_without_database() if database else os.environ
    return {**inherited, **connecting, "LANGUAGE": "en"}  # Their errors are told apart by text.


def environment_without_database() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("PG")}
