import logging
import time
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.db import IntegrityError, connection
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import limits, two_step
from accounts.errors import EmailTaken, MailNotSent, SignInTooOld, TwoStepIsForStaff
from accounts.models import User
from accounts.reauthentication import SIGNED_IN_AT
from accounts.services import change_email
from accounts.verification import finish_confirming, is_staff_address, note_confirmed_elsewhere
from core.db import bounded_transaction, release_connection
from core.errors import Throttled
from core.frontend import frontend_url

logger = logging.getLogger(__name__)

BY_MAILED_CODE = "reauthenticate_by_code"


def is_headless(request: HttpRequest) -> bool:
    return request.path_info.startswith("/_allauth/")


def verification_is_mandatory() -> bool:
    return settings.ACCOUNT_EMAIL_VERIFICATION == "mandatory"


def shorten_staff_session(request: HttpRequest, user: AbstractBaseUser | AnonymousUser) -> None:
    if getattr(user, "is_staff", False):
        seconds = min(settings.SHOP_STAFF_SESSION_SECONDS, settings.SESSION_COOKIE_AGE)
        request.session.set_expiry(seconds)


def without_mailed_code(methods: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [method for method in methods if method["id"] != BY_MAILED_CODE]


def _frontend_links(email: str, context: dict[str, Any]) -> dict[str, str]:
    """Those that take the place of allauth's in a mail. Staff keep the shop's own pages."""
    key, links = context.get("key"), {}
    if "activate_url" in context:
        links["activate_url"] = frontend_url("confirm_email", key=key)
    if "signup_url" in context:
        links["signup_url"] = frontend_url("signup")
    if "password_reset_url" in context:
        links["password_reset_url"] = (
            frontend_url("reset_password", key=f"{context['uid']}-{key}")
            if key
            else frontend_url("forgot_password")
        )
    links = {name: url for name, url in links.items() if url}
    if links and (getattr(context.get("user"), "is_staff", False) or is_staff_address(email)):
        return {}
    return links


class AccountAdapter(DefaultAccountAdapter):
    def save_user(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().save_user(request, *args, **kwargs)
        except IntegrityError:  # A double click: both passed the check while passwords were hashed.
            raise EmailTaken from None

    def login(self, request: HttpRequest, user: User) -> None:
        finish_confirming(request, user)  # First, because signing in joins guests' orders.
        super().login(request, user)
        request.session[SIGNED_IN_AT] = time.time()
        shorten_staff_session(request, user)

    def logout(self, request: HttpRequest) -> None:
        user = request.user
        super().logout(request)
        if isinstance(user, User) and is_headless(request):
            user.signed_out_at = timezone.now()
            user.save(update_fields=["signed_out_at"])

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        email = credentials.get("email") or credentials.get("username", "")
        try:
            return limits.try_password(
                request, email, partial(super().authenticate, request, **credentials)
            )
        except Throttled:
            raise self.validation_error("too_many_login_attempts") from None

    def set_password(self, user: User, password: str) -> None:
        user.set_password(password)
        user.save(update_fields=["password"])  # The rest may have changed during the hash.
        limits.wrong_passwords_for(user.get_username()).clear()

    def get_login_stages(self) -> list[str]:
        own = {"allauth.account.stages.LoginByCodeStage": "accounts.codes.CodeStage"}
        return [own.get(stage, stage) for stage in super().get_login_stages()]

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """A fresh sign-in is proof enough in an app, and for an account without a password."""
        request, user = self.request, self.request.user
        if app == "allauth.mfa" and not user.is_staff:
            raise TwoStepIsForStaff
        if user.is_staff and two_step.is_set_up(user):
            # Or an older session could remove the authenticator with the password alone.
            two_step.require_second_step(request.session, user)
        age = time.time() - request.session.get(SIGNED_IN_AT, 0)
        is_fresh = age < app_settings.REAUTHENTICATION_TIMEOUT
        only_cancels = request.method != "POST"
        if app == "allauth.account" and is_headless(request) and (is_fresh or only_cancels):
            return False
        if is_fresh and not user.has_usable_password():
            return False
        required: bool = super().is_reauthentication_required(app=app, **kwargs)
        if required and not is_headless(request) and not self.get_reauthentication_methods(user):
            raise SignInTooOld
        return required

    def get_reauthentication_methods(self, user: Any) -> list[dict[str, Any]]:
        """allauth's page that mails a code leads elsewhere unless it is listed here."""
        methods: list[dict[str, Any]] = super().get_reauthentication_methods(user)
        return without_mailed_code(methods) if user.is_staff else methods

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        return email_address.email != email_address.user.email

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        with bounded_transaction():
            user = User.objects.select_for_update(no_key=True).get(pk=email_address.user_id)
            pending = []
            if email_address.email == user.email:
                pending = list(EmailAddress.objects.filter(user=user).exclude(email=user.email))
            try:
                change_email(user=user, email=email_address.email)
            except EmailTaken:
                raise EmailTaken(param="key") from None
            confirmed = super().confirm_email(request, email_address)
            # allauth drops every other address, even one that the buyer is still changing to.
            EmailAddress.objects.bulk_create(pending, ignore_conflicts=True)
            if confirmed and request.user.pk != user.pk:
                note_confirmed_elsewhere(request, email_address)
                text = _(
                    "Sign in to that account in this browser to finish. "
                    "If you did not make it, reset its password."
                )
                self.add_message(request, messages.INFO, message=text)
        return confirmed

    def send_confirmation_mail(
        self, request: HttpRequest, emailconfirmation: Any, signup: bool
    ) -> None:
        try:
            super().send_confirmation_mail(request, emailconfirmation, signup)
        except MailNotSent:
            if not signup or verification_is_mandatory():
                raise
            self.request.signup_mail_failed = True  # The buyer can shop without it.

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        says_sent = message_template == "account/messages/email_confirmation_sent.txt"
        if says_sent and getattr(request, "signup_mail_failed", False):
            text = _("We could not send the email that confirms your address. Ask again later.")
            super().add_message(request, messages.WARNING, message=text)
        else:
            super().add_message(request, level, message_template, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Sent at once and never stored, as these carry sign-in links. They can be asked again."""
        if template_prefix == "account/email/unknown_account" and is_staff_address(email):
            template_prefix = "account/email/no_code_for_staff"
        try:
            self.deliver_mail(template_prefix, email, context | _frontend_links(email, context))
        except OSError as error:
            logger.error("Could not send %s: %s", template_prefix, error)
            # Otherwise allauth would skip the retry in silence, as a repeat of this mail.
            ratelimit.clear(self.request, action="confirm_email", key=email.lower())
            ratelimit.clear(self.request, action="request_login_code", key=email.lower())
            raise MailNotSent from error

    def deliver_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """As plain text. The adapter in `branding`, which is the default, adds the shop's look."""
        if not connection.in_atomic_block:
            release_connection()  # A slow mail server must not empty the pool.
        shop = SimpleNamespace(name=settings.SHOP_NAME, domain=self.request.get_host())
        super().send_mail(template_prefix, email, {**context, "current_site": shop})

    def send_notification_mail(self, *args: Any, **kwargs: Any) -> None:
        """What it tells of has happened, whether or not the mail goes out."""
        with suppress(MailNotSent):
            super().send_notification_mail(*args, **kwargs)
