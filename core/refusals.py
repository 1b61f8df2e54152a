"""A refusal from outside any view, in the form that the client expects. It needs no database."""

import random
import time
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.http import escape_leading_slashes
from django.utils.translation import get_language

from core.errors import Crowded, ShopError
from core.problems import problem_response

_LARGEST_KEPT_FORM = 64 * 2**10


def refusal_response(request: HttpRequest, refusal: ShopError) -> HttpResponse:
    response: HttpResponse
    if request.path_info.startswith("/api/"):
        response = problem_response(refusal)
    elif request.path_info.startswith("/_allauth/"):
        errors = [{"message": refusal.detail, "code": refusal.code}]
        response = JsonResponse({"status": refusal.status, "errors": errors}, status=refusal.status)
    else:
        # Rendered without the request, whose user and cart would need the database.
        context = _page_context(request, refusal)
        if context.keys() == {"detail", "reload_in"}:
            edition = get_language(), int(time.monotonic() / 2)  # The branding may change.
            page = _reloading_page(str(refusal.detail), context["reload_in"], edition)
        else:
            page = render_to_string("shop/refusal.html", context)
        response = HttpResponse(page, status=refusal.status, headers={"X-Frame-Options": "DENY"})
    response["Cache-Control"] = "private, no-store"
    if refusal.retry_after:
        response["Retry-After"] = refusal.retry_after
    if (origin := request.META.get("HTTP_ORIGIN", "")) in settings.CORS_ALLOWED_ORIGINS:
        response["Access-Control-Allow-Origin"] = origin
        response["Access-Control-Expose-Headers"] = ", ".join(settings.CORS_EXPOSE_HEADERS)
    return response


@lru_cache(maxsize=64)
def _reloading_page(detail: str, seconds: int, edition: tuple[str, int]) -> str:
    """Kept, because shedding a request must cost far less than serving it."""
    return render_to_string("shop/refusal.html", {"detail": detail, "reload_in": seconds})


def _page_context(request: HttpRequest, refusal: ShopError) -> dict[str, Any]:
    context: dict[str, Any] = {"detail": refusal.detail}
    if not refusal.retry_after:
        return context
    # Spread out, so that those who were refused together do not come back together.
    seconds = refusal.retry_after + random.randint(0, 4)
    if request.method == "GET":
        return context | {"reload_in": seconds}
    if (fields := _own_form(request)) is None:
        return context | {"must_send_again": True}
    return context | {
        "action": escape_leading_slashes(request.get_full_path()),
        "fields": fields,
        "came_from": request.META.get("HTTP_REFERER", ""),
        # Only this refusal is sure to have changed nothing. After another, the visitor decides.
        "send_in": seconds if isinstance(refusal, Crowded) else None,
    }


def _own_form(request: HttpRequest) -> list[tuple[str, str]] | None:
    """What was typed into one of the shop's own pages.

    Another site's form is not kept, as sending it again from here would make it look like ours.
    """
    is_small = 0 <= int(request.META.get("CONTENT_LENGTH") or 0) <= _LARGEST_KEPT_FORM
    if request.content_type != "application/x-www-form-urlencoded" or not is_small:
        return None
    try:
        if urlsplit(request.META.get("HTTP_ORIGIN", "")).netloc != request.get_host():
            return None
        return [(name, value) for name, values in request.POST.lists() for value in values]
    except (SuspiciousOperation, ValueError):
        return None
