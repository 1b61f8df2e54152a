"""Decides whether an answer is the same for every visitor, so that caches may keep it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from allauth.core.context import request_context
from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.functional import SimpleLazyObject

from core.shared_pages import COMPLETES_COOKIE, FOR_EVERYBODY_HEADER, is_anonymous, shared_seconds

# What a cache's key covers, and the user and messages, which `_is_personal` checks are nobody's.
_SAME_FOR_ALL = frozenset(
    {
        *("method", "scheme", "is_secure", "get_host", "path", "path_info", "GET"),
        *("get_full_path", "get_full_path_info", "build_absolute_uri"),
        *("resolver_match", "current_app", "LANGUAGE_CODE", "user", "_messages"),
        "offers_postcode_search",  # The page itself says so.
    }
)
# Noted when something asks what a person has of their own, which only nobody's answer suits.
_PERSON = "user"


class WatchedRequest:
    """Stands in for a request, and notes any use of it that could tell visitors apart.

    Asking is enough: a page that looks for a cookie is private even for those who have none.
    """

    def __init__(self, request: HttpRequest, used: set[str]) -> None:
        vars(self).update(_request=request, _used=used)

    def __getattr__(self, name: str) -> Any:
        self._used.add(name)
        return getattr(self._request, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._request, name, value)

    @property
    def user(self) -> Any:
        """Every page is handed it, so only looking into it counts."""
        return watched(cast(HttpRequest, self), lambda: self._request.user)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Lets it pass `isinstance(request, HttpRequest)`."""
        return type(self._request)


def is_shared(request: HttpRequest) -> bool:
    """Whether the page being made is meant for everyone."""
    return type(request) is cast(type, WatchedRequest)


def watched(request: HttpRequest, read: Callable[[], Any]) -> Any:
    """A lazy value of the visitor's own. A page that uses it is not for people with a session."""

    def use() -> Any:
        note_personal(request)
        return read()

    return SimpleLazyObject(use)


def note_personal(request: HttpRequest) -> None:
    if is_shared(request):
        vars(request)["_used"].add(_PERSON)


def share_when_anonymous(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The answer is public if it was made for nobody in particular, and private otherwise."""

    @wraps(view)
    def answer(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        seconds = shared_seconds()
        if not (seconds and request.method in {"GET", "HEAD"} and is_anonymous(request.META)):
            return _private(view(request, **kwargs))
        used: set[str] = set()
        stand_in = cast(HttpRequest, WatchedRequest(request, used))
        with request_context(stand_in):  # allauth offers the request to any code that asks.
            response = view(stand_in, **kwargs)
        if response.status_code != 200 or used - _SAME_FOR_ALL or _is_personal(request, response):
            return _private(response)
        response["Cache-Control"] = f"public, max-age={seconds}"
        patch_vary_headers(response, ["Cookie", "Accept-Language"])
        # A shop's own view that calls this one may treat people with a session otherwise.
        is_direct = request.resolver_match and request.resolver_match.func is answer
        if is_direct and _PERSON not in used and _can_be_completed(response):
            response[FOR_EVERYBODY_HEADER] = "1"
        return response

    return answer


def own_page_after_redirect(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A middleware. Whoever is sent to a page, as after a form, gets their own.

    The Join button alone asks for a shared copy.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_sent_on = response.status_code in {302, 303}
        wants_own = is_sent_on and "?shared" not in response.get("Location", "")
        if wants_own and request.COOKIES.get(COMPLETES_COOKIE) == "1":
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(COMPLETES_COOKIE, "0", secure=secure, samesite="Lax")
        return response

    return middleware


def _can_be_completed(response: HttpResponse) -> bool:
    """A theme's own base.html may lack the script that does it."""
    return "html" not in response["Content-Type"] or b"data-own-parts" in response.content


def _is_personal(request: HttpRequest, response: HttpResponse) -> bool:
    """Whether it is somebody's after all, or a middleware is about to give it a cookie."""
    return bool(
        request.user.is_authenticated
        or response.cookies
        or request.session.modified
        or request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
        or get_messages(request)
    )


def _private(response: HttpResponse) -> HttpResponse:
    add_never_cache_headers(response)
    return response
