"""What placing an order has to check because its buyer may be a guest."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cached_property

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.forms import EmailField
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.verification import verified_addresses
from catalog.buyers import require_may_buy
from core.errors import IdempotencyKeyReused, Invalid, Throttled
from orders.locks import KeyKind, lock_keys
from orders.models import Order
from orders.models.order import OF_GUESTS, joined_request_id
from orders.order_items import Item
from orders.order_requests import OrderRequest

_EMAIL = EmailField(max_length=254)


class Eligibility:
    """Who among some customers may buy what. Verified addresses are read once, if at all."""

    def __init__(self, customer_ids: Collection[int]) -> None:
        self._customer_ids = customer_ids

    def require(self, customer: User, items: Sequence[Item]) -> None:
        for item in items:
            require_may_buy(customer, item.listing, lambda user: user.pk in self._verified)

    @cached_property
    def _verified(self) -> set[int]:
        return set(verified_addresses(self._customer_ids).values_list("user", flat=True))


def guest_email(request: OrderRequest) -> str:
    """What a guest has typed. An account's order takes the account's address, under its lock."""
    if not request.customer.is_guest:
        return ""
    try:
        return str(_EMAIL.clean(request.terms.email)).lower()
    except ValidationError as error:
        raise Invalid.fields({"email": error.messages}) from None


class GuestHoldings:
    """The unpaid orders of all guests who gave one address, so that a new guest gains nothing.

    Accounts' orders are not counted, or anyone could lock an account out by typing its address.
    """

    def __init__(self, requests: Sequence[OrderRequest], now: datetime) -> None:
        self._now = now
        self._unpaid_until: defaultdict[str, list[datetime]] = defaultdict(list)
        self._request_ids: set[str] = set()
        if of_guests := [request for request in requests if request.customer.is_guest]:
            self._lock_and_read(of_guests)

    def require_room_for(self, request: OrderRequest) -> None:
        if not request.customer.is_guest:
            return
        if joined_request_id(*request.key) in self._request_ids:
            raise IdempotencyKeyReused(_("This order was placed, and is now in your account."))
        deadlines = self._unpaid_until[request.draft.order.email]
        if settings.SHOP_CAP_UNPAID_ORDERS and len(deadlines) >= settings.SHOP_MAX_UNPAID_ORDERS:
            raise Throttled(
                _("This email address has too many unpaid orders. Pay one, or sign in."),
                retry_after=int((min(deadlines) - self._now).total_seconds()) + 1,
            )

    def add(self, request: OrderRequest) -> None:
        order = request.draft.order
        if request.customer.is_guest and not order.is_paid:
            self._unpaid_until[order.email].append(order.expires_at)

    def _lock_and_read(self, requests: Sequence[OrderRequest]) -> None:
        emails = {request.draft.order.email for request in requests}
        lock_keys(KeyKind.GUEST_EMAIL, emails)
        joined = {joined_request_id(*request.key) for request in requests}
        unpaid = Q(status=Order.Status.PENDING, expires_at__gt=self._now) & OF_GUESTS
        orders = Order.objects.filter(unpaid | Q(request_id__in=joined), email__in=emails)
        columns = ("email", "request_id", "expires_at", "is_unpaid")
        rows = orders.annotate(is_unpaid=unpaid).values_list(*columns)
        for email, request_id, expires_at, is_unpaid in rows:
            self._request_ids.add(request_id)
            if is_unpaid:
                self._unpaid_until[email].append(expires_at)
