"""Staff look a person up by e-mail address, and export or erase what is found."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.widgets import UnfoldAdminEmailInputWidget

from backoffice.base.model_admin import ReadOnlyMixin, ShopAdmin
from core.errors import ShopError
from privacy import permissions
from privacy.erasing import erase_by_email
from privacy.exporting import as_download, export
from privacy.models import Erasure
from privacy.open_business import preview
from privacy.subjects import Subject


class PersonForm(forms.Form):
    # Posted, so that the address stays out of the web server's log.
    email = forms.EmailField(
        label=gettext_lazy("E-mail address"), max_length=254, widget=UnfoldAdminEmailInputWidget
    )


@admin.register(Erasure)
class ErasureAdmin(ReadOnlyMixin, ShopAdmin):
    actions = None

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return any(map(request.user.has_perms, [permissions.ERASE, permissions.EXPORT]))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        may = {
            "erase": request.user.has_perms(permissions.ERASE),
            "export": request.user.has_perms(permissions.EXPORT),
        }
        if not any(may.values()) or any(job in request.POST and not may[job] for job in may):
            raise PermissionDenied
        form, found = PersonForm(request.POST or None), {}
        if form.is_valid():
            email = form.cleaned_data["email"]
            if "export" in request.POST:
                return as_download(export(Subject.of_email(email), for_staff=True))
            if "erase" in request.POST and _erase(request, email):
                return redirect(request.path)
            found = _look_up(email)
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": _("Personal data"),
            "form": form,
            "may": may,
            "found": found,
            "erasures": Erasure.objects.order_by("-pk")[:20],
        }
        return TemplateResponse(request, "admin/privacy/personal_data.html", context)


def _look_up(email: str) -> dict[str, Any]:
    subject = Subject.of_email(email)
    return {
        "email": email.lower(),
        "has_data": subject.has_data(),
        "account": subject.accounts().first(),
        "preview": preview(subject),
    }


def _erase(request: HttpRequest, email: str) -> bool:
    if "understood" not in request.POST:
        messages.error(request, _("Nothing was erased. Tick the box first."))
        return False
    try:
        erasure = erase_by_email(email=email, actor=str(request.user))
    except ShopError as refusal:
        messages.error(request, refusal.detail)
        return False
    if erasure:
        text = _("The data has been erased. Orders that no longer name anyone: %(count)d.")
        messages.success(request, text % {"count": len(erasure.order_ids)})
    else:
        messages.info(request, _("There is nothing left to erase under this address."))
    return True
