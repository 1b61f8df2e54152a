from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import AllowAny
from rest_framework.request import Request

from accounts import api_keys, guests, two_step
from accounts.models import User
from accounts.token_stamps import cache_stamp, is_cached_stamp, stamp_of
from accounts.tokens import AccessToken, read_token, session_behind
from core.statements import compiled, given


class BearerAuthentication(TokenAuthentication):
    """An access token, an API key or a guest's token.

    A view may name in `signature_is_enough` the methods that need no SQL to learn who is asking:
    what is public, reads for which Redis vouches, and writes whose service calls `require_open`.
    """

    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        view = (request.parser_context or {}).get("view")
        self._trusting = request.method in getattr(view, "signature_is_enough", ())
        is_public = AllowAny in getattr(view, "permission_classes", ())
        self._reading = request.method == "GET" and not is_public
        return super().authenticate(request)

    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        user = None
        if key.startswith(api_keys.PREFIX):
            user = api_keys.owner_of(key)
        elif key.startswith(guests.TOKEN_PREFIX):
            user = guests.guest_with(key)
        elif token := read_token(key):
            user = self._user_with(token)
        if user is None:
            raise AuthenticationFailed(_("The token is invalid or has expired."))
        return user, key

    def _user_with(self, token: AccessToken) -> User | None:
        if self._trusting and (not self._reading or is_cached_stamp(token.user_id, token.stamp)):
            return _unread_user(token)
        if (user := next(iter(_active_user(pk=token.user_id)), None)) is None:
            return None
        if not token.is_live(stamp := stamp_of(user.password, user.signed_out_at)):
            return None
        if self._trusting:
            cache_stamp(user.pk, stamp)
        elif two_step.is_required_of(user):
            two_step.require_second_step(session_behind(token.text), user)
        return user


@compiled
def _active_user() -> QuerySet[User]:
    return User.objects.filter(pk=given("pk"), is_active=True)


def needs_sql(request: HttpRequest) -> bool:
    """Whether it comes with an API key or a guest's token, for which no signature is enough."""
    key = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")[2]
    return bool(key.startswith((api_keys.PREFIX, guests.TOKEN_PREFIX)))


def _unread_user(token: AccessToken) -> User:
    """Its other fields are deferred, so they are read if anything asks for them."""
    user = User.from_db(DEFAULT_DB_ALIAS, ["id"], [token.user_id])
    user.is_guest = False  # Guests have tokens of another kind.
    user.unchecked_token = token
    return user


def signed_in_user(request: Request) -> User:
    """`request.user`, typed for views that require authentication."""
    assert isinstance(request.user, User)
    return request.user
