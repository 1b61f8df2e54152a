"""allauth's pages, where the shop needs them to behave differently."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from allauth.account import app_settings, views
from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.email_verification import send_verification_email_to_address
from allauth.account.models import EmailAddress
from allauth.account.utils import perform_login
from allauth.mfa.base.views import IndexView
from allauth.mfa.totp.views import ActivateTOTPView
from cryptography.fernet import InvalidToken
from django.contrib import messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from accounts import two_step
from accounts.adapter import shorten_staff_session
from accounts.codes import RequestCodeForm
from accounts.encryption import decrypt, encrypt
from accounts.errors import EmailTaken, MailNotSent
from accounts.forms import NewEmailForm, ResetPasswordForm, SignupForm
from accounts.models import User
from core.proof_of_work import ProofRequired, require_proof

_SECOND_TAP_WITHIN = timedelta(minutes=10)
_OFFERED_SECRET = "offered_authenticator_secret"
_ALLAUTHS_SECRET = "mfa.totp.secret"
_WRONG_CODE = "wrong_sign_in_code"


# Signing in changes the CSRF token, so a second tap brings an old one. allauth redirects whoever
# is signed in before it reaches `post`, and the token is checked there.
@method_decorator(csrf_exempt, name="dispatch")
@method_decorator(csrf_protect, name="post")
class LoginView(views.LoginView):
    def form_valid(self, form: Form) -> HttpResponse:
        response = super().form_valid(form)  # This gives every session a customer's lifetime.
        shorten_staff_session(self.request, self.request.user)
        return response


@method_decorator(csrf_exempt, name="dispatch")
@method_decorator(csrf_protect, name="post")
class SignupView(views.SignupView):
    """A browser drops the answer to a first tap, with its cookie. The second tap signs in."""

    form_class = SignupForm

    def form_valid(self, form: Form) -> HttpResponse:
        try:
            require_proof(self.request, "signup")
            return super().form_valid(form)
        except ProofRequired as refusal:
            form.add_error(None, refusal.detail)
            return self.form_invalid(form)
        except EmailTaken as refusal:
            form.add_error("email", ValidationError(refusal.detail, refusal.code))
            return self.form_invalid(form)

    def form_invalid(self, form: Form) -> HttpResponse:
        if form.has_error("email", EmailTaken.code) and (user := self._just_signed_up(form)):
            return perform_login(self.request, user, redirect_url=self.get_success_url())
        return super().form_invalid(form)

    def _just_signed_up(self, form: Form) -> User | None:
        email, password = form.data["email"].strip().lower(), form.cleaned_data.get("password1")
        recent = User.objects.filter(date_joined__gt=timezone.now() - _SECOND_TAP_WITHIN)
        if not password or not recent.filter(email=email).exists():
            return None
        try:
            return get_adapter().authenticate(self.request, email=email, password=password)
        except ValidationError:  # Too many wrong passwords.
            return None


class _ShowsMailFailure:
    """In the form, so that what was typed stays."""

    def form_valid(self: Any, form: Form) -> HttpResponse:
        try:
            return super().form_valid(form)  # type: ignore[misc]
        except MailNotSent as refusal:
            form.add_error("email", refusal.detail)
            response = self.form_invalid(form)
            response.status_code = refusal.status
            return response


class PasswordResetView(_ShowsMailFailure, views.PasswordResetView):
    form_class = ResetPasswordForm


class RequestCodeView(_ShowsMailFailure, views.RequestLoginCodeView):
    form_class = RequestCodeForm


@method_decorator(csrf_exempt, name="dispatch")
@method_decorator(csrf_protect, name="post")
class ConfirmCodeView(views.ConfirmLoginCodeView):
    was_checked = False

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """allauth leaves a code that has ended without a word, and forgets `next`."""
        response = super().dispatch(request, *args, **kwargs)
        if response.status_code != 302 or request.user.is_authenticated:
            return response
        if request.method == "POST" and not self.was_checked:
            messages.error(request, _("That code has expired or was used. Ask for a new one."))
        return redirect(self.passthrough_next_url(response["Location"]))

    def get_form(self, *args: Any, **kwargs: Any) -> Form:
        self.was_checked = True
        return super().get_form(*args, **kwargs)

    def get_initial(self) -> dict[str, Any]:
        return {**super().get_initial(), "code": self.request.session.pop(_WRONG_CODE, "")}

    def form_invalid(self, form: Form) -> HttpResponse:
        """Redirects, so that neither Back nor a reload spends another of the few tries."""
        response = super().form_invalid(form)
        if response.status_code == 302:  # That was the last try.
            return response
        for errors in form.errors.values():
            messages.error(self.request, str(errors[0]))
        self.request.session[_WRONG_CODE] = form.data.get("code", "")[:50]
        return redirect(self.request.path)


class EmailView(_ShowsMailFailure, views.EmailView):
    form_class = NewEmailForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "action_primary" in request.POST:  # It would move the account with no confirmation.
            return redirect("account_email")
        if "action_send" in request.POST:
            return self._send_again(request.POST.get("email", ""))
        return super().post(request, *args, **kwargs)

    def _send_again(self, email: str) -> HttpResponse:
        """allauth says nothing when it sends nothing."""
        request = self.request
        address = EmailAddress.objects.filter(user=request.user, email=email.lower()).first()
        if address is None:
            messages.info(request, _("That address is no longer waiting to be confirmed."))
        elif address.verified:
            _say_confirmed_already(request)
        elif not send_verification_email_to_address(request, address):
            text = _(
                "We sent a link to %(email)s a moment ago. Look in your spam folder too, "
                "or ask again in three minutes."
            )
            messages.info(request, text % {"email": address.email})
        return redirect("account_email")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """During a change, the account's address is the current one even if it is unconfirmed."""
        context, user = super().get_context_data(**kwargs), self.request.user
        addresses = EmailAddress.objects.filter(user=user).order_by("pk")
        if new := addresses.exclude(email=user.email).filter(verified=False).last():
            current = addresses.filter(email=user.email).first()
            context.update(new_emailaddress=new, current_emailaddress=current)
        return context


