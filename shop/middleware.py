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
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from core.cdn import GUARDED_BY_SERVER, guard_request, guarded_headers
from core.db import as_refusal
from core.errors import Crowded, Invalid, ShopError
from core.languages import has_several_languages, in_language, language_of
from core.refusals import refusal_response
from core.shared_pages import has_own_middleware
from core.visitors import visitor_address

Handler = Callable[[HttpRequest], HttpResponseBase]

MOST_AT_ONCE = 480

_resolve = lru_cache(maxsize=64)(resolve)  # A crowd asks for the same few paths.


def name_visitor(get_response: Handler) -> Handler:
    """Put the visitor's address where DRF, allauth and a shop's own code look for it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.META["REMOTE_ADDR"] = visitor_address(request.META)
        return get_response(request)

    return middleware


def guard_caches(get_response: Handler) -> Handler:
    """An answer is private unless it says otherwise, since CDNs keep those that say nothing."""

    def answer(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if not (control := response.get("Cache-Control")):
            is_page = response.status_code == 200 and "html" in response.get("Content-Type", "")
            # Back to a page that answered a form fails unless the browser may keep it.
            is_step = is_page and request.method == "POST"
            response["Cache-Control"] = "private, no-cache" if is_step else "private, no-store"
        elif response.cookies and "public" in control:
            patch_cache_control(response, private=True)
        return response

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if GUARDED_BY_SERVER in request.META:
            return answer(request)
        try:
            guard_request(request.META)
        except ShopError as refusal:
            return refusal_response(request, refusal)
        response = answer(request)
        headers = list(response.items())
        if (guarded := guarded_headers(request.META, headers)) is not headers:
            for name, value in guarded:
                del response[name]  # Their order matters.
                response[name] = value
        return response

    return middleware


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
