"""Gives each request an id, which its log lines and its answer carry."""

import logging
import re
import time
from collections.abc import Callable
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponseBase

from core.secret_paths import SECRET_PATH
from core.trace_ids import HEADER, trace_id_for

logger = logging.getLogger("shop.requests")

Handler = Callable[[HttpRequest], HttpResponseBase]

_trace_id = ContextVar("request_id", default="")
_SECRET_PATH = re.compile(SECRET_PATH)
_ORDER_KEY = re.compile(r"(?<=key=rco_)[\w-]+")


def with_trace_id(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        trace_id = trace_id_for(request.META)
        _trace_id.set(trace_id)  # Left set, as Django logs a 5xx after the middleware ends.
        began = time.perf_counter()
        response = get_response(request)
        response[HEADER] = trace_id
        if logger.isEnabledFor(logging.INFO):
            milliseconds = round(1000 * (time.perf_counter() - began))
            facts = {"status": response.status_code, "milliseconds": milliseconds}
            logger.info("%s %s", request.method, request.path, extra=facts)
        return response

    return middleware


class RequestContext(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.request_id = vars(record).get("request_id") or _trace_id.get()
        message = _ORDER_KEY.sub("…", record.getMessage())
        record.msg, record.args = _SECRET_PATH.sub(r"\1\2/…", message), None
        # Django attaches the request, with its query string, and Celery a task's arguments.
        for attached in ("request", "data"):
            vars(record).pop(attached, None)
        return True
