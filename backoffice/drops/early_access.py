"""The form for early access."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold import widgets

from backoffice.base.model_admin import ShopAdmin, time_zone_note
from backoffice.files.forms import ReadingForm
from catalog.early_access import MAX_EMAILS, announce_terms, read_emails, require_usable
from catalog.models import EarlyAccess
from core.errors import Invalid
from spreadsheets.mailing_lists import EMAIL, read_mailing_list
from spreadsheets.tables import BadFile, ReadOptions

# The file is read while the merchant waits. Ten thousand contacts take a few megabytes.
MAX_MEGABYTES = 10
_PROBLEMS_SHOWN = 5


class _EmailsField(forms.Field):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        try:
            return read_emails(value if isinstance(value, list) else [value or ""])
        except Invalid as refusal:
            raise forms.ValidationError(refusal.extra["errors"]["emails"]) from None


class EarlyAccessForm(forms.ModelForm):
    file = forms.FileField(
        label=_("Add addresses from a file"),
        required=False,
        widget=widgets.UnfoldAdminFileFieldWidget,
        help_text=_("CSV, xlsx or plain text, such as a mailing tool's export."),
    )
    column = forms.CharField(
        label=_("Column"),
        required=False,
        max_length=200,
        widget=widgets.UnfoldAdminTextInputWidget,
        help_text=_("The header of the addresses, if it is not a usual one such as Email."),
    )
    encoding = ReadingForm.base_fields["encoding"]
    sheet = ReadingForm.base_fields["sheet"]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("file"):
            self._add_uploaded()
        if self.errors:
            return
        given = self.cleaned_data
        invites_anyone = any(given[name] for name in ("emails", "past_buyers", "code"))
        product = given.get("product") or self.instance.product
        try:
            require_usable(product, given["starts_at"], invites_anyone=invites_anyone)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.extra["errors"]) from None

    def _add_uploaded(self) -> None:
        given = self.cleaned_data
        try:
            uploaded = self._read_file()
            given["emails"] = read_emails([*given.get("emails", []), *uploaded])
        except BadFile as refusal:
            self.add_error("file", forms.ValidationError(refusal.problems[:_PROBLEMS_SHOWN]))
        except Invalid as refusal:
            self.add_error("file", refusal.extra["errors"]["emails"])
        else:
            # A browser forgets the file if the form comes back, so its addresses go in the box.
            typed = [self.data.get("emails", "")] if "emails" in self.errors else []
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["emails"] = "\n".join([*typed, *given["emails"]])

    def _read_file(self) -> list[str]:
        given = self.cleaned_data
        if given["file"].size > MAX_MEGABYTES * 2**20:
            message = _("The file is larger than %(most)d MB. Delete the other columns.")
            raise BadFile(message % {"most": MAX_MEGABYTES})
        options = ReadOptions(
            encoding=given.get("encoding") or "utf-8",
            sheet=given.get("sheet", ""),
            columns={EMAIL: given["column"]} if given.get("column") else {},
        )
        given["file"].seek(0)  # A refused form is checked a second time.
        return read_mailing_list(given["file"], options)


@admin.register(EarlyAccess)
class EarlyAccessAdmin(ShopAdmin):
    form = EarlyAccessForm
    autocomplete_fields = ["product"]
    list_display = ["product", "starts_at", "past_buyers", "units"]
    search_fields = ["product__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[EarlyAccess]:
        return super().get_queryset(request).select_related("product").defer("emails")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        terms = ["product", "starts_at", "past_buyers", "code", "units", "emails"]
        described = {"description": time_zone_note()}
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": terms, **described})]
        reading = {"classes": ["collapse"], "fields": ["column", "encoding", "sheet"]}
        return [
            (None, {"fields": [*terms, "file"], **described}),
            (_("If the file is not understood"), reading),
        ]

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
            widget=widgets.UnfoldAdminTextareaWidget,
            help_text=advice % {"most": f"{MAX_EMAILS:,}"},
        )

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        announce_terms(obj.product)
        if form.cleaned_data["file"]:
            text = ngettext(
                "The file was read. The list now has %(count)d address.",
                "The file was read. The list now has %(count)d addresses.",
                len(obj.emails),
            )
            messages.info(request, text % {"count": len(obj.emails)})

    def delete_model(self, request: HttpRequest, obj: EarlyAccess) -> None:
        super().delete_model(request, obj)
        announce_terms(obj.product)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[EarlyAccess]) -> None:
        for access in queryset:
            self.delete_model(request, access)
