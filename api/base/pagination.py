from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from core.errors import Invalid


class KeysetPagination(CursorPagination):
    """Pages by the queryset's own ordering, with the id breaking ties.

    DRF's cursor counts its way through equal values, so it repeats or skips rows when thousands
    of products share a price or have no likes.
    """

    page_size_query_param = "page_size"
    max_page_size = 200

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        self.url = request.build_absolute_uri()
        self.keys = [str(key) for key in queryset.query.order_by] or ["-id"]
        if self.keys[-1].lstrip("-") not in {"id", "pk"}:
            self.keys.append("-id" if self.keys[-1].startswith("-") else "id")
        size = self.get_page_size(request) or self.max_page_size
        position, backwards = self._read_cursor(request)

        keys = [_reversed(key) for key in self.keys] if backwards else self.keys
        rows = self.read_rows(_after(queryset.order_by(*keys), keys, position), size + 1, backwards)
        more, came_from_a_page = len(rows) > size, position is not None
        self.has_next = came_from_a_page if backwards else more
        self.has_previous = more if backwards else came_from_a_page
        self.rows = rows[:size][::-1] if backwards else rows[:size]
        return self.rows

    def read_rows(self, queryset: QuerySet[Any], count: int, backwards: bool) -> list[Any]:
        return list(queryset[:count])

    def get_next_link(self) -> str | None:
        return self._link(self.rows[-1], backwards=False) if self.has_next and self.rows else None

    def get_previous_link(self) -> str | None:
        return self._link(self.rows[0], backwards=True) if self.has_previous and self.rows else None

    def _link(self, row: Any, *, backwards: bool) -> str:
        position = [str(getattr(row, key.lstrip("-"))) for key in self.keys]
        cursor = self._signer().sign_object([position, backwards])
        return replace_query_param(self.url, self.cursor_query_param, cursor)

    def _read_cursor(self, request: Request) -> tuple[list[str] | None, bool]:
        cursor = request.query_params.get(self.cursor_query_param)
        if not cursor:
            return None, False
        try:
            position, backwards = self._signer().unsign_object(cursor)
        except signing.BadSignature:
            raise Invalid.field("cursor", _("Use a `next` or `previous` link as it is.")) from None
        return position, backwards

    def _signer(self) -> signing.Signer:
        return signing.Signer(salt=f"page:{','.join(self.keys)}")


def _reversed(key: str) -> str:
    return key[1:] if key.startswith("-") else f"-{key}"


def _after(queryset: QuerySet[Any], keys: list[str], position: list[str] | None) -> QuerySet[Any]:
    if position is None:
        return queryset
    beyond, tied = Q(), Q()
    for key, value in zip(keys, position, strict=True):
        name = key.lstrip("-")
        beyond |= tied & Q(**{f"{name}__{'lt' if key.startswith('-') else 'gt'}": value})
        tied &= Q(**{name: value})
    return queryset.filter(beyond)
