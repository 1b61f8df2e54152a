"""Django's CSRF tokens, from one draw of random bytes instead of one for each character.

Each draw gives up the GIL, and in a crowd the page then waits behind every other thread.
"""

import secrets
import string

from django.http import HttpRequest

_CHARACTERS = string.ascii_letters + string.digits
_BASE, _LENGTH = len(_CHARACTERS), 32


def get_token(request: HttpRequest) -> str:
    """As `django.middleware.csrf.get_token`: a fresh mask, and the cookie's secret under it."""
    if "CSRF_COOKIE" not in request.META:
        request.META["CSRF_COOKIE"] = _as_text(_random_digits())
    request.META["CSRF_COOKIE_NEEDS_UPDATE"] = True
    secret, mask = map(_CHARACTERS.index, request.META["CSRF_COOKIE"]), _random_digits()
    return _as_text([*mask, *((x + y) % _BASE for x, y in zip(secret, mask, strict=True))])


def _random_digits() -> list[int]:
    number = secrets.randbelow(_BASE**_LENGTH)
    return [number // _BASE**place % _BASE for place in range(_LENGTH)]


def _as_text(digits: list[int]) -> str:
    return "".join(_CHARACTERS[digit] for digit in digits)
