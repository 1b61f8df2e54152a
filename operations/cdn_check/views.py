from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from core.cdn import cdn_of
from core.visitors import has_cdn_secret

SENT_HEADERS = ("Accept-Language", "Authorization", "Cookie", "Origin")


@require_safe
def what_arrived(request: HttpRequest) -> JsonResponse:
    """For `check_cdn`. It repeats no header's value, since a faulty CDN may keep this answer."""
    meta = request.META
    cdn, address = cdn_of(meta), meta["REMOTE_ADDR"]
    return JsonResponse(
        {
            "cdn": cdn,
            "is_set_up": cdn == settings.SHOP_CDN,
            "has_query": bool(request.GET),
            "headers": [name for name in SENT_HEADERS if request.headers.get(name)],
            "address": address,
            "sees_past_cdn": has_cdn_secret(meta) or address == meta.get("HTTP_CF_CONNECTING_IP"),
        }
    )
