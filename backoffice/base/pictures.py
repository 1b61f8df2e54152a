"""Uploading pictures: into a form's field, and from the rich-text editor."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.db.models import Field
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.db import release_connection
from core.errors import Forbidden, Invalid, ShopError
from core.permissions import has_any_perm
from core.problems import problem_response
from core.uploads import ACCEPTED_TYPES, Picture, store_picture

_WRITING_RICH_TEXT = [
    model.replace(".", f".{verb}_")
    for model in [
        *("catalog.product", "catalog.collection", "catalog.drop"),
        *("branding.page", "branding.homesection", "branding.sizeguide"),
    ]
    for verb in ["add", "change"]
]


class PictureInput(forms.Widget):
    """Carries the path of a stored picture, so that an upload outlives an error in the form."""

    template_name = "admin/branding/picture_input.html"
    needs_multipart_form = True

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        picture = Picture.at(value or "")
        shown = {"address": picture.copy_url(480) if picture else value, "accepted": ACCEPTED_TYPES}
        return super().get_context(name, value, attrs) | shown

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        return "" if f"{name}-remove" in data else data.get(name)


class PictureFieldsMixin:
    """Gives each of `picture_fields`, which hold the paths of uploads, a file input."""

    picture_fields: Sequence[str] = ()
    deletes_unused_pictures = True

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name in self.picture_fields:
            kwargs["widget"] = PictureInput
        return super().formfield_for_dbfield(db_field, request, **kwargs)  # type: ignore[misc]

    def changeform_view(self: Any, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        may_write = self.has_change_permission(request) or self.has_add_permission(request)
        if request.method == "POST" and may_write:
            self._store_pictures(request)
        return super().changeform_view(request, *args, **kwargs)  # type: ignore[misc]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        names, refused = self.picture_fields, getattr(request, "refused_files", {})

        class PictureForm(super().get_form(request, *args, **kwargs)):  # type: ignore[misc]
            def clean(self) -> Any:
                for name in names:
                    path = self.cleaned_data.get(name)
                    if name in refused:
                        self.add_error(name, refused[name])
                    elif path and path != self.initial.get(name) and not Picture.at(path):
                        self.add_error(name, _("Choose the picture again."))
                return super().clean()

        return PictureForm

    def _store_pictures(self, request: Any) -> None:
        """Puts each chosen file's path into the form. It is slow, so no transaction is open yet."""
        request.POST, request.refused_files = request.POST.copy(), {}
        for name in self.picture_fields:
            if upload := request.FILES.get(f"{name}-file"):
                release_connection()
                try:
                    picture = store_picture(upload, delete_when_unused=self.deletes_unused_pictures)
                except ShopError as refusal:
                    request.refused_files[name] = refusal.detail
                else:
                    request.POST[name] = picture.path
                    request.POST.pop(f"{name}-remove", None)


@require_POST
def upload_from_editor(request: HttpRequest) -> JsonResponse:
    try:
        if not has_any_perm(request.user, _WRITING_RICH_TEXT):
            raise Forbidden
        if "file" not in request.FILES:
            raise Invalid(_("Choose a photo."))
        picture = store_picture(request.FILES.getlist("file")[0], delete_when_unused=True)
    except ShopError as refusal:
        return problem_response(refusal)
    return JsonResponse({"path": picture.path}, status=201)
