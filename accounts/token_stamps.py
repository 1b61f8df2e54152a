"""The stamp that ties access tokens to their account, and its copy in Redis, which polls read.

The copy can only vouch for a token. Where it is missing or differs, the database decides.
"""

from datetime import datetime

from django.db import transaction
from django.utils.crypto import salted_hmac

from core.redis import try_redis

# It bounds how long an ended token can poll, should Redis miss the change and keep its data.
_COPY_SECONDS = 60
# Longer than a request that has read the old stamp can take to copy it.
_CHANGED_SECONDS = 15


def stamp_of(password: str, signed_out_at: datetime | None) -> str:
    facts = f"{password} {signed_out_at and signed_out_at.timestamp()}"
    return salted_hmac("access-token", facts, algorithm="sha256").hexdigest()[:24]


def is_cached_stamp(user_id: int, stamp: str) -> bool:
    return bool(try_redis(lambda redis: redis.get(_key(user_id)), otherwise=None) == stamp.encode())


def cache_stamp(user_id: int, stamp: str) -> None:
    try_redis(lambda redis: redis.set(_key(user_id), stamp, _COPY_SECONDS, nx=True), otherwise=None)


def forget_stamp(user_id: int) -> None:
    def mark() -> None:
        try_redis(lambda redis: redis.set(_key(user_id), "?", _CHANGED_SECONDS), otherwise=None)

    transaction.on_commit(mark)


def _key(user_id: int) -> str:
    return f"token_stamp:{user_id}"
