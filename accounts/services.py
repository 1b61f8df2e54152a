import secrets
from collections.abc import Sequence

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError
from django.utils.module_loading import import_string

from accounts.connections import disconnect_providers
from accounts.errors import EmailTaken
from accounts.models import ConfirmedElsewhere, User
from accounts.signals import account_changed
from accounts.verification import is_email_taken, owns_address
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


def change_email(*, user: User, email: str) -> None:
    """Move an account, and whatever keeps a copy of its address, or raise `EmailTaken`."""
    email = email.lower()
    with bounded_transaction():
        account = User.objects.filter(pk=user.pk)
        old = account.select_for_update(no_key=True).get().email
        if is_email_taken(email, by_other_than=user):
            raise EmailTaken
        if email == old:
            return
        # First, because writing the address blocks foreign key checks of whoever holds an order.
        for handler in settings.SHOP_EMAIL_CHANGE_HANDLERS:
            import_string(handler)(user=user, old=old, new=email)
        try:
            account.update(email=email)
        except IntegrityError:
            raise EmailTaken from None
        account_changed.send(User, user_id=user.pk)
    user.email = email


def claim_account(user: User) -> bool:
    """Hand an account to whoever has just proved that its address is theirs.

    Anyone could have signed up with an address that was never verified, or was confirmed
    elsewhere, so every other way in is closed. Returns whether there was one.
    """
    with bounded_transaction():
        stored = User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if owns_address(stored):
            return False
        # An account made in the admin has no such row for allauth to mark as verified.
        EmailAddress.objects.get_or_create(user=user, email=user.email)
        user.set_unusable_password()  # Each is different, so this also ends every session.
        user.save(update_fields=["password"])
        return _shut_out_strangers(user) or stored.has_usable_password()


def finish_password_reset(user: User) -> None:
    """The link went to the account's address, so it proves as much as a mailed code does."""
    with bounded_transaction():
        stored = User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if owns_address(stored) or stored.email != user.email:
            return
        _shut_out_strangers(stored)
        EmailAddress.objects.update_or_create(
            user=stored, email=stored.email, defaults={"verified": True, "primary": True}
        )


def _shut_out_strangers(user: User) -> bool:
    """Returns whether a provider was connected."""
    # Confirming a pending address would take the account away again.
    EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()
    ConfirmedElsewhere.objects.filter(address__user=user).delete()
    return disconnect_providers(user)


def _mark_verified(users: Sequence[User]) -> None:
    EmailAddress.objects.bulk_create(
        (EmailAddress(user=user, email=user.email, verified=True, primary=True) for user in users),
        batch_size=5000,
    )
