"""A product's page for staff who may only look. Django would show them HTML and JSON as stored."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from unfold.admin import StackedInline

from backoffice.base.model_admin import ShopAdmin
from backoffice.catalog.forms import OptionsField, options_in_order
from catalog.models import LimitBy, Product, Variant

_READABLE = {
    "description": "readable_description",
    "limit_by": "readable_limit_by",
    "options": "readable_options",
}


class ReadableProductMixin(ShopAdmin):
    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [
            *super().get_readonly_fields(request, obj),
            "readable_description",
            "readable_limit_by",
        ]

    @admin.display(description=_("Description"))
    def readable_description(self, product: Product) -> str:
        html = mark_safe(product.safe_description)
        return format_html('<div class="product-description">{}</div>', html) if html else ""

    @admin.display(description=_("Count as one person"))
    def readable_limit_by(self, product: Product) -> str:
        return ", ".join(str(each.label) for each in LimitBy if each in product.limit_by)


class ReadableVariantsMixin(StackedInline):
    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fields, products = (
            super().get_fields(request, obj),
            self.admin_site.get_model_admin(Product),
        )
        may_edit = self.has_add_permission(request, obj) or self.has_change_permission(request, obj)
        if obj is None or (may_edit and products.has_change_permission(request, obj)):
            return fields
        return _readable(fields)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*super().get_readonly_fields(request, obj), "readable_options"]

    @admin.display(description=_("Options"))
    def readable_options(self, variant: Variant) -> str:
        # Django also draws a blank row, which has no product yet.
        return str(OptionsField().prepare_value(options_in_order(variant))) if variant.pk else ""


def readable_fieldsets(fieldsets: Any) -> list[Any]:
    return [(name, {**each, "fields": _readable(each["fields"])}) for name, each in fieldsets]


def _readable(fields: Iterable[Any]) -> list[Any]:
    return [
        _READABLE.get(each, each) if isinstance(each, str) else _readable(each) for each in fields
    ]
