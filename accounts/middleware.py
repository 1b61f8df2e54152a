import re
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from accounts import limits
from accounts.adapter import is_headless
from accounts.errors import EmailTaken, MailNotSent, SignInRefused, SignInTooOld
from core.errors import Throttled
from core.proof_of_work import ProofRequired, is_guarded, require_proof
from core.refusals import refusal_response

_HEADLESS_SIGN_UP = re.compile(r"/_allauth/\w+/v1/auth/signup")


class AccountRefusals(MiddlewareMixin):
    """Limits allauth's flows, and words their refusals in the form that each client expects."""

    def process_view(self, request: HttpRequest, *args: Any) -> HttpResponse | None:
        try:
            limits.count_address(request)
            is_asked = is_guarded("signup") and request.method == "POST"
            if is_asked and _HEADLESS_SIGN_UP.match(request.path_info):
                require_proof(request, "signup")
        except (Throttled, ProofRequired) as refusal:
            return refusal_response(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, EmailTaken | MailNotSent | SignInRefused | SignInTooOld):
            return None
        if is_headless(request):
            errors = [{"message": error.detail, "code": error.code, **error.extra}]
            return JsonResponse({"status": error.status, "errors": errors}, status=error.status)
        messages.error(request, error.detail)
        if isinstance(error, SignInRefused):
            next_url = error.next_url or get_next_redirect_url(request)
            return redirect_to_login(next_url) if next_url else redirect("account_login")
        if isinstance(error, SignInTooOld):
            return redirect("account_email")
        return redirect(request.get_full_path())
