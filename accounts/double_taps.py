"""Gives the second tap on a form that works only once the answer of the first.

A browser shows the answer to the second tap, by when the code, link or old password is spent. It
may also have dropped the first answer, and with it the cookie of the session that was made.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.encryption import decrypt, encrypt
from core import expiring_values
from core.db import as_refusal, release_connection
from core.refusals import refusal_response
from core.routes import works_only_once

Handler = Callable[[HttpRequest], HttpResponseBase]

_SECONDS = 30
_AT_WORK = ""


def repeat_first_answer(get_response: Handler) -> Handler:
    """It stands outside the middleware of sessions, CSRF and messages, to see their cookies."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST" or not (key := _key_of(request)):
            return get_response(request)
        try:
            is_first = expiring_values.add(key, _AT_WORK, _SECONDS)
            first_answer = None if is_first else _wait_for_answer(key)
        except Error as error:
            if refusal := as_refusal(error):
                return refusal_response(request, refusal)
            raise
        if first_answer and _is_same_browser(request, first_answer):
            return _repeat(first_answer)
        response = get_response(request)
        if is_first:
            with suppress(Error):  # The form has done its work, and must say so.
                _keep(key, request, response)
        return response

    return middleware


def _key_of(request: HttpRequest) -> str | None:
    """The CSRF token is masked afresh for each page, so only that page can send the same."""
    if not works_only_once(request.path_info) or not request.POST.get("csrfmiddlewaretoken"):
        return None
    content = repr([request.get_full_path(), sorted(request.POST.lists())])
    return salted_hmac(__name__, content, algorithm="sha256").hexdigest()


def _keep(key: str, request: HttpRequest, response: HttpResponseBase) -> None:
    if response.status_code != 302:  # The form was refused, so it has spent nothing.
        expiring_values.delete(key)
        return
    new_csrf = response.cookies.get(settings.CSRF_COOKIE_NAME)
    answer = {
        "location": response["Location"],
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "csrf_cookies": [_csrf_cookie(request), new_csrf.value if new_csrf else ""],
    }
    expiring_values.put(key, encrypt(json.dumps(answer)), _SECONDS)
    expiring_values.prune_expired_values()


def _wait_for_answer(key: str) -> Any:
    deadline = time.monotonic() + settings.SHOP_POOL_WAIT_SECONDS
    while (kept := expiring_values.get(key)) == _AT_WORK and time.monotonic() < deadline:
        release_connection()
        time.sleep(0.1)
    return json.loads(decrypt(kept)) if kept else None


def _is_same_browser(request: HttpRequest, answer: dict[str, Any]) -> bool:
    """Or another site could send its own form again here, and sign a visitor in to its account."""
    own = _csrf_cookie(request)
    return bool(own) and any(constant_time_compare(own, each) for each in answer["csrf_cookies"])


def _csrf_cookie(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")


def _repeat(answer: dict[str, Any]) -> HttpResponseBase:
    response = HttpResponseRedirect(answer["location"])
    for cookie in answer["cookies"]:
        response.cookies.load(cookie)
    add_never_cache_headers(response)
    return response
