from collections.abc import Callable
from typing import Any

from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from accounts.models import User
from core.api.idempotency import idempotency_key
from core.errors import Throttled


class ReplaysFirst(APIView):
    """A retry is answered even when its sender is over the request rate."""

    find_earlier: Callable[[User, str], Any]

    def check_throttles(self, request: Request) -> None:
        try:
            super().check_throttles(request)
        except Throttled:
            if request.method != "POST" or "HTTP_IDEMPOTENCY_KEY" not in request.META:
                raise
            if not self.find_earlier(signed_in_user(request), idempotency_key(request)):
                raise
