from typing import Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core.errors import Throttled
from core.rate_limits import client_network, count_request


class RequestRate(BaseThrottle):
    """Replaces DRF's throttles, whose read-then-write lets parallel requests slip past."""

    def allow_request(self, request: Request, view: Any) -> bool:
        user = request.user
        scope = "read" if request.method in SAFE_METHODS else "write"
        if not user.pk and f"anonymous_{scope}" in settings.SHOP_REQUEST_RATES:
            scope = f"anonymous_{scope}"
        try:
            count_request(
                scope=scope,
                client=f"user:{user.pk}" if user.pk else f"address:{client_network(request)}",
            )
        except Throttled:
            if not _is_staff(user):  # Asked only now, because it may take a query.
                raise
        return True


def _is_staff(user: Any) -> bool:
    try:
        return bool(user.is_staff)
    except ObjectDoesNotExist:
        return False
