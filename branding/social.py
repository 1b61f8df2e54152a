"""Consent in a sign-up with a provider. Imported only while a provider has keys."""

import json
from typing import Any

from allauth.socialaccount.models import SocialLogin
from django.http import HttpRequest

from accounts import social
from accounts.adapter import is_headless
from branding.consent import record_sign_up
from branding.pages import read_pages
from core.db import bounded_transaction


class SocialAccountAdapter(social.SocialAccountAdapter):
    def is_auto_signup_allowed(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        """If not, allauth goes on to its sign-up form, which asks for consent."""
        if terms := read_pages().terms:
            if not is_headless(request):
                return False
            if (named := _version_sent_with_token(request)) is not None:
                if named != terms.number:
                    return False
                sociallogin.accepted_terms = terms.number
        return bool(super().is_auto_signup_allowed(request, sociallogin))

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        with bounded_transaction():
            user = super().save_user(request, sociallogin, form)
            record_sign_up(user, getattr(sociallogin, "accepted_terms", None))
        return user


def _version_sent_with_token(request: HttpRequest) -> object:
    """allauth has checked that the body is a JSON object, but passes on only its own keys."""
    return json.loads(request.body).get("terms_version")
