"""What a product's page offers besides its form: a preview, a copy and its orders."""

from typing import Any

from django import forms
from django.apps import apps
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.model_admin import ShopAdmin
from backoffice.base.submissions import save_once
from catalog.copies import duplicate_product
from catalog.models import Product
from core.errors import ShopError


class _CopyForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Title of the copy"), max_length=255)


class ProductToolsMixin(ShopAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.duplicate_view)
        own = path("<int:product_id>/duplicate/", view, name="catalog_product_duplicate")
        return [own, *super().get_urls()]

    def render_change_form(self, request: HttpRequest, context: Any, **kwargs: Any) -> Any:
        orders = self.admin_site.get_model_admin(apps.get_model("orders.Order"))
        context["may_see_orders"] = orders.has_view_permission(request)
        context["may_preview"] = settings.SHOP_STOREFRONT and self.has_view_permission(request)
        context["may_duplicate"] = self._may_duplicate(request)
        return super().render_change_form(request, context, **kwargs)

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        return _to_preview(request, obj) or super().response_add(request, obj, *args, **kwargs)

    def response_change(self, request: HttpRequest, obj: Any) -> Any:
        return _to_preview(request, obj) or super().response_change(request, obj)

    def duplicate_view(self, request: HttpRequest, product_id: int) -> HttpResponse:
        if not self._may_duplicate(request):
            raise PermissionDenied
        product = get_object_or_404(Product, pk=product_id)
        title = _("%(title)s (copy)") % {"title": product.title[:240]}
        form = _CopyForm(request.POST or None, initial={"title": title})
        if form.is_valid():
            try:
                location = self._copy_once(request, product, form.cleaned_data["title"])
                return HttpResponseRedirect(location)
            except ShopError as refusal:
                form.add_error("title", refusal.detail)
        context = {"title": _("Duplicate"), "opts": self.opts, "original": product, "form": form}
        context |= self.admin_site.each_context(request)
        return render(request, "admin/catalog/product/duplicate.html", context)

    def _may_duplicate(self, request: HttpRequest) -> bool:
        needed = ["catalog.add_product", "catalog.add_variant"]
        return request.user.has_perms(needed) and self.has_view_permission(request)

    def _copy_once(self, request: HttpRequest, product: Product, title: str) -> str:
        """The address of the copy."""

        def save() -> str:
            copy = duplicate_product(product_id=product.pk, title=title, actor=str(request.user))
            self.log_addition(request, copy, [{"added": {}}])
            return reverse("admin:catalog_product_change", args=[copy.pk])

        location, first = save_once(request, save)
        if first:
            messages.success(request, _("This is the copy. It is a draft, and has no stock yet."))
        else:
            messages.info(request, self.already_saved_message)
        return location


def _to_preview(request: HttpRequest, product: Product) -> HttpResponse | None:
    if "_preview" in request.POST and settings.SHOP_STOREFRONT:
        return HttpResponseRedirect(reverse("storefront:preview", args=[product.pk]))
    return None
