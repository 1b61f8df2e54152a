"""The stamp that ties access tokens to their account, and its copy in Redis, which polls read.

The copy can only vouch for a token. Where it is missing or differs, the database decides.
"""

from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from accounts.errors import AccountClosed, TokenEnded
from accounts.models import User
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


class OpenAccount(NamedTuple):
    email: str | None
    password: str
    signed_out_at: datetime | None


def open_accounts(users: QuerySet[User]) -> dict[int, OpenAccount]:
    """Lets a service that reads customers' rows anyway check their tokens in that statement."""
    rows = users.values_list("pk", "is_active", *OpenAccount._fields)
    return {pk: OpenAccount(*values) for pk, is_active, *values in rows if is_active}


def require_open(customer: User, accounts: dict[int, OpenAccount]) -> OpenAccount:
    if (account := accounts.get(customer.pk)) is None:
        raise AccountClosed
    token = customer.unchecked_token
    if token and not token.is_live(stamp_of(account.password, account.signed_out_at)):
        raise TokenEnded
    return account
