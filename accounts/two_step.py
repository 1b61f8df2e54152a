"""Two-step sign-in for staff. allauth makes and checks the codes; these are the shop's rules.

allauth asks for a code only while someone signs in. So a session notes which authenticator it has
proved, and the admin and the API look at that note, however the session began.
"""

from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase

from accounts.errors import SecondStepRequired
from accounts.limits import wrong_codes_for
from accounts.models import User

_PROVED = "proved_authenticator_id"


class TwoStepAdapter(DefaultMFAAdapter):
    def is_mfa_enabled(self, user: Any, types: Any = None) -> bool:
        """Customers cannot switch it on, which spares each of their sign-ins a query."""
        return getattr(user, "is_staff", False) and super().is_mfa_enabled(user, types)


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


def _authenticator_id(user: User) -> int | None:
    apps = Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP)
    found: int | None = apps.values_list("pk", flat=True).first()
    return found
