from typing import Any

from allauth.core import context
from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.models import User
from branding.consent import MAX_VERSION, record_sign_up, require_in_force, ticked_in
from branding.selectors import current_pages
from core.errors import Invalid, ShopError


class _ConsentBox(forms.Widget):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        shown = {"shop_pages": current_pages(), "has_storefront": settings.SHOP_STOREFRONT}
        return render_to_string("branding/consent.html", {**shown, "ticked": value})


class ConsentForm(forms.Form):
    """allauth builds every sign-up form on this: with a password, with a provider, and for apps."""

    terms_version = forms.IntegerField(
        min_value=1,
        max_value=MAX_VERSION,
        required=False,
        help_text="The version of the terms that the person was shown and accepted.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from accounts.adapter import is_headless  # It imports the forms that are built on this.

        super().__init__(*args, **kwargs)
        self._is_page = not (context.request and is_headless(context.request))
        self._accepted: int | None = None
        if self._is_page:
            del self.fields["terms_version"]
            if current_pages().terms:
                box = forms.CharField(label="", required=False, widget=_ConsentBox)
                self.fields["accept_terms"] = box
                self.field_order = ["email", "password1", "password2"]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        try:
            self._accepted = ticked_in(self.data) if self._is_page else given.get("terms_version")
            if self._accepted is not None:
                require_in_force(self._accepted)
        except ShopError as refusal:
            name = next((each for each in ["accept_terms", "terms_version"] if each in given), None)
            text = refusal.detail
            if isinstance(refusal, Invalid):
                [[text]] = refusal.extra["errors"].values()
            self.add_error(name, forms.ValidationError(text, refusal.code))
        return given

    def signup(self, request: HttpRequest, user: User) -> None:
        record_sign_up(user, self._accepted)
