"""The two forms that stand on an order's page itself: a staff note, and clearing its flag."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from backoffice.base.model_admin import ShopAdmin
from backoffice.base.submissions import form_token
from core.errors import ShopError
from core.idempotency import fingerprint
from core.permissions import has_any_perm
from orders import services
from orders.models import Order
from orders.permissions import AMEND, WRITE_NOTES


class StaffNotesAdmin(ShopAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.notes_view)
        return [path("<int:order_id>/notes/", view, name="orders_notes"), *super().get_urls()]

    def notes_view(self, request: HttpRequest, order_id: int) -> HttpResponse:
        if not has_any_perm(request.user, WRITE_NOTES):
            raise PermissionDenied
        order = get_object_or_404(Order, pk=order_id)
        back = HttpResponseRedirect(reverse("admin:orders_order_change", args=[order.pk]))
        if request.method != "POST":
            return back
        text = request.POST.get("staff_note", "")
        try:
            # With the text in the key, a page reached by Back can still add a different note.
            key = fingerprint(str(form_token(request)), text)
            _note, added = services.add_staff_note(
                order_id=order.pk, request_id=key, text=text, actor=str(request.user)
            )
        except ShopError as refusal:
            [why] = refusal.extra.get("errors", {}).get("text", [refusal.detail])
            context = {
                **self.admin_site.each_context(request),
                **{"opts": self.opts, "title": str(order), "order": order, "original": order},
                **{"typed_note": text, "note_error": why},
            }
            return TemplateResponse(request, "admin/orders/notes.html", context)
        if added:
            messages.success(request, _("The note was added."))
        else:
            messages.info(request, self.already_saved_message)
        return back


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
