"""The page on which staff see who holds most of a product unpaid, and release it."""

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.errors import ShopError
from core.permissions import has_any_perm
from orders.changes.hoards import find_hoards, release_hoard
from orders.permissions import CANCEL, SEE_AMOUNTS


def hoards_view(request: HttpRequest) -> HttpResponse:
    is_post = request.method == "POST"
    if not has_any_perm(request.user, CANCEL if is_post else SEE_AMOUNTS):
        raise PermissionDenied
    if is_post:
        _release(request)
        return HttpResponseRedirect(request.path)
    context = {
        **admin.site.each_context(request),
        "title": _("Hoards"),
        "hoards": [hoard for hoard in find_hoards() if hoard.orders],
        "may_release": has_any_perm(request.user, CANCEL),
    }
    return TemplateResponse(request, "admin/orders/hoards.html", context)


def _release(request: HttpRequest) -> None:
    given = request.POST.get("order", "")
    order_id = int(given) if given.isdecimal() and len(given) < 19 else 0
    try:
        count = release_hoard(order_id=order_id, actor=str(request.user))
    except ShopError as refusal:
        messages.error(request, refusal.detail)
        return
    if count:
        text = ngettext(
            "Cancelled %(count)d unpaid order.", "Cancelled %(count)d unpaid orders.", count
        )
        messages.success(request, text % {"count": count})
    else:
        messages.info(request, _("That hoard has already ended."))
