from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from branding.colours import stylesheet


@require_safe
@cache_control(public=True, max_age=24 * 3600)
def colours(request: HttpRequest, digits: str) -> HttpResponse:
    """The address names the colour, so a browser can keep this and still see a change at once."""
    return HttpResponse(stylesheet(f"#{digits}"), content_type="text/css")
