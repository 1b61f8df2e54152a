import secrets
from collections.abc import Sequence

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password

from accounts.models import User
from core.db import bounded_transaction


def create_administrator(*, email: str, password: str) -> User:
    with bounded_transaction():
        user = User.objects.create_superuser(email, password)
        _mark_verified([user])
    return user


def create_test_accounts(count: int, *, staff: bool = False) -> list[User]:
    """Verified accounts that have no password, at a domain that can receive no mail."""
    batch, no_password = secrets.token_hex(6), make_password(None)
    with bounded_transaction(seconds=600):
        users = User.objects.bulk_create(
            (
                User(
                    email=f"{'staff' if staff else 'customer'}-{batch}-{number}@test.invalid",
                    password=no_password,
                    is_staff=staff,
                    is_superuser=staff,
                )
                for number in range(1, count + 1)
            ),
            batch_size=5000,
        )
        _mark_verified(users)
    return users


def _mark_verified(users: Sequence[User]) -> None:
    EmailAddress.objects.bulk_create(
        (EmailAddress(user=user, email=user.email, verified=True, primary=True) for user in users),
        batch_size=5000,
    )
