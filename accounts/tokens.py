"""Access tokens. allauth makes and checks them; only this module touches its internals."""

import time
from functools import lru_cache

from allauth.headless.tokens.strategies.jwt import internal
from django.contrib.sessions.backends.base import SessionBase

from accounts.models import User


def access_token_for(user: User, *, seconds: int = 3600) -> str:
    """A bearer token that belongs to no session, so it cannot be refreshed."""
    token, _ = internal.create_token("access", sub=str(user.pk), sid="", expires_in=seconds)
    return str(token)


def user_id_in(token: str) -> int | None:
    """Whose token this is, by its signature alone, or None if it is forged or expired."""
    try:
        user_id, expires_at = _verified(token)
    except ValueError:
        return None
    return user_id if time.time() < expires_at else None


def session_behind(token: str) -> SessionBase | None:
    """The session that an access token was issued to, while its user is still signed in there."""
    claims = internal.decode_token(token, "access")
    session: SessionBase | None = claims and internal.get_token_session(claims)
    return session if session and internal.validate_token_user(claims, session) else None


@lru_cache(maxsize=4096)
def _verified(token: str) -> tuple[int, int]:
    """A client sends the same token many times. A forged one raises, and so is not kept."""
    if claims := internal.decode_token(token, "access"):
        return int(claims["sub"]), claims["exp"]
    raise ValueError
