"""What only a browser's request can tell the report: its campaign, and who a stranger is.

Pages are shared, so they read and set nothing for this. It is all learned from posted forms.
"""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.guests import shopper_id
from catalog import demand
from core.errors import Throttled
from core.rate_limits import address_limit
from inventory.errors import OutOfStock
from orders.placing.refusals import note_refusals

_COOKIE = "visitor"
_NEW_VISITOR = "rushcart.new_visitor"
# Far below the ids that `reports` gives to people whom it has forgotten.
_VISITOR_IDS = range(-(2**62), -(2**61))


@contextmanager
def counting_visitor(request: HttpRequest) -> Iterator[None]:
    """Count a refusal of someone who is not even a guest. A cookie makes their tries one person."""
    try:
        yield
    except OutOfStock as refusal:
        if settings.SHOP_COUNT_DEMAND:
            with suppress(Throttled):
                note_refusals([(_known_visitor(request) or _new_visitor(request), refusal)])
        raise


def note_demand(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A middleware. It runs after the view, which may have made a guest or signed someone in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return get_response(request)
        began = time.time()  # Before any order that this request places.
        response = get_response(request)
        if response.status_code == 302:
            _follow_visitor(request, response)
            note_source_of(request, at=began)
        return response

    return middleware


def note_source_of(request: HttpRequest, *, at: float) -> None:
    if (source := _source_of(request)) and (customer_id := shopper_id(request)):
        demand.note_source(customer_id, source, at=at)


def _source_of(request: HttpRequest) -> str:
    """`shop.js` carries it from page to page. Without scripts, the form's own page may have it."""
    with suppress(ValueError):
        query = parse_qs(urlsplit(request.headers.get("Referer", "")).query)
        return request.POST.get("utm_source") or query.get("utm_source", [""])[0]
    return ""


def _known_visitor(request: HttpRequest) -> int:
    return int(request.get_signed_cookie(_COOKIE, default=None) or 0)


def _new_visitor(request: HttpRequest) -> int:
    address_limit(request, "visitor").add()  # Or dropping the cookie would invent a crowd.
    request.META[_NEW_VISITOR] = visitor = secrets.choice(_VISITOR_IDS)
    return visitor


def _follow_visitor(request: HttpRequest, response: HttpResponse) -> None:
    """The cookie goes to Add to cart alone, so that no cache of pages ever sees it."""
    if visitor := request.META.get(_NEW_VISITOR):
        response.set_signed_cookie(
            _COOKIE,
            str(visitor),
            path=reverse("storefront:set-line"),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    elif (visitor := _known_visitor(request)) and (customer_id := shopper_id(request)):
        demand.note_same_person(visitor, customer_id=customer_id)
        response.delete_cookie(_COOKIE, path=request.path, samesite="Lax")
