"""Customers' connections to Google, Kakao and Naver.

In SQL, because allauth's models load only while a provider has keys, and their rows outlast that.
"""

import json
from collections.abc import Collection
from typing import Any

from django.db import connection

from accounts.models import User

_DISCONNECT = """WITH gone AS (
    DELETE FROM socialaccount_socialaccount WHERE user_id = %s RETURNING id
  ), tokens AS (
    DELETE FROM socialaccount_socialtoken WHERE account_id IN (SELECT id FROM gone)
  ) SELECT id FROM gone"""
_READ = """SELECT provider, uid, extra_data::text, date_joined, last_login
  FROM socialaccount_socialaccount WHERE user_id = ANY(%s) ORDER BY id"""


def disconnect_providers(user: User) -> bool:
    """Returns whether any was connected."""
    return bool(_run(_DISCONNECT, user.pk))


def connected_accounts(user_ids: Collection[int]) -> list[dict[str, Any]]:
    rows = _run(_READ, list(user_ids))
    return [{**row, "extra_data": json.loads(row["extra_data"])} for row in rows]


def _run(sql: str, parameter: Any) -> list[dict[str, Any]]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass('socialaccount_socialaccount')")
        if cursor.fetchone() == (None,):  # No provider was ever set up.
            return []
        cursor.execute(sql, [parameter])
        names = [column.name for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
