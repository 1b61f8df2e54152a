import gc
import os
import time
from collections.abc import Iterable
from contextlib import closing
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from operations.runtime import metric_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")

metric_files.reserve()
django_application = get_wsgi_application()

# Only now that there is room for the metrics.
from server.request_counts import CRASHED, count_requests, kind_of, start_at_zero  # noqa: E402

start_at_zero()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """For other servers. The shop's own calls Django directly, and does its own counting."""
    began, status = time.monotonic(), CRASHED
    try:
        if "HTTP_TRANSFER_ENCODING" in environ:
            _measure_body(environ)
        response = django_application(environ, start_response)
        status = response.status_code
    finally:
        count_requests(kind_of(environ), status, [time.monotonic() - began])
    if response.streaming:
        return response
    # The server sends a list in one write, but streams any other iterable in chunks.
    with closing(response):
        return list(response)


def _measure_body(environ: dict[str, Any]) -> None:
    """Django takes a body without a length for an empty one. One byte too many gets its 413."""
    body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    environ["wsgi.input"], environ["CONTENT_LENGTH"] = BytesIO(body), str(len(body))


# Load every view before the first buyer comes, and spare the collector what will never be freed.
get_resolver().url_patterns  # noqa: B018
gc.collect()
gc.freeze()
# With the default of 700, it would go through the objects of every waiting request many times.
# Older generations follow soon, because a request that has waited leaves its cycles there.
gc.set_threshold(5_000, 1, 0)
