from collections.abc import Callable
from typing import cast

from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, resolve

from core.api.problems import problem_response
from core.errors import NotFound

Handler = Callable[[HttpRequest], HttpResponseBase]


def api_shortcut(get_response: Handler) -> Handler:
    """Skip the middleware below for API routes, which have no session, cookie or static file."""
    answer_api = cast(Handler, convert_exception_to_response(_call_api_view))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith("/api/v1/"):
            return answer_api(request)
        return get_response(request)

    return middleware


def _call_api_view(request: HttpRequest) -> HttpResponseBase:
    request.get_host()  # Enforces ALLOWED_HOSTS, as the skipped CommonMiddleware would.
    try:
        request.resolver_match = match = resolve(request.path_info)
    except Resolver404:
        return problem_response(NotFound("There is no such route. Routes end with a slash."))
    response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
    return response.render() if isinstance(response, SimpleTemplateResponse) else response
