"""Whether the person at a session has just shown that the account is theirs."""

import time
from types import SimpleNamespace

from allauth.account import app_settings
from allauth.account.authentication import get_authentication_records
from django.contrib.sessions.backends.base import SessionBase

from accounts.models import User

SIGNED_IN_AT = "signed_in_at"


def is_freshly_proved(session: SessionBase, user: User) -> bool:
    """By signing in, or by giving a password or a code again."""
    records = get_authentication_records(SimpleNamespace(session=session), user)
    latest = max([session.get(SIGNED_IN_AT, 0), *(record["at"] for record in records)])
    return bool(time.time() - latest < app_settings.REAUTHENTICATION_TIMEOUT)
