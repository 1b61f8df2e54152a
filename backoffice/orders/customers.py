"""A customer's page, with their orders. A guest has one too."""

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from accounts.models import User
from backoffice.base.model_admin import ShopAdmin
from backoffice.orders.order_badges import order_badges, with_badge_facts
from core.permissions import has_any_perm
from orders.models.choices import PAID_STATUSES, REPLACEMENT_ORIGINS
from orders.permissions import SEE_AMOUNTS
from orders.search.finding import addresses_of, orders_of_person

ORDERS_ON_A_PAGE = 50


class CustomerPageAdmin(ShopAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.customer_view)
        route = path("customers/<int:customer_id>/", view, name="orders_customer")
        return [route, *super().get_urls()]

    def customer_view(self, request: HttpRequest, customer_id: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        sees_accounts = has_any_perm(request.user, ["accounts.view_user", "accounts.change_user"])
        # Without that permission, counting up the ids must not reveal people who never ordered.
        known = User.objects.all() if sees_accounts else User.objects.exclude(orders=None)
        customer = get_object_or_404(known, pk=customer_id)
        emails = addresses_of(customer)
        orders = orders_of_person(customer, emails)
        listed = with_badge_facts(orders).prefetch_related("lines")
        page = Paginator(listed, ORDERS_ON_A_PAGE).get_page(request.GET.get("p"))
        bought = orders.filter(status__in=PAID_STATUSES).exclude(origin__in=REPLACEMENT_ORIGINS)
        sums = bought.values("currency").annotate(count=Count("pk"), amount=Sum("total"))
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": emails[0] if emails else str(customer),
            "customer": customer,
            "emails": emails,
            "page": page,
            "rows": [(order, order_badges(order)) for order in page],
            "paid": sums.order_by("currency"),
            "latest_addressed": orders.filter(customer=customer, address__isnull=False).first(),
            "sees_amounts": has_any_perm(request.user, SEE_AMOUNTS),
            "sees_accounts": sees_accounts,
        }
        return TemplateResponse(request, "admin/orders/customer.html", context)
