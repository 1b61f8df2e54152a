import threading
from collections.abc import Callable
from functools import lru_cache
from typing import cast

from django.core.exceptions import MiddlewareNotUsed
from django.core.handlers.exception import convert_exception_to_response
from django.db import DataError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import resolve
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from core.db import as_refusal
from core.errors import Crowded, Invalid, ShopError
from core.languages import has_several_languages, in_language, language_of
from core.refusals import refusal_response
from core.shared_pages import has_own_middleware

Handler = Callable[[HttpRequest], HttpResponseBase]

MOST_AT_ONCE = 480

_resolve = lru_cache(maxsize=64)(resolve)  # A crowd asks for the same few paths.


def choose_language(get_response: Handler) -> Handler:
    """Django's `LocaleMiddleware`, but with the same choice as the server makes outside Django."""
    if not has_several_languages():
        raise MiddlewareNotUsed("The shop has one language.")

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.LANGUAGE_CODE = language = language_of(request.META)
        with in_language(language):
            response = get_response(request)
        # Pictures and style sheets are the same in every language, and caches should know it.
        if response.get("Content-Type", "").partition(";")[0].endswith(("html", "json")):
            response.setdefault("Content-Language", language)
            patch_vary_headers(response, ["Cookie", "Accept-Language"])
        return response

    return middleware


def shed_load(get_response: Handler) -> Handler:
    """For other WSGI servers. The shop's own has fewer threads than this, and sheds by priority."""
    room = threading.Semaphore(MOST_AT_ONCE)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not room.acquire(blocking=False):
            return refusal_response(request, Crowded())
        try:
            return get_response(request)
        finally:
            room.release()

    return middleware


def api_shortcut(get_response: Handler) -> Handler:
    """Skip the middleware below for the API, queue polls and uploads, which need no session."""
    if has_own_middleware():
        raise MiddlewareNotUsed("The shop has middleware of its own, which must see every request.")
    answer_api = cast(Handler, convert_exception_to_response(_call_api_view))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith(("/api/v1/", "/queue/position/", "/uploads/")):
            return answer_api(request)
        return get_response(request)

    return middleware


def _call_api_view(request: HttpRequest) -> HttpResponseBase:
    request.get_host()  # Enforces ALLOWED_HOSTS, as the skipped CommonMiddleware would.
    request.resolver_match = match = _resolve(request.path_info)
    response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
    return response.render() if isinstance(response, SimpleTemplateResponse) else response


class RefusalPages(MiddlewareMixin):
    """A page that meets a busy or absent database says so, instead of answering 500."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = error if isinstance(error, ShopError) else as_refusal(error)
        if isinstance(error, DataError) and "NUL" in str(error):
            refusal = Invalid(_("Text cannot contain NUL characters."))
        if isinstance(error, UnicodeEncodeError):  # JSON can spell half of a character.
            refusal = Invalid(_("The text is not valid Unicode."))
        return refusal_response(request, refusal) if refusal else None
