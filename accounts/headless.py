"""The shop's forms in allauth's headless API, which has no setting for them."""

import json
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.headless.account import inputs, views
from allauth.headless.mfa import inputs as mfa_inputs
from allauth.headless.mfa import views as mfa_views
from django.http import HttpRequest, HttpResponse

from accounts.codes import RequestCodeForm
from accounts.errors import StaffNeedPassword
from accounts.forms import NewEmailForm, ResetPasswordForm
from accounts.tokens import StampedTokens
from accounts.two_step_forms import LimitsWrongCodes


class NewEmailInput(NewEmailForm, inputs.AddEmailInput):
    pass


class PrimaryEmailInput(inputs.MarkAsPrimaryEmailInput):
    def clean_email(self) -> EmailAddress:
        address = super().clean_email()
        if address.email != self.user.email:  # Only confirming it moves the account.
            raise get_adapter().validation_error("unverified_primary_email")
        return address


class ManageEmailView(views.ManageEmailView):
    input_class = {
        **views.ManageEmailView.input_class,
        "POST": NewEmailInput,
        "PATCH": PrimaryEmailInput,
    }


class RequestCodeInput(RequestCodeForm, inputs.RequestLoginCodeInput):
    pass


class RequestCodeView(views.RequestLoginCodeView):
    input_class = RequestCodeInput


class ResetPasswordInput(ResetPasswordForm, inputs.RequestPasswordResetInput):
    pass


class RequestPasswordResetView(views.RequestPasswordResetView):
    input_class = ResetPasswordInput


class ChangePasswordView(views.ChangePasswordView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """A new password ends this app's tokens too, and allauth would give it no others."""
        response: HttpResponse = super().post(request, *args, **kwargs)
        body = json.loads(response.content)
        body["meta"] |= StampedTokens().create_access_token_payload(request) or {}
        response.content = json.dumps(body)
        return response


class _RefusesStaff:
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.user.is_staff:
            raise StaffNeedPassword
        return super().dispatch(request, *args, **kwargs)  # type: ignore[misc]


class RequestCodeAgainView(_RefusesStaff, views.RequestReauthenticationCodeView):
    pass


class ResendCodeAgainView(_RefusesStaff, views.ResendReauthenticationCodeView):
    pass


class ConfirmCodeAgainView(_RefusesStaff, views.ConfirmReauthenticationCodeView):
    pass


class SecondStepInput(LimitsWrongCodes, mfa_inputs.AuthenticateInput):
    pass


class SecondStepView(mfa_views.AuthenticateView):
    input_class = SecondStepInput


class SecondStepAgainInput(LimitsWrongCodes, mfa_inputs.ReauthenticateInput):
    pass


class SecondStepAgainView(mfa_views.ReauthenticateView):
    input_class = SecondStepAgainInput
