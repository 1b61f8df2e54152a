"""Two-step sign-in for staff. allauth makes and checks the codes; these are the shop's rules.

allauth asks for a code only while someone signs in. So a session notes which authenticator it has
proved, and the admin and the API look at that note, however the session began.
"""

import logging
from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from accounts.encryption import decrypt, encrypt
from accounts.errors import AuthenticatorUnreadable, SecondStepRequired
from accounts.limits import wrong_codes_for
from accounts.models import User

logger = logging.getLogger(__name__)

_PROVED = "proved_authenticator_id"
# In an authenticator's data: the app's secret, and the seed of the recovery codes.
_ENCRYPTED = {"secret", "seed"}


class TwoStepAdapter(DefaultMFAAdapter):
    def is_mfa_enabled(self, user: Any, types: Any = None) -> bool:
        """Customers cannot switch it on, which spares each of their sign-ins a query."""
        return getattr(user, "is_staff", False) and super().is_mfa_enabled(user, types)

    def encrypt(self, text: str) -> str:
        return encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return decrypt(encrypted_text)
        except InvalidToken:
            raise AuthenticatorUnreadable from None


def is_required_of(user: Any) -> bool:
    return bool(settings.SHOP_REQUIRE_STAFF_TWO_STEP and user.is_staff)


def is_set_up(user: User) -> bool:
    return _authenticator_id(user) is not None


def note_second_step(session: SessionBase, user: User) -> None:
    session[_PROVED] = _authenticator_id(user)


def require_second_step(session: SessionBase | None, user: User) -> None:
    """The note is worth nothing once that authenticator has been removed or replaced."""
    proved = session.get(_PROVED) if session else None
    if proved is None or proved != _authenticator_id(user):
        raise SecondStepRequired


def reset_two_step(user: User) -> bool:
    """Remove the authenticator and the recovery codes. False if there were none."""
    deleted, _ = Authenticator.objects.filter(user=user).delete()
    wrong_codes_for(user).clear()
    return bool(deleted)


def encrypt_with_current_key(**kwargs: Any) -> None:
    """Runs after `migrate`, so that an old key can then leave `SECRET_KEY_FALLBACKS`."""
    applied = MigrationRecorder(connection).applied_migrations()
    if ("accounts", "0008_encrypt_secrets") not in applied:
        return
    locked_out = set()
    with transaction.atomic():
        rows = Authenticator.objects.select_for_update(of=["self"]).order_by("pk")
        for pk, email, data in rows.values_list("pk", "user__email", "data"):
            try:
                secrets = {name: decrypt(data[name]) for name in _ENCRYPTED & data.keys()}
            except InvalidToken:
                locked_out.add(email)
                continue
            if settings.SECRET_KEY_FALLBACKS:
                data |= {name: encrypt(secret) for name, secret in secrets.items()}
                Authenticator.objects.filter(pk=pk).update(data=data)
    for email in sorted(locked_out):
        logger.warning(
            "An authenticator was encrypted with another SECRET_KEY. Put that key in "
            "SECRET_KEY_FALLBACKS and migrate again, or run: rushcart reset_two_step %s",
            email,
        )


def _authenticator_id(user: User) -> int | None:
    apps = Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP)
    found: int | None = apps.values_list("pk", flat=True).first()
    return found
