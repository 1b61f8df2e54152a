from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from core.admin_base import LongListMixin, ReadOnlyMixin, ShopAdmin, act_on_each
from core.errors import Invalid
from core.money import format_money
from orders import services
from orders.models import Order, Return

_DONE = {"pack": "Now packing", "ship": "Shipped", "cancel": "Cancelled"}


def order_link(order_id: int) -> str:
    url = reverse("admin:orders_order_change", args=[order_id])
    return format_html('<a class="shop-link" href="{}">Order {}</a>', url, order_id)


def status_badge(record: Order | Return) -> str:
    label = record.get_status_display()
    return format_html('<span class="shop-badge {}">{}</span>', record.status, label)


@admin.register(Order)
class OrderAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    """No form edits an order. Every change is an action, through the services."""

    list_display = ["__str__", "email", "state", "amount", "created_at"]
    list_filter = ["status"]
    search_fields = ["id"]
    search_help_text = "Order number or e-mail address"
    sortable_by = ()
    actions = ["pack", "ship", "cancel"]

    @admin.display(description="Status")
    def state(self, order: Order) -> str:
        return status_badge(order)

    @admin.display(description="Total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        # Exact matches only, since anything else would read every order.
        term = search_term.strip().lower().removeprefix("order").strip(" #")
        if term.isdecimal() and len(term) < 19:
            return queryset.filter(pk=int(term)), False
        email = search_term.strip().lower()
        return queryset.filter(customer__email=email) if email else queryset, False

    def has_act_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.change_order")

    @admin.action(description="Start packing", permissions=["act"])
    def pack(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._act(request, "pack", orders)

    @admin.action(description="Ship", permissions=["act"])
    def ship(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._act(request, "ship", orders)

    @admin.action(description="Cancel and refund", permissions=["act"])
    def cancel(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._act(request, "cancel", orders)

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        order = self.get_object(request, object_id)
        if order is None:
            raise Http404
        if request.method == "POST":
            if not self.has_act_permission(request) or request.POST.get("act") not in _DONE:
                raise PermissionDenied
            self._act(request, request.POST["act"], Order.objects.filter(pk=order.pk))
            return HttpResponseRedirect(request.get_full_path())
        context = {
            **self.admin_site.each_context(request),
            "title": str(order),
            "opts": self.opts,
            "original": order,
            "order": order,
            "returns": order.returns.prefetch_related("lines__line"),
        }
        return TemplateResponse(request, "admin/orders/order.html", context)

    def _act(self, request: HttpRequest, act: str, orders: QuerySet[Order]) -> None:
        actor, tracking_number = str(request.user), request.POST.get("tracking_number", "").strip()

        def perform(order_id: int) -> None:
            if act == "pack":
                services.pack_order(order_id=order_id, actor=actor)
            elif act == "cancel":
                services.cancel_order_as_staff(order_id=order_id, actor=actor)
            elif "\x00" in tracking_number:
                raise Invalid.field("tracking_number", "Use printable characters.")
            else:
                services.ship_order(order_id=order_id, actor=actor, tracking_number=tracking_number)

        act_on_each(request, orders.values_list("pk", flat=True), perform, done=_DONE[act])