class ConfirmEmailView(views.ConfirmEmailView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """allauth calls a link that has done its work invalid."""
        with suppress(signing.BadSignature):
            address_id = signing.loads(kwargs["key"], salt=app_settings.SALT)
            if EmailAddress.objects.filter(pk=address_id, verified=True).exists():
                _say_confirmed_already(request)
                is_signed_in = request.user.is_authenticated
                return redirect("account_email" if is_signed_in else "account_login")
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response


def _say_confirmed_already(request: HttpRequest) -> None:
    messages.success(request, _("That address is confirmed already."))


class TwoStepView(IndexView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        is_required = two_step.is_required_of(self.request.user)
        return {**super().get_context_data(**kwargs), "is_required": is_required}


class ActivateAppView(ActivateTOTPView):
    """allauth answers a second press, or Back, with the page that deactivates the app."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        if response.get("Location") != reverse("mfa_deactivate_totp"):
            return response
        messages.info(request, _("Your account has an authenticator app already."))
        return redirect("mfa_index")

    def get_form(self, *args: Any, **kwargs: Any) -> Form:
        """allauth makes a new secret on each load, and a phone may reload a tab that was left."""
        form: Any = super().get_form(*args, **kwargs)
        session = self.request.session
        with suppress(InvalidToken):
            form.secret = decrypt(session.get(_OFFERED_SECRET, ""))
        session[_OFFERED_SECRET] = encrypt(form.secret)
        session.pop(_ALLAUTHS_SECRET, None)  # Sessions are stored in clear.
        return form

    def form_valid(self, form: Form) -> HttpResponse:
        response = super().form_valid(form)
        del self.request.session[_OFFERED_SECRET]
        return response


class ConfirmCodeAgainView(views.ConfirmReauthenticationCodeView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """The code may have been mailed before they became staff."""
        if request.user.is_staff:
            return redirect(self.passthrough_next_url(reverse("account_reauthenticate")))
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response
