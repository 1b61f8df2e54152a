from collections.abc import Callable

from django.db import Error, connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from core.api.problems import problem_response
from core.db import as_refusal
from core.errors import Unavailable

Handler = Callable[[HttpRequest], HttpResponseBase]


def healthz(get_response: Handler) -> Handler:
    """A middleware, so that a load balancer's probe needs neither HTTPS nor the shop's name."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return _health() if request.path_info == "/healthz" else get_response(request)

    return middleware


def _health() -> JsonResponse:
    """Orders need only PostgreSQL."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        return problem_response(as_refusal(error) or Unavailable())
    return JsonResponse({"status": "ok"})
