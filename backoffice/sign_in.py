from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib.auth import logout
from django.http import HttpResponse
from django.urls import reverse
from unfold.forms import AuthenticationForm

from accounts import two_step
from accounts.adapter import shorten_staff_session
from accounts.models import User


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
