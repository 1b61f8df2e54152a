from typing import Any

from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core.rate_limits import count_request


class RequestRate(BaseThrottle):
    """Replaces DRF's throttles, whose read-then-write lets parallel requests slip past."""

    def allow_request(self, request: Request, view: Any) -> bool:
        user = request.user
        if not user.is_staff:
            count_request(
                scope="read" if request.method in SAFE_METHODS else "write",
                client=f"user:{user.pk}" if user.pk else f"address:{self.get_ident(request)}",
            )
        return True
