from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from catalog.models import Product
from core.admin_base import LongListMixin, ReadOnlyMixin
from core.money import format_money
from core.permissions import has_any_perm
from orders.addresses import problems_in_words
from orders.admin import order_actions
from orders.admin.order_page import OrderPageAdmin
from orders.admin.ship_dates import ship_date_view
from orders.lookalikes import lookalike_orders
from orders.models import Order, Return
from orders.permissions import CANCEL, FULFIL, SEE_AMOUNTS, SEE_PARCELS
from orders.selectors import HAS_PARCEL

GROUPS_ON_A_PAGE = 50


def order_link(order_id: int) -> str:
    url = reverse("admin:orders_order_change", args=[order_id])
    return format_html('<a class="shop-link" href="{}">Order {}</a>', url, order_id)


def status_badge(record: Order | Return) -> str:
    label = record.get_status_display()
    return format_html('<span class="shop-badge {}">{}</span>', record.status, label)


class ParcelFilter(admin.SimpleListFilter):
    title = gettext_lazy("parcel")
    parameter_name = "parcel"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", _("Something to ship")), ("no", _("Nothing to ship"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        wanted = {"yes": HAS_PARCEL, "no": ~HAS_PARCEL}.get(self.value() or "")
        return queryset if wanted is None else queryset.filter(wanted)


@admin.register(Order)
class OrderAdmin(ReadOnlyMixin, LongListMixin, OrderPageAdmin):
    """No form edits an order. Every change is an action, through the services."""

    list_display = ["__str__", "email", "state", "amount", "created_at"]
    list_filter = ["status", ParcelFilter]
    search_fields = ["id"]
    search_help_text = "Order number or e-mail address"
    sortable_by = ()
    actions = ["pack", "ship", "cancel"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Order]:
        return super().get_queryset(request).annotate(requires_shipping=HAS_PARCEL)

    @admin.display(description="Status")
    def state(self, order: Order) -> str:
        remarks = []
        if order.status in {Order.Status.PAID, Order.Status.PACKING}:
            if not order.requires_shipping:
                remarks.append(("", _("Nothing to ship")))
            elif order.address and problems_in_words(order.address):
                remarks.append(("pending", _("Check the address")))
            if order.note:
                remarks.append(("", _("Note")))
        badges = [(order.status, order.status_label), *remarks]
        return format_html_join(" ", '<span class="shop-badge {}">{}</span>', badges)

    @admin.display(description="Total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        # Exact matches only, since anything else would read every order.
        term = search_term.strip().lower().removeprefix("order").strip(" #")
        if term.isdecimal() and len(term) < 19:
            return queryset.filter(pk=int(term)), False
        email = search_term.strip().lower()
        accounts = list(User.objects.filter(email=email))
        return queryset.filter(
            Q(email=email) | Q(customer__in=accounts)
        ) if email else queryset, False

    def get_list_display(self, request: HttpRequest) -> list[str]:
        hidden = [] if has_any_perm(request.user, SEE_AMOUNTS) else ["amount"]
        return [column for column in self.list_display if column not in hidden]

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        # A filter such as total__gt would give an amount away.
        open_to_user = lookup in {"status__exact", "parcel"} or has_any_perm(
            request.user, SEE_AMOUNTS
        )
        return open_to_user and super().lookup_allowed(lookup, value, request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return has_any_perm(request.user, [*SEE_PARCELS, *SEE_AMOUNTS])

    def has_fulfil_permission(self, request: HttpRequest) -> bool:
        return has_any_perm(request.user, FULFIL)

    def has_cancel_permission(self, request: HttpRequest) -> bool:
        return has_any_perm(request.user, CANCEL)

    @admin.action(description="Start packing", permissions=["fulfil"])
    def pack(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        order_actions.pack(request, orders)

    @admin.action(description="Ship", permissions=["fulfil"])
    def ship(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        order_actions.ship(request, orders)

    @admin.action(description="Cancel and refund", permissions=["cancel"])
    def cancel(self, request: HttpRequest, orders: QuerySet[Order]) -> HttpResponse | None:
        return self.confirm_and_cancel(request, orders)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.alike_view)
        move = self.admin_site.admin_view(ship_date_view)
        return [
            path("alike/<int:product_id>/", view, name="orders_alike"),
            path("ship-date/<int:product_id>/", move, name="orders_ship_date"),
            *super().get_urls(),
        ]

    def alike_view(self, request: HttpRequest, product_id: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        product = get_object_or_404(Product, pk=product_id)
        groups = Paginator(lookalike_orders(product.pk), GROUPS_ON_A_PAGE)
        title = _("Orders of %(product)s that look alike") % {"product": product}
        return self._page(request, "alike", title=title, page=groups.get_page(request.GET.get("p")))
