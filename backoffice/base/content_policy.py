"""The admin's content security policy."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

# The theme's Alpine.js evaluates its attributes, and the theme and the editor write inline styles.
# Descriptions may show pictures from anywhere, and players from the hosts that the shop names.
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src * data:; frame-src 'self'{}; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def admin_content_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.path_info.startswith("/admin/"):
            hosts = "".join(f" https://{host}" for host in settings.SHOP_CONTENT_HOSTS)
            response.setdefault("Content-Security-Policy", _POLICY.format(hosts))
        return response

    return middleware
