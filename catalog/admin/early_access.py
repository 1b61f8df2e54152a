from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget

from catalog.cache import forget_on_commit
from catalog.early_access import MAX_EMAILS, read_emails, require_usable
from catalog.models import EarlyAccess
from core.admin_base import ShopAdmin
from core.errors import Invalid


class _EmailsField(forms.Field):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        try:
            return read_emails(value if isinstance(value, list) else [value or ""])
        except Invalid as refusal:
            raise forms.ValidationError(refusal.extra["errors"]["emails"]) from None


class EarlyAccessForm(forms.ModelForm):
    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        given = self.cleaned_data
        invites_anyone = any(given[name] for name in ("emails", "past_buyers", "code"))
        product = given.get("product") or self.instance.product
        try:
            require_usable(product, given["starts_at"], invites_anyone=invites_anyone)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.extra["errors"]) from None


@admin.register(EarlyAccess)
class EarlyAccessAdmin(ShopAdmin):
    form = EarlyAccessForm
    fields = ["product", "starts_at", "past_buyers", "emails", "code", "units"]
    autocomplete_fields = ["product"]
    list_display = ["product", "starts_at", "past_buyers", "units"]
    search_fields = ["product__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[EarlyAccess]:
        return super().get_queryset(request).select_related("product").defer("emails")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["product"] if obj else []

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "emails":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        advice = _(
            "Paste up to %(most)s, separated by lines, spaces, commas or semicolons. "
            "An address counts once its owner has verified it."
        )
        return _EmailsField(
            label=_("Email addresses"),
            required=False,
            widget=UnfoldAdminTextareaWidget,
            help_text=advice % {"most": f"{MAX_EMAILS:,}"},
        )

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        forget_on_commit()
