"""Lets a service that reads customers' rows anyway check their tokens in the same statement."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.errors import AccountClosed, TokenEnded
from accounts.models import User
from accounts.token_stamps import stamp_of


class OpenAccount(NamedTuple):
    email: str | None
    password: str
    signed_out_at: datetime | None


def open_accounts(users: QuerySet[User]) -> dict[int, OpenAccount]:
    rows = users.values_list("pk", "is_active", *OpenAccount._fields)
    return {pk: OpenAccount(*values) for pk, is_active, *values in rows if is_active}


def require_open(customer: User, accounts: dict[int, OpenAccount]) -> OpenAccount:
    if (account := accounts.get(customer.pk)) is None:
        raise AccountClosed
    token = customer.unchecked_token
    if token and not token.is_live(stamp_of(account.password, account.signed_out_at)):
        raise TokenEnded
    return account
