"""Proves a backup by restoring it into a PostgreSQL server that is started for the purpose.

That server shares nothing with the shop's, so the proof needs no right to create databases, and
adds nothing to the shop's write-ahead log or its standbys.
"""

import json
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.management.base import CommandError
from psycopg import sql

from operations.backups import tools
from operations.backups.archives import dump_in
from operations.runtime import embedded, programs
from operations.runtime.folders import DataFolder

# Each table's number of rows, and a checksum of them.
Contents = dict[str, tuple[int, int]]

# Generated columns are left out, since another version of PostgreSQL may compute them otherwise.
_TABLES = """
    SELECT relname::text, array_agg(attname::text ORDER BY attname)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
        AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname"""
_SAME_TEXT = """
    SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres';
    SET extra_float_digits = 3; SET bytea_output = 'hex'; SET max_parallel_workers_per_gather = 0"""
_SUMS = "SELECT count(*), coalesce(sum(hashtextextended(ROW({})::text, 0)), 0) FROM ONLY public.{}"
_SMALL_SERVER = [
    "--shared_buffers=32MB",
    "--wal_level=minimal",
    "--max_wal_senders=0",
    "--max_wal_size=64MB",
    "--autovacuum=off",
    "--max_parallel_workers=0",
]


def contents(session: psycopg.Connection[Any]) -> Contents:
    session.execute(_SAME_TEXT)
    found = {}
    for table, columns in session.execute(_TABLES).fetchall():
        names = sql.SQL(", ").join(map(sql.Identifier, columns))
        [(rows, checksum)] = session.execute(sql.SQL(_SUMS).format(names, sql.Identifier(table)))
        found[table] = rows, int(checksum)
    return found


def prove(backup: Path, expected: Contents, work: Path) -> int:
    """Returns how many differences the audit finds. The rows are the shop's, so it has them too."""
    scratch, script = DataFolder(work), work / "restore.sql"
    with dump_in(backup, work) as dump:
        tools.unpack_in_full(dump, script)
    backup.unlink()
    server = embedded.postgres(scratch, max_connections=10, durable=False)
    server = replace(server, argv=[*server.argv, *_SMALL_SERVER])
    host = str(scratch.postgres_sockets)
    into: dict[str, Any] = {"host": host, "port": "5432", "user": "rushcart", "dbname": "postgres"}
    with embedded.running(server, scratch, embedded.postgres_answers):
        tools.replace_everything(script, into=into)
        with psycopg.connect(**into, autocommit=True) as session:
            session.execute("ANALYZE")
            _compare(expected, contents(session))
        return _audit(scratch)


def _compare(expected: Contents, found: Contents) -> None:
    for table in sorted(expected.keys() | found.keys()):
        if expected.get(table) != found.get(table):
            had, has = (each.get(table, [0])[0] for each in (expected, found))
            raise CommandError(
                f"The restored {table} differs from the shop's, with {has} rows for {had}."
            )


def _audit(scratch: DataFolder) -> int:
    """It only reads. It has no Redis, and a data folder of its own."""
    inherited = tools.environment_without_database()
    finished = subprocess.run(
        programs.python("audit", "shop", "audit", "--json").command_line(),
        env={name: value for name, value in inherited.items() if "SENTRY" not in name}
        | {
            "DATABASE_URL": scratch.database_url,
            "REDIS_URL": scratch.redis_url,
            "SHOP_DATA_DIR": str(scratch.path),
            "SECRET_KEY": settings.SECRET_KEY,
            "SHOP_BACKUPS": "off",
        },
        capture_output=True,
        text=True,
    )
    try:
        return len(json.loads(finished.stdout)["differences"])
    except ValueError:
        cause = finished.stderr.strip().rpartition("\n")[2]
        raise CommandError(f"The restored shop could not be audited: {cause}") from None
