"""Where gateways reach the shop: their webhooks, and the buyers whom they send back."""

from uuid import UUID

from django.core.exceptions import RequestDataTooBig
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

from core.errors import NotFound, ShopError
from core.problems import handle_exception
from orders import services
from orders.selectors import order_url
from payments.trial import relay


@csrf_exempt
@require_POST
def gateway_webhook(request: HttpRequest, gateway: str) -> HttpResponse:
    try:
        services.receive_webhook(gateway=gateway, body=request.body, headers=request.headers)
    except (ShopError, Error, RequestDataTooBig) as error:
        return _problem(error)
    return JsonResponse({"received": True})


@never_cache
@require_GET
def payment_return(request: HttpRequest, payment_id: UUID) -> HttpResponse:
    """Needs no sign-in, as a banking app may open it in another browser. It reveals no order."""
    try:
        order = services.return_from_gateway(payment_id=payment_id, details=request.GET.dict())
    except (ShopError, Error) as error:
        if isinstance(error, NotFound) and relay.note_return(payment_id, request.GET.dict()):
            return _plain(_("This was a test payment. The check goes on in your terminal."))
        return _problem(error)
    if url := order_url(order, "payment_return"):
        return HttpResponseRedirect(url)
    return _plain(
        _("%(order)s is %(status)s.")
        % {"order": order, "status": order.get_status_display().lower()}
    )


def _plain(text: str) -> HttpResponse:
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


def _problem(error: Exception) -> HttpResponse:
    if response := handle_exception(error, {}):
        return response
    raise error
