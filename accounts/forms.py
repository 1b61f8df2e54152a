from allauth.account import forms
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.account.utils import setup_user_email
from django.db import IntegrityError
from django.http import HttpRequest

from accounts.adapter import verification_is_mandatory
from accounts.errors import EmailTaken, MailNotSent
from accounts.models import User
from accounts.verification import is_email_taken
from core.db import bounded_transaction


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
