from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminIntegerFieldWidget

from backoffice.base.fields import RichTextWidget
from backoffice.base.model_admin import ShopAdmin
from backoffice.base.pictures import PictureFieldsMixin
from branding.home import store_default_sections
from branding.links import completed, is_link
from branding.models import HomeSection
from catalog.cache import forget_on_commit

_WRITTEN_FIELDS = ["text", "picture", "picture_alt", "button", "link"]


class SectionForm(forms.ModelForm):
    class Meta:
        help_texts = {
            "kind": _(
                "A campaign is a picture across the whole page. A section with nothing to show, "
                "such as past drops before your first, is left out."
            ),
            "picture": _("For a campaign, choose a wide one of at least 2,000 pixels."),
            "picture_alt": _("Describes the picture to people who cannot see it."),
            "link": _(
                "Such as /collections/all/. While it leads to a draft or to a drop that is not "
                "announced, the whole section stays hidden."
            ),
            "position": _("Lower numbers come first. Leave it empty to put the section last."),
        }

    def clean_link(self) -> str:
        """A field that this kind hides could not show its error."""
        link = completed(self.cleaned_data["link"])
        return link if is_link(link) or self._is_written else ""

    def clean(self) -> dict[str, Any] | None:
        given = self.cleaned_data
        if given.get("kind") == HomeSection.Kind.COLLECTION:
            self._require("collection", _("Choose the collection to show."))
        if self._is_written:
            self._require("heading", _("Give this section a heading."))
            if given.get("button"):
                self._require("link", _("Say where the button leads."))
            if given.get("link"):
                self._require("button", _("Give the button a label, or remove its link."))
        return super().clean()

    @property
    def _is_written(self) -> bool:
        return HomeSection(kind=self.cleaned_data.get("kind", "")).is_written

    def _require(self, name: str, message: Any) -> None:
        if not (self.cleaned_data.get(name) or name in self.errors):
            self.add_error(name, message)


@admin.register(HomeSection)
class HomeSectionAdmin(PictureFieldsMixin, ShopAdmin):
    form = SectionForm
    list_display = ["name", "kind", "position", "is_published", "preview"]
    list_editable = ["position"]
    list_select_related = ["collection"]
    sortable_by = ()
    fields = ["kind", "heading", "collection", *_WRITTEN_FIELDS, "position", "is_published"]
    conditional_fields = {
        "heading": "kind != 'next_drop'",
        "collection": "kind == 'collection'",
        **dict.fromkeys(_WRITTEN_FIELDS, "['campaign', 'text'].includes(kind)"),
    }
    picture_fields = ["picture"]
    formfield_overrides = {models.TextField: {"widget": RichTextWidget}}
    compressed_fields = False

    @admin.display(description=_("Section"))
    def name(self, section: HomeSection) -> str:
        return str(section)

    @admin.display(description=_("Preview"))
    def preview(self, section: HomeSection) -> str:
        url = self.get_view_on_site_url(section)
        return (
            format_html('<a class="shop-link" href="{}">{}</a>', url, _("Preview")) if url else ""
        )

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_add_permission(request):
            store_default_sections()
        return super().changelist_view(request, {"title": _("Home page"), **(extra_context or {})})

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        position = UnfoldAdminIntegerFieldWidget({"aria-label": _("Position")})
        return super().get_changelist_form(request, widgets={"position": position}, **kwargs)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.has_add_permission(request):
            store_default_sections()
        return super().add_view(request, *args, **kwargs)

    def get_view_on_site_url(self, obj: HomeSection | None = None) -> str | None:
        return reverse("storefront:home-preview") if obj and settings.SHOP_STOREFRONT else None

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        forget_on_commit()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        forget_on_commit()

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        super().delete_queryset(request, queryset)
        forget_on_commit()
