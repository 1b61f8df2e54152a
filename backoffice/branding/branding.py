from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline

from backoffice.base.model_admin import ShopAdmin, ShopInlineMixin
from backoffice.branding.branding_form import PICTURES, BrandingForm, MenuLinkForm
from branding.cache import forget_on_commit
from branding.models import Branding, MenuLink
from branding.selectors import BUSINESS_DETAILS
from core.db import release_connection
from core.errors import ShopError
from core.uploads import store_picture


class MenuInline(ShopInlineMixin, TabularInline):
    """The menu is part of the branding, so it has no permissions of its own."""

    model = MenuLink
    form = MenuLinkForm
    fields = ("label", "url", "position")
    extra = 1
    hide_title = True
    max_num = 12

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("branding.change_branding")

    has_add_permission = has_delete_permission = has_change_permission


@admin.register(Branding)
class BrandingAdmin(ShopAdmin):
    form = BrandingForm
    inlines = [MenuInline]
    fieldsets = [
        (None, {"fields": ["name", *PICTURES, "colour", "theme"]}),
        (_("Announcement"), {"fields": ["announcement", "announcement_link"]}),
        (
            _("Footer"),
            {
                "description": _(
                    "Shown on every page and in every mail. A shop in Korea must show its company "
                    "name, representative, registration numbers, address, phone and e-mail."
                ),
                "fields": [*BUSINESS_DETAILS, "other_details", "social_links"],
            },
        ),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one row, so its form stands in for the list."""
        return self.change_view(request, str(Branding.ONLY_ID))

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        Branding.objects.bulk_create([Branding()], ignore_conflicts=True)
        if request.method == "POST" and self.has_change_permission(request):
            _store_pictures(request)
        return super().changeform_view(request, *args, **kwargs)

    def render_change_form(self, request: Any, context: Any, *args: Any, **kwargs: Any) -> Any:
        context["show_save_and_continue"] = False
        return super().render_change_form(request, context, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        form.refused_files = getattr(request, "refused_files", {})
        return form

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        forget_on_commit()


def _store_pictures(request: Any) -> None:
    """Puts each chosen file's path into the form. It is slow, so it precedes the transaction."""
    request.POST, request.refused_files = request.POST.copy(), {}
    for name in PICTURES:
        if upload := request.FILES.get(f"{name}-file"):
            release_connection()
            try:
                request.POST[name] = store_picture(upload).path
                request.POST.pop(f"{name}-remove", None)
            except ShopError as refusal:
                request.refused_files[name] = refusal.detail
