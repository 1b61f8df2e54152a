import logging
import urllib.request

import httpx
from django.db import connection
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from core.errors import Busy, Crowded
from core.problems import problem_response
from shop.urls import urlpatterns as shipped

logger = logging.getLogger(__name__)


@csrf_exempt
def duplicate(request, token):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE IF NOT EXISTS twice (name text PRIMARY KEY)")
        cursor.execute("INSERT INTO twice VALUES (%s), (%s)", [request.POST["name"]] * 2)


def complain(request):
    logger.error("Could not greet %s.", request.GET["name"], extra={"who": request.GET["name"]})
    logger.error(f"Could not greet {request.GET['name']}.")
    return HttpResponse()


def call_out(request):
    httpx.post(request.GET["url"], trust_env=False)
    urllib.request.urlopen(request.GET["url"], b"").close()
    return HttpResponse()


def broken(request):
    raise RuntimeError("This view is broken.")


urlpatterns = [
    path("faulty/duplicate/<token>/", duplicate),
    path("faulty/complain/", complain),
    path("faulty/call-out/", call_out),
    path("faulty/broken/", broken),
    path(
        "faulty/stream/", lambda request: StreamingHttpResponse(map(float, [request.GET["name"]]))
    ),
    path("faulty/busy/", lambda request: problem_response(Busy())),
    path("faulty/crowded/", lambda request: problem_response(Crowded())),
    *shipped,
]
