"""What a product's page offers besides its form: a preview, a copy and its orders."""

from datetime import datetime
from typing import Any

from django import forms
from django.apps import apps
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.model_admin import ShopAdmin, time_zone_note
from backoffice.base.submissions import save_once
from catalog.copies import duplicate_product, is_timed_sale
from catalog.handles import title_of_copy
from catalog.models import Product
from core.errors import ShopError


class _CopyForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Title of the copy"), max_length=255)
    opens_at = forms.DateTimeField(
        label=gettext_lazy("Sale starts at"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
    )

    def __init__(self, data: Any, original: Product) -> None:
        super().__init__(data, initial={"title": title_of_copy(original.title)})
        if not is_timed_sale(original):
            del self.fields["opens_at"]

    def clean_opens_at(self) -> datetime | None:
        opens_at: datetime | None = self.cleaned_data["opens_at"]
        if opens_at and opens_at <= timezone.now():
            raise forms.ValidationError(_("That time has passed."))
        return opens_at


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
        # A copy starts out paused, which is easily forgotten once it has an opening.
        if obj.paused and obj.sale_starts_at and obj.sale_starts_at > timezone.now():
            text = _("%(title)s is paused, so its sale will not open until you resume it.")
            messages.warning(request, text % {"title": obj.title})
        return _to_preview(request, obj) or super().response_change(request, obj)

    def duplicate_view(self, request: HttpRequest, product_id: int) -> HttpResponse:
        if not self._may_duplicate(request):
            raise PermissionDenied
        product = get_object_or_404(Product, pk=product_id)
        form = _CopyForm(request.POST or None, product)
        if form.is_valid():
            try:
                location = self._copy_once(request, product, form.cleaned_data)
                return HttpResponseRedirect(location)
            except ShopError as refusal:
                form.add_error("title", refusal.detail)
        context = {"title": _("Duplicate"), "opts": self.opts, "original": product, "form": form}
        context |= self.admin_site.each_context(request) | {"time_zone_note": time_zone_note()}
        return render(request, "admin/catalog/product/duplicate.html", context)

    def _may_duplicate(self, request: HttpRequest) -> bool:
        needed = ["catalog.add_product", "catalog.add_variant"]
        return request.user.has_perms(needed) and self.has_view_permission(request)

    def _copy_once(self, request: HttpRequest, product: Product, typed: dict[str, Any]) -> str:
        """The address of the copy."""
        made = []

        def save() -> str:
            copy = duplicate_product(product_id=product.pk, actor=str(request.user), **typed)
            self.log_addition(request, copy, [{"added": {}}])
            made.append(copy)
            return reverse("admin:catalog_product_change", args=[copy.pk])

        location, first = save_once(request, save)
        if first:
            messages.success(request, _("This is the copy. It is a draft, and has no stock yet."))
            if made[0].paused:
                text = _("It is paused, so that publishing it does not put it on sale at once.")
                messages.warning(request, text)
        else:
            messages.info(request, self.already_saved_message)
        return location


def _to_preview(request: HttpRequest, product: Product) -> HttpResponse | None:
    if "_preview" in request.POST and settings.SHOP_STOREFRONT:
        return HttpResponseRedirect(reverse("storefront:preview", args=[product.pk]))
    return None
