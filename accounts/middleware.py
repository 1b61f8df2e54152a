import json
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from accounts import limits, two_step
from accounts.adapter import BY_MAILED_CODE, is_headless, without_mailed_code
from accounts.errors import EmailTaken, MailNotSent, SecondStepRequired, SignInRefused, SignInTooOld
from accounts.models import User
from core.errors import Throttled
from core.proof_of_work import ProofRequired, is_guarded, require_proof
from core.refusals import refusal_response
from core.routes import is_headless_sign_up

_ADMIN_DOORS = {"login", "logout"}
_WORDED_HERE = (EmailTaken, MailNotSent, SecondStepRequired, SignInRefused, SignInTooOld)


class AccountRefusals(MiddlewareMixin):
    """Limits allauth's flows, and words their refusals in the form that each client expects.

    It also keeps staff out of the admin until they have taken a second step that is required.
    """

    def process_view(self, request: HttpRequest, *args: Any) -> HttpResponse | None:
        try:
            limits.count_address(request)
            is_asked = is_guarded("signup") and request.method == "POST"
            if is_asked and is_headless_sign_up(request.path_info):
                require_proof(request, "signup")
            if settings.SHOP_REQUIRE_STAFF_TWO_STEP:
                _guard_admin(request)
        except SecondStepRequired:
            return _to_second_step(request)
        except (Throttled, ProofRequired) as refusal:
            return refusal_response(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, _WORDED_HERE):
            return None
        if is_headless(request):
            errors = [{"message": error.detail, "code": error.code, **error.extra}]
            return JsonResponse({"status": error.status, "errors": errors}, status=error.status)
        if isinstance(error, SecondStepRequired):
            return _to_second_step(request)
        messages.error(request, error.detail)
        if isinstance(error, SignInRefused):
            next_url = error.next_url or get_next_redirect_url(request)
            return redirect_to_login(next_url) if next_url else redirect("account_login")
        if isinstance(error, SignInTooOld):
            return redirect("account_email")
        return redirect(request.get_full_path())

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 401 and is_headless(request):
            _offer_staff_no_code(response)
        return response


def _offer_staff_no_code(response: HttpResponse) -> None:
    """allauth lists an app's ways to reauthenticate without asking the adapter."""
    if BY_MAILED_CODE.encode() not in response.content:
        return
    body = json.loads(response.content)
    data = body["data"]
    if User.objects.filter(pk=data["user"]["id"], is_staff=True).exists():
        data["flows"] = without_mailed_code(data["flows"])
        response.content = json.dumps(body)


def _guard_admin(request: HttpRequest) -> None:
    match, user = request.resolver_match, request.user
    is_inside = match and "admin" in match.app_names and match.url_name not in _ADMIN_DOORS
    if is_inside and isinstance(user, User) and user.is_staff:
        two_step.require_second_step(request.session, user)


def _to_second_step(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        messages.error(request, _("Nothing was saved, because a second step comes first."))
    if isinstance(request.user, User) and two_step.is_set_up(request.user):
        return redirect_to_login(request.get_full_path(), reverse("mfa_reauthenticate"))
    return redirect("mfa_index")
