"""Reads that need no token and are the same for everyone, so that a proxy may keep them."""

from hashlib import blake2b
from typing import Any

from django.http import HttpResponse
from django.utils.cache import get_conditional_response
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.languages import has_several_languages
from core.shared_pages import shared_seconds


# A subclass must never look at who is asking. A docstring here would end up in the API's schema.
class PublicView(APIView):
    permission_classes = [AllowAny]
    signature_is_enough = ["GET"]

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        if request.method not in {"GET", "HEAD"} or response.status_code != 200:
            return response
        if isinstance(response, Response):
            response.render()
        return _cacheable(request, response)


def _cacheable(request: Request, response: HttpResponse) -> Any:
    """Browsers always ask again, and a token goes past the proxy, so that an editor sees edits."""
    seconds = 0 if "HTTP_AUTHORIZATION" in request.META else shared_seconds()
    response["Cache-Control"] = (
        f"public, max-age=0, s-maxage={seconds}" if seconds else "private, no-cache"
    )
    # CORS depends on the origin, which also keeps these answers out of `server.page_cache`.
    vary = "Authorization, Origin"
    response["Vary"] = f"{vary}, Accept-Language, Cookie" if has_several_languages() else vary
    response["ETag"] = etag = f'"{blake2b(response.content, digest_size=16).hexdigest()}"'
    if "HTTP_IF_NONE_MATCH" not in request.META:
        return response
    return get_conditional_response(request, etag=etag, response=response)
