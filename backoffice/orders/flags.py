"""Clearing the flag of an order whose money moved outside the shop."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from backoffice.base.model_admin import ShopAdmin
from core.errors import ShopError
from core.permissions import has_any_perm
from orders import services
from orders.models import Order
from orders.permissions import AMEND


class _ClearForm(forms.Form):
    version = forms.IntegerField()


class FlagAdmin(ShopAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.clear_flag_view))
        route = path("<int:order_id>/clear-flag/", view, name="orders_order_clear_flag")
        return [route, *super().get_urls()]

    def clear_flag_view(self, request: HttpRequest, order_id: int) -> HttpResponse:
        if not has_any_perm(request.user, AMEND):
            raise PermissionDenied
        order, form = get_object_or_404(Order, pk=order_id), _ClearForm(request.POST)
        if not form.is_valid():
            raise BadRequest
        try:
            if services.clear_flag(order_id=order.pk, actor=str(request.user), **form.cleaned_data):
                messages.success(request, _("The flag is cleared."))
            else:
                messages.warning(request, _("The flag has been cleared already."))
        except ShopError as refusal:
            messages.error(request, refusal.detail)
        return redirect("admin:orders_order_change", order.pk)
