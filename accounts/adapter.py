import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.db import IntegrityError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from core.db import release_connection

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def save_user(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().save_user(request, *args, **kwargs)
        except IntegrityError:  # A double click: both passed the check while passwords were hashed.
            raise ImmediateHttpResponse(self._address_taken(request)) from None

    def _address_taken(self, request: HttpRequest) -> HttpResponse:
        message = self.error_messages["email_taken"]
        if request.path_info.startswith("/_allauth/"):
            error = {"message": message, "code": "email_taken", "param": "email"}
            return JsonResponse({"status": 400, "errors": [error]}, status=400)
        messages.info(request, message)
        return redirect("account_login")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Sent at once and never stored, as these carry sign-in links. They can be asked again."""
        if not connection.in_atomic_block:
            release_connection()  # A slow mail server must not empty the pool.
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Could not send %s: %s", template_prefix, error)
