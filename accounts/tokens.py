"""Access tokens. allauth makes and checks them; only this module touches its internals.

A token lives as long as the session that it was issued to. Reading that session for each request
would slow orders, so a token carries its account's stamp, which changes with the password and
when an app signs out. While the two stamps agree, the session need not be read.
"""

import time
from functools import lru_cache
from typing import Any, NamedTuple

from allauth.headless.tokens.strategies.jwt import JWTTokenStrategy, internal
from django.contrib.sessions.backends.base import SessionBase

from accounts.models import User
from accounts.token_stamps import stamp_of


class AccessToken(NamedTuple):
    text: str
    user_id: int
    expires_at: int
    stamp: str

    def is_live(self, stamp: str) -> bool:
        """`stamp` is the account's, as the database has it now."""
        return self.stamp == stamp or session_behind(self.text) is not None


class StampedTokens(JWTTokenStrategy):
    def get_claims(self, user: User) -> dict[str, Any]:
        return _claims_of(user)


def access_token_for(user: User, *, seconds: int = 3600) -> str:
    """A bearer token that belongs to no session, so it cannot be refreshed."""
    token, _ = internal.create_token(
        "access", sub=str(user.pk), sid="", claims=_claims_of(user), expires_in=seconds
    )
    return str(token)


def read_token(text: str) -> AccessToken | None:
    """By its signature alone. None if it is forged or expired."""
    try:
        token = _verified(text)
    except ValueError:
        return None
    return token if time.time() < token.expires_at else None


def session_behind(token: str) -> SessionBase | None:
    """The session that an access token was issued to, while its user is still signed in there."""
    claims = internal.decode_token(token, "access")
    session: SessionBase | None = claims and internal.get_token_session(claims)
    return session if session and internal.validate_token_user(claims, session) else None


def _claims_of(user: User) -> dict[str, Any]:
    return {"stamp": stamp_of(user.password, user.signed_out_at)}


@lru_cache(maxsize=4096)
def _verified(text: str) -> AccessToken:
    """A client sends the same token many times. A forged one raises, and so is not kept."""
    if claims := internal.decode_token(text, "access"):
        return AccessToken(text, int(claims["sub"]), claims["exp"], claims.get("stamp", ""))
    raise ValueError
