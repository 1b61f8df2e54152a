"""allauth limits wrong codes with its count of failed sign-ins, which the shop switches off."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.mfa.base import forms
from allauth.mfa.totp.forms import ActivateTOTPForm

from accounts.limits import wrong_codes_for
from core.errors import Throttled


class LimitsWrongCodes:
    user: Any

    def clean_code(self) -> str:
        wrong_codes = wrong_codes_for(self.user)
        try:
            wrong_codes.add()  # Beforehand, so that parallel guesses cannot pass the limit.
        except Throttled:
            raise get_adapter().validation_error("too_many_login_attempts") from None
        code: str = super().clean_code()  # type: ignore[misc]
        wrong_codes.take_back()
        return code


class _OpensNumberPad:
    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].widget.attrs["inputmode"] = "numeric"


class ActivateAppForm(_OpensNumberPad, ActivateTOTPForm):
    pass


class AuthenticateForm(_OpensNumberPad, LimitsWrongCodes, forms.AuthenticateForm):
    pass


class ReauthenticateForm(_OpensNumberPad, LimitsWrongCodes, forms.ReauthenticateForm):
    pass
