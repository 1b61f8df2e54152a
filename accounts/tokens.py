"""Access tokens. allauth makes and checks them; only this module touches its internals."""

from allauth.headless.tokens.strategies.jwt import internal

from accounts.models import User


def access_token_for(user: User, *, seconds: int = 3600) -> str:
    """A bearer token that belongs to no session, so it cannot be refreshed."""
    token, _ = internal.create_token("access", sub=str(user.pk), sid="", expires_in=seconds)
    return str(token)


def user_id_in(token: str) -> int | None:
    """Whose token this is, by its signature alone, or None if it is forged or expired."""
    claims = internal.decode_token(token, "access")
    return int(claims["sub"]) if claims else None
