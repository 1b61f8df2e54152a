from collections.abc import Callable

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from core.db import as_refusal
from core.errors import Unavailable
from core.problems import problem_response
from operations.metrics import metrics

Handler = Callable[[HttpRequest], HttpResponseBase]


def healthz(get_response: Handler) -> Handler:
    """A middleware, so that load balancers and scrapers need neither HTTPS nor the shop's name."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            if request.path_info == "/healthz":
                return health()
            if request.path_info == "/metrics" and not _needs_session(request):
                return metrics(request)
        except Error as error:
            return problem_response(as_refusal(error) or Unavailable())
        return get_response(request)

    return middleware


def _needs_session(request: HttpRequest) -> bool:
    has_cookie = settings.SESSION_COOKIE_NAME in request.COOKIES
    return has_cookie and "Authorization" not in request.headers


def health() -> JsonResponse:
    """Orders need only PostgreSQL."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})
