"""What allauth and Django tell of only by signals, such as a right code or a password reset."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.account.signals import authentication_step_completed, password_reset
from allauth.mfa.signals import authenticator_added, authenticator_used
from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.codes import accept_code
from accounts.connections import disconnect_providers
from accounts.models import User
from accounts.services import finish_password_reset
from accounts.token_stamps import forget_stamp
from accounts.two_step import note_second_step


@receiver(authentication_step_completed)
def check_code_sign_in(request: HttpRequest, user: User, method: str, **details: Any) -> None:
    if method != "code" or details.get("reauthenticated"):
        return
    # After the password, as with ACCOUNT_LOGIN_BY_CODE_REQUIRED, a code only adds to the proof.
    if all(record["method"] != "password" for record in get_authentication_records(request, user)):
        accept_code(request, user, details["email"])


@receiver(password_reset)
def accept_password_reset(user: User, **kwargs: Any) -> None:
    finish_password_reset(user)


@receiver([authenticator_added, authenticator_used])
def accept_second_step(request: HttpRequest, user: User, **kwargs: Any) -> None:
    note_second_step(request.session, user)


@receiver([post_save, post_delete], sender=User)
def check_tokens_afresh(instance: User, **details: Any) -> None:
    only_signed_in = details.get("update_fields") == {"last_login"}
    if not (details.get("created") or only_signed_in or instance.is_guest):
        forget_stamp(instance.pk)


@receiver(pre_delete, sender=User)
def delete_connections(instance: User, **kwargs: Any) -> None:
    """Django cascades to them only while a provider has keys."""
    if not instance.is_guest:
        disconnect_providers(instance)
