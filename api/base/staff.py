from contextlib import suppress
from typing import Any, ClassVar

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from api.base.unknown_fields import unknown_fields
from core.errors import Invalid
from core.permissions import has_any_perm

_WRITES = {"POST", "PUT", "PATCH"}


class StaffPermission(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        if not request.user.is_staff:
            return False
        needed = view.permissions.get("GET" if request.method == "HEAD" else request.method)
        if needed is None:
            # Lets OPTIONS and a 405 through, but never a handler whose permission was forgotten.
            method = str(request.method).lower()
            return method == "options" or not hasattr(view, method)
        return has_any_perm(request.user, needed)


class StaffView(APIView):
    """For staff who hold a Django permission that `permissions` names for the method."""

    permission_classes = [StaffPermission]
    permissions: ClassVar[dict[str, str | tuple[str, ...]]]
    # What to say of a field that another route takes.
    advice: ClassVar[dict[str, StrOrPromise]] = {}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method in _WRITES and request.method in self.permissions:
            # A route that takes no body has no fields in one that is not JSON.
            with suppress(UnsupportedMediaType):
                self._refuse_unknown_fields(request.data)

    def _refuse_unknown_fields(self, body: Any) -> None:
        """To ignore one would look like success."""
        if names := unknown_fields(self, body):
            unknown = _("This route has no such field.")
            raise Invalid.fields({name: [str(self.advice.get(name, unknown))] for name in names})
