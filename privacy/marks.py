"""How an erasure knows its person again in a backup, without naming them.

A number alone will not do: another shop, or this one after it lost its database, gives the same
numbers to other people.
"""

from collections.abc import Collection
from datetime import datetime

from django.conf import settings
from django.utils.crypto import salted_hmac


def mark_of_row(kind: str, pk: int, created_at: datetime) -> str:
    return f"{kind}:{pk}:{created_at.timestamp():.6f}"


def mark_of_email(email: str, key: str | None = None) -> str:
    return "email:" + salted_hmac("erasure", email, key, algorithm="sha256").hexdigest()


def is_email_marked(email: str, marks: Collection[str]) -> bool:
    keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    return any(mark_of_email(email, key) in marks for key in keys)


def numbers_in(marks: Collection[str], kind: str) -> list[int]:
    return [int(mark.split(":")[1]) for mark in marks if mark.startswith(f"{kind}:")]
