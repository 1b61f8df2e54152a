import json
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from core.admin_base import ShopAdmin
from core.permissions import has_any_perm
from orders.addresses import problems_in_words
from orders.admin import order_actions
from orders.models import Order
from orders.permissions import CANCEL, FULFIL, SEE_AMOUNTS

# "Select all" can mean every order the shop has, and each is listed for confirmation.
MOST_TO_CANCEL = 5000

_BUTTONS = {
    "pack": (order_actions.pack, FULFIL),
    "ship": (order_actions.ship, FULFIL),
    "cancel": (order_actions.cancel, CANCEL),
}


class OrderPageAdmin(ShopAdmin):
    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        order = self.get_object(request, object_id)
        if order is None:
            return super().change_view(request, object_id, *args, **kwargs)  # Says that it is gone.
        if request.method == "POST":
            button, needed = _BUTTONS.get(request.POST.get("act", ""), (None, ()))
            if button is None or not has_any_perm(request.user, needed):
                raise PermissionDenied
            button(request, [order])
            return HttpResponseRedirect(request.get_full_path())
        return self._page(
            request,
            "order",
            title=str(order),
            original=order,
            order=order,
            address_problems=problems_in_words(order.address) if order.address else [],
            metadata=json.dumps(order.metadata, indent=2, ensure_ascii=False),
            returns=order.returns.prefetch_related("lines__line"),
            sees_amounts=has_any_perm(request.user, SEE_AMOUNTS),
            may_fulfil=has_any_perm(request.user, FULFIL),
            may_cancel=has_any_perm(request.user, CANCEL),
        )

    def confirm_and_cancel(
        self, request: HttpRequest, orders: QuerySet[Order]
    ) -> HttpResponse | None:
        if "refunding" in request.POST:
            order_actions.cancel(request, orders)
            return None
        chosen = list(orders[: MOST_TO_CANCEL + 1])
        if len(chosen) > MOST_TO_CANCEL:
            message = _("Nothing was changed. Cancel up to %(most)d orders at a time.")
            messages.error(request, message % {"most": MOST_TO_CANCEL})
            return None
        final = {Order.Status.SHIPPED, Order.Status.CANCELLED}
        refunding = set(filter(order_actions.is_refundable, chosen))
        return self._page(
            request,
            "confirm_cancel",
            title=_("Cancel and refund"),
            orders=chosen,
            cancelling={order for order in chosen if order.status not in final},
            refunding=refunding,
            sum=sum(order.total for order in refunding),
        )

    def _page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, f"admin/orders/{template}.html", shared | context)
