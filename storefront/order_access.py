"""Who may open an order's pages: its customer, the guest who placed it, or its link's holder."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts.guests import guest_id_in
from accounts.models import User
from core.errors import NotFound, ShopError
from core.statements import compiled, given
from orders.links import KEY_PARAMETER, order_opened_by
from orders.models import Order
from storefront.pages import View, in_words, page, same_origin_or_csrf_token
from storefront.shoppers import count_write

_KEY_COOKIE = "order_key"
_KEY_COOKIE_SECONDS = 3600


@dataclass(frozen=True)
class OpenedOrder:
    order: Order
    key: str = ""  # Of the private link, if that is how it was opened.

    @property
    def customer(self) -> User:
        assert self.order.customer
        return self.order.customer

    @property
    def query(self) -> str:
        return f"?{urlencode({KEY_PARAMETER: self.key})}" if self.key else ""

    @property
    def path(self) -> str:
        return reverse("storefront:order", args=[self.order.pk])

    def remember_key(self, response: HttpResponse) -> None:
        """For the way back from a gateway, which is told the order's address but never its key."""
        if self.key:
            response.set_cookie(
                _KEY_COOKIE,
                self.key,
                max_age=_KEY_COOKIE_SECONDS,
                path=self.path,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )


def orders_in_reach(request: HttpRequest) -> QuerySet[Order]:
    """Whoever signs in after a guest keeps only the orders that bear the account's address."""
    return _in_reach(**_reach_of(request))


def _reach_of(request: HttpRequest) -> dict[str, Any]:
    user = request.user if isinstance(request.user, User) else None  # It reads the session too.
    guests = [guest_id] if (guest_id := guest_id_in(request)) else []
    if user:
        return {"owners": [user.pk], "guests": guests, "emails": [user.email]}
    return {"owners": guests, "guests": [], "emails": []}


def _in_reach(owners: list[int], guests: list[int], emails: list[str]) -> QuerySet[Order]:
    theirs = Q(customer__in=owners) | Q(customer__in=guests, email__in=emails)
    return Order.objects.filter(theirs, customer__is_active=True)


@compiled
def _order_in_reach() -> QuerySet[Order]:
    orders = _in_reach(given("owners"), given("guests"), given("emails"))
    return orders.filter(pk=given("id")).select_related("customer")


def order_page(view: View) -> View:
    """The view is given an `OpenedOrder`."""

    @same_origin_or_csrf_token
    def by_session(request: HttpRequest, order_id: int) -> HttpResponse:
        if found := _order_in_reach(id=order_id, **_reach_of(request)):
            return view(request, OpenedOrder(found[0]))
        return _turn_away(request, order_id)

    @page
    def show(request: HttpRequest, order_id: int) -> HttpResponse:
        if not (key := request.GET.get(KEY_PARAMETER)):
            return by_session(request, order_id=order_id)
        # The key does a CSRF token's work, but another site could post with an order of its own.
        if request.method == "POST" and request.headers.get("Sec-Fetch-Site", "").endswith("-site"):
            return HttpResponseForbidden()
        try:
            opened = OpenedOrder(order_opened_by(key, order_id), key)
        except NotFound:  # A link ends with the address that it went to. Its owner can sign in.
            response = by_session(request, order_id=order_id)
        else:
            response = view(request, opened)
        # Under `no-referrer` browsers hide the origin of the page's forms too, and Django refuses.
        response["Referrer-Policy"], response["X-Robots-Tag"] = "strict-origin", "noindex"
        return response

    return csrf_exempt(wraps(view)(show))


def order_action(view: Callable[..., HttpResponse | None]) -> View:
    """A button. It leads back to the order, where a refusal is shown as a message."""

    @wraps(view)
    def act(request: HttpRequest, opened: OpenedOrder) -> HttpResponse:
        try:
            count_write(opened.customer)
            if response := view(request, opened):
                return response
        except ShopError as refusal:
            messages.error(request, in_words(refusal))
        return redirect(opened.path + opened.query)

    return require_POST(order_page(act))


def _turn_away(request: HttpRequest, order_id: int) -> HttpResponse:
    path = reverse("storefront:order", args=[order_id])
    if (key := request.COOKIES.get(_KEY_COOKIE)) and key != request.GET.get(KEY_PARAMETER):
        return redirect(f"{path}?{urlencode({KEY_PARAMETER: key})}")
    if request.user.is_authenticated:
        messages.info(request, _("If you ordered as a guest, open the link in your email."))
        raise NotFound
    text = _("Sign in to see this order. If you paid as a guest, open the link in your email.")
    messages.info(request, text)
    return redirect_to_login(path)
