from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts import api_keys
from accounts.models import User
from accounts.tokens import user_id_in
from core.compiled import Param, Select

_ACTIVE_USER = Select(lambda: User.objects.filter(pk=Param("id"), is_active=True))


class BearerAuthentication(TokenAuthentication):
    """An access token or an API key.

    A view may set `signature_is_enough` for reads that even a closed account may make. They then
    run no SQL to learn who is asking.
    """

    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        view = (request.parser_context or {}).get("view")
        self._trusting = request.method == "GET" and getattr(view, "signature_is_enough", False)
        return super().authenticate(request)

    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        user = None
        if key.startswith(api_keys.PREFIX):
            user = api_keys.owner_of(key)
        elif user_id := user_id_in(key):
            user = User(pk=user_id) if self._trusting else active_user(user_id)
        if user is None:
            raise AuthenticationFailed("The token is invalid or has expired.")
        return user, key


def active_user(user_id: int) -> User | None:
    return _ACTIVE_USER.first(id=user_id)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An access token or API key."}


def signed_in_user(request: Request) -> User:
    """`request.user`, typed for views that require authentication."""
    assert isinstance(request.user, User)
    return request.user
