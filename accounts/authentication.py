from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import User
from accounts.tokens import user_id_in


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        user_id = user_id_in(key)
        # A signature says nothing of an account that was closed since.
        user = User.objects.filter(pk=user_id, is_active=True).first() if user_id else None
        if user is None:
            raise AuthenticationFailed("The token is invalid or has expired.")
        return user, key


def signed_in_user(request: Request) -> User:
    """`request.user`, typed for views that require authentication."""
    assert isinstance(request.user, User)
    return request.user
