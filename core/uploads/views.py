import logging

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.views.decorators.http import require_safe

from core.uploads.pictures import CONTENT_TYPES, FILE_NAME

logger = logging.getLogger(__name__)


@require_safe
def serve_upload(request: HttpRequest, name: str) -> HttpResponse:
    """Only names that the shop itself gives are served, and only as pictures."""
    if not FILE_NAME.fullmatch(name):
        return HttpResponseNotFound()
    try:
        with default_storage.open(name) as file:
            content = file.read()
    except FileNotFoundError:
        return HttpResponseNotFound()
    except Exception:  # Each kind of storage has errors of its own.
        logger.exception("An upload could not be read.")
        return HttpResponse(status=503, headers={"Retry-After": "2"})
    headers = {
        "Content-Type": CONTENT_TYPES[name.rpartition(".")[2]],
        "Content-Length": len(content),
        "Cache-Control": "public, max-age=31536000, immutable",
        "Content-Security-Policy": "default-src 'none'",
        "X-Content-Type-Options": "nosniff",
    }
    return HttpResponse(content, headers=headers)
