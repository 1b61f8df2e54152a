from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from drops import services
from drops.emails import customer_id_in


@csrf_exempt  # Mail programs post here with no cookie (RFC 8058). The signed token is the proof.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, because scanners follow the links in a mail."""
    try:
        customer_id = customer_id_in(token)
    except signing.BadSignature:
        raise Http404 from None
    if is_done := request.method == "POST":
        services.unsubscribe(customer_id=customer_id)
    return render(request, "drops/unsubscribe.html", {"is_done": is_done})
