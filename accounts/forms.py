from typing import Any

from allauth.account import forms
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.account.utils import get_next_redirect_url, perform_login, setup_user_email
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib.auth import logout
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from unfold.forms import AuthenticationForm

from accounts import two_step
from accounts.adapter import shorten_staff_session, verification_is_mandatory
from accounts.errors import EmailTaken, MailNotSent
from accounts.models import User
from accounts.selectors import is_email_taken
from core.db import bounded_transaction


class AdminSignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        """Through allauth, so that wrong passwords count against the same limit as elsewhere."""
        email, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if email and password:
            user = get_adapter().authenticate(self.request, email=email, password=password)
            if user is None:
                raise self.get_invalid_login_error()
            self.confirm_login_allowed(user)
            self.user_cache = user
            if self.request.user.is_authenticated:
                logout(self.request)  # Or signing in would empty the session, lifetime and all.
            if two_step.is_set_up(user):
                raise ImmediateHttpResponse(self._ask_for_second_step(user))
            shorten_staff_session(self.request, user)
        return self.cleaned_data

    def _ask_for_second_step(self, user: User) -> HttpResponse:
        """Django would sign them in at once. allauth does so after the code."""
        next_url = get_next_redirect_url(self.request) or reverse("admin:index")
        response: HttpResponse = perform_login(
            self.request, user, email_verification="none", redirect_url=next_url
        )
        return response


class SignupForm(forms.SignupForm):
    def save(self, request: HttpRequest) -> User:
        """allauth's steps, with the password hashed before the transaction begins."""
        adapter = get_adapter()
        user: User = adapter.save_user(request, adapter.new_user(request), self, commit=False)
        with bounded_transaction():  # So that a second tap finds the whole account or none.
            try:
                user.save()
            except IntegrityError:
                raise EmailTaken from None
            self.custom_signup(request, user)
            setup_user_email(request, user, [])
        return user


class ResetPasswordForm(forms.ResetPasswordForm):
    def clean_email(self) -> str:
        """allauth would also send a link to an address that an account is only changing to."""
        email: str = super().clean_email().lower()
        self.users = list(User.objects.filter(email=email, is_active=True))
        return email


class NewEmailForm(forms.AddEmailForm):
    """Starts a change of address. allauth's own form drops the present one if it is unconfirmed."""

    def clean_email(self) -> str:
        email = super().clean_email()
        # With mandatory verification no form tells who has an account, and the link is refused.
        if not verification_is_mandatory() and is_email_taken(email, by_other_than=self.user):
            raise get_adapter().validation_error("email_taken")
        return email

    def save(self, request: HttpRequest) -> EmailAddress:
        email = self.cleaned_data["email"]
        pending = EmailAddress.objects.filter(user=self.user, verified=False, primary=False)
        try:
            address = EmailAddress.objects.add_email(request, self.user, email, confirm=True)
        except MailNotSent:
            pending.filter(email=email).delete()
            raise
        pending.filter(pk__lt=address.pk).exclude(email=self.user.email).delete()
        return address
