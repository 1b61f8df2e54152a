"""Every API error as an RFC 9457 problem document with a `code`."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.db import Error
from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions

from core.db import as_refusal
from core.errors import Forbidden, Invalid, NotAuthenticated, NotFound, ShopError, TooLarge

CONTENT_TYPE = "application/problem+json"


def handle_exception(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    if refusal := _as_shop_error(error):
        # Its frames refer back to it, and a crowd's refusals would keep the collector busy.
        error.__traceback__ = None
        return problem_response(refusal)
    if isinstance(error, exceptions.APIException):  # A wrong method or media type, or bad JSON.
        return _document(error.status_code, Invalid.code, str(error.detail))
    return None


def problem_response(refusal: ShopError) -> JsonResponse:
    response = _document(refusal.status, refusal.code, refusal.detail, **refusal.extra)
    if refusal.retry_after is not None:
        response["Retry-After"] = refusal.retry_after
    if isinstance(refusal, NotAuthenticated):
        response["WWW-Authenticate"] = "Bearer"
    return response


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    return problem_response(NotFound(_("There is no such route. Routes end with a slash.")))


def _document(status: int, code: str, detail: str, **extra: Any) -> JsonResponse:
    body = {"title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    return JsonResponse(
        {"type": "about:blank", **body, **extra}, status=status, content_type=CONTENT_TYPE
    )


def _as_shop_error(error: Exception) -> ShopError | None:
    match error:
        case ShopError():
            return error
        case exceptions.ValidationError():
            errors: dict[str, list[str]] = {}
            for field, message in _flatten(error.detail):
                errors.setdefault(field, []).append(message)
            return Invalid.fields(errors)
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            return NotAuthenticated(str(error.detail))
        case exceptions.PermissionDenied() | PermissionDenied():
            return Forbidden()
        case exceptions.NotFound() | Http404():
            return NotFound()
        case RequestDataTooBig():
            return TooLarge()
        case Error():
            return as_refusal(error)
    return None


def _flatten(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """DRF's nested errors as ("lines.0.quantity", message) pairs."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _flatten(inner, path if key == "non_field_errors" else (*path, str(key)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield ".".join(path) or "body", str(detail)
