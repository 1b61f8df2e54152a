"""Views that serve guests and accounts alike."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.errors import AccountRequired
from accounts.guests import guest_of, start_guest_session
from accounts.models import User
from core.errors import ShopError
from core.rate_limits import address_limit, count_request
from storefront.pages import View, in_words, page_before, same_origin_or_csrf_token


def shopper_of(request: HttpRequest) -> User | None:
    """The account that is signed in, or else the session's guest."""
    return request.user if isinstance(request.user, User) else guest_of(request)


def new_guest(request: HttpRequest) -> User:
    address_limit(request, "guest").add()
    return start_guest_session(request)


def count_write(shopper: User) -> None:
    count_request(scope="write", client=f"user:{shopper.pk}")


def shopper_action(view: Callable[..., HttpResponse | None]) -> View:
    """Like `action`, but the view may be given a guest, or None for a visitor who is neither."""

    @wraps(view)
    def act(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            if shopper := shopper_of(request):
                count_write(shopper)
            if response := view(request, shopper, **kwargs):
                return response
        except AccountRequired as refusal:
            return ask_for_account(request, refusal, then=page_with_choice(request))
        except ShopError as refusal:
            messages.error(request, in_words(refusal))
        return HttpResponseRedirect(page_before(request))

    return same_origin_or_csrf_token(require_POST(act))


def ask_for_account(request: HttpRequest, refusal: AccountRequired, *, then: str) -> HttpResponse:
    messages.info(request, refusal.detail)
    return redirect("account_email") if request.user.is_authenticated else redirect_to_login(then)


def page_with_choice(request: HttpRequest) -> str:
    """The product page that a button was on, with the size that was picked there."""
    path, variant = urlsplit(page_before(request)).path, request.POST.get("variant", "")[:20]
    return f"{path}?{urlencode({'variant': variant})}" if variant else path
