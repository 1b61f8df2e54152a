from typing import Any

from allauth.account.adapter import get_adapter
from unfold.forms import AuthenticationForm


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
        return self.cleaned_data
