"""Short-lived values in PostgreSQL, for guards that must hold without Redis.

Each call is one statement, so parallel requests cannot share a count or both be first. Call them
outside a transaction, whose rollback would undo the count.
"""

import hashlib
import json
import math
from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

_LIVE = "digest = %(digest)s AND expires_at > %(now)s"
_ENDED = "old.expires_at <= %(now)s"
_UPSERT = """INSERT INTO core_expiringvalue AS old (digest, value, expires_at)
  VALUES (%(digest)s, %(value)s, %(until)s) ON CONFLICT (digest) DO UPDATE"""
_PUT = f"{_UPSERT} SET value = %(value)s, expires_at = %(until)s"
_COUNT = f"""{_UPSERT} SET
    value = CASE WHEN {_ENDED} THEN 1 ELSE old.value::integer + 1 END,
    expires_at = CASE WHEN {_ENDED} THEN %(until)s ELSE old.expires_at END
  WHERE {_ENDED} OR old.value::integer < %(limit)s RETURNING 1"""
_PRUNE = """DELETE FROM core_expiringvalue WHERE digest IN (
  SELECT digest FROM core_expiringvalue WHERE expires_at <= %(now)s FOR UPDATE SKIP LOCKED)"""


def get(key: str, default: Any = None) -> Any:
    row = _run(f"SELECT value FROM core_expiringvalue WHERE {_LIVE}", key)
    return json.loads(row[0]) if row else default


def put(key: str, value: Any, seconds: float) -> None:
    _run(_PUT, key, value, seconds)


def add(key: str, value: Any, seconds: float) -> bool:
    """False, and nothing changes, if the key has a value."""
    return bool(_run(f"{_PUT} WHERE {_ENDED} RETURNING 1", key, value, seconds))


def delete(key: str) -> None:
    _run("DELETE FROM core_expiringvalue WHERE digest = %(digest)s", key)


def count(key: str, *, limit: int, seconds: int) -> bool:
    """Add one to a count that ends `seconds` after it began. False if it is at its limit."""
    return bool(_run(_COUNT, key, 1, seconds, limit=limit))


def take_back(key: str) -> None:
    less = "GREATEST(value::integer - 1, 0)"
    _run(f"UPDATE core_expiringvalue SET value = {less} WHERE {_LIVE}", key)


def seconds_at_limit(key: str, limit: int) -> int:
    """For how much longer the count is used up, or 0."""
    row = _run(f"SELECT value, expires_at FROM core_expiringvalue WHERE {_LIVE}", key)
    if row is None or int(row[0]) < limit:
        return 0
    return max(1, math.ceil((row[1] - timezone.now()).total_seconds()))


def prune_expired_values() -> None:
    _run(_PRUNE)


def _run(sql: str, key: str = "", value: Any = None, seconds: float = 0, **more: int) -> Any:
    """Only a key's digest is stored, since it may name a person or their network address."""
    now, digest = timezone.now(), hashlib.sha256(key.encode()).hexdigest()
    until = now + timedelta(seconds=seconds)
    params: dict[str, Any] = {"value": json.dumps(value), "now": now, "until": until}
    with connection.cursor() as cursor:
        cursor.execute(sql, {"digest": digest, **params, **more})
        return cursor.fetchone() if cursor.description else None
