"""Limits on signing in: wide for an address, which neighbours share, and narrow for an account."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest

from accounts.models import User
from core.errors import Throttled
from core.rate_limits import RateLimit, address_limit
from core.routes import address_rate_name


def count_address(request: HttpRequest) -> None:
    """Raises `Throttled` if this is one account form too many from its address."""
    if request.method != "GET" and (scope := address_rate_name(request.path_info)):
        address_limit(request, scope).add()


def try_password(request: HttpRequest, email: str, check: Callable[[], User | None]) -> User | None:
    """Run `check`, unless too many passwords were wrong. Only a wrong one stays counted."""
    at_address, for_account = address_limit(request, "wrong_password"), wrong_passwords_for(email)
    # An account counts the try beforehand, so that parallel guesses cannot pass its limit. An
    # address counts afterwards, so that a crowd of right passwords does not fill it.
    at_address.check()
    for_account.add()
    try:
        user = check()
    except Exception:  # The shop was too busy to tell.
        for_account.take_back()
        raise
    if user:
        for_account.take_back()
    else:
        with suppress(Throttled):
            at_address.add()
    return user


def wrong_passwords_for(email: str) -> RateLimit:
    account = hashlib.sha256(email.lower().encode()).hexdigest()
    return RateLimit("wrong_password", account, settings.SHOP_WRONG_PASSWORDS_PER_ACCOUNT, 300)


def wrong_codes_for(user: User) -> RateLimit:
    """Apart from the passwords' count, which anyone who reads the mailbox can clear."""
    return RateLimit("wrong_second_step", f"user:{user.pk}", 10, 15 * 60)
