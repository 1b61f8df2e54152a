from typing import Any

from rest_framework.permissions import BasePermission
from rest_framework.request import Request


class StaffPermission(BasePermission):
    """Staff who hold the Django permission that the view's `permissions` names for the method."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not request.user.is_staff:
            return False
        needed = view.permissions.get("GET" if request.method == "HEAD" else request.method)
        if needed is None:
            # Lets OPTIONS and a 405 through, but never a handler whose permission was forgotten.
            method = str(request.method).lower()
            return method == "options" or not hasattr(view, method)
        return request.user.has_perm(needed)
