"""Signing in with Google, Kakao or Naver. Imported only while one of them has keys."""

import logging
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db import IntegrityError
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.adapter import is_headless, verification_is_mandatory
from accounts.errors import EmailTaken, SignInRefused, StaffNeedPassword
from accounts.models import User
from accounts.verification import owns_address
from core.db import bounded_transaction, release_connection

logger = logging.getLogger(__name__)

_OWN_MAIL_DOMAINS = {
    "google": {"gmail.com"},
    "kakao": {"kakao.com", "daum.net", "hanmail.net"},
    "naver": set(),  # It gives a contact address, with no word on verification.
}


class SocialAccountAdapter(DefaultSocialAccountAdapter):
    def get_requests_session(self) -> Any:
        release_connection()  # A slow provider must not empty the pool.
        return super().get_requests_session()

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: Any) -> Any:
        if _has_lost_address(sociallogin):
            sociallogin.email_addresses, data = [], {**data, "email": None}
        for address in sociallogin.email_addresses:
            address.verified = address.verified and _runs_mailbox(sociallogin, address.email)
        return super().populate_user(request, sociallogin, data)

    def authenticate_by_email(self, sociallogin: SocialLogin) -> tuple[User, str] | None:
        """Joins an account only if the provider and the shop have both verified its address."""
        if _is_connecting(sociallogin.state):
            return None
        for address in sociallogin.email_addresses:
            user = User.objects.filter(email=address.email, is_active=True).first()
            if user and address.verified and owns_address(user):
                return user, address.email
        return None

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        next_url = sociallogin.get_redirect_url(request)
        connecting = _is_connecting(sociallogin.state)
        if (request.user if connecting else sociallogin.user).is_staff:
            raise StaffNeedPassword(next_url=next_url)
        if not connecting and not sociallogin.is_existing and _may_tell_it_is_taken(sociallogin):
            text = _(
                "An account already uses %(email)s. Sign in to it another way, "
                "and then connect %(provider)s."
            ) % {"email": sociallogin.user.email, "provider": sociallogin.provider.name}
            raise SignInRefused(text, next_url=next_url)

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        try:
            with bounded_transaction():  # Half an account would hold the address and let nobody in.
                return super().save_user(request, sociallogin, form)
        except IntegrityError:
            raise EmailTaken from None

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: Any = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> None:
        """Leads back to where the buyer began. allauth's own pages forget where they were going."""
        state = (extra_context or {}).get("state") or {}
        if is_headless(request) or state.get("headless"):
            return
        if exception:
            logger.warning("Signing in with %s failed: %r", provider.name, exception)
        if error == AuthError.CANCELLED:
            messages.info(request, _("You cancelled at %(name)s.") % {"name": provider.name})
        elif state or not request.user.is_authenticated:  # Otherwise Back, after one that worked.
            text = _("Signing in with %(name)s did not work. Please try again.")
            messages.error(request, text % {"name": provider.name})
        if _is_connecting(state):
            raise ImmediateHttpResponse(redirect("socialaccount_connections"))
        next_url = state.get("next")
        raise ImmediateHttpResponse(
            redirect_to_login(next_url) if next_url else redirect("account_login")
        )


def _is_connecting(state: dict[str, Any]) -> bool:
    return bool(state.get("process") == AuthProcess.CONNECT)


def _has_lost_address(sociallogin: SocialLogin) -> bool:
    """Kakao still sends an address that has passed to someone else, and may mask it."""
    said = sociallogin.account.extra_data.get("kakao_account", {})
    return said.get("is_email_valid") is False or "*" in (said.get("email") or "")


def _runs_mailbox(sociallogin: SocialLogin, email: str) -> bool:
    """Any other mailbox was verified once, and may have a new owner by now."""
    account = sociallogin.account
    if account.provider == "google" and account.extra_data.get("hd"):  # Google Workspace.
        return True
    domains = _OWN_MAIL_DOMAINS.get(account.provider)
    return domains is None or email.rpartition("@")[2].lower() in domains


def _may_tell_it_is_taken(sociallogin: SocialLogin) -> bool:
    """With mandatory verification, only an address's owner learns that it has an account."""
    return any(
        User.objects.filter(email=address.email).exists()
        for address in sociallogin.email_addresses
        if address.verified or not verification_is_mandatory()
    )
