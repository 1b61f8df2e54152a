"""Short ways to shop, through the services or over HTTP."""

import shop.testing.needs_django  # noqa: F401

# isort: split
from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.utils import timezone

from accounts.models import User
from catalog.models import Variant
from operations.audit import find_differences
from orders import services
from orders.models import Order
from shop.testing.auditing import remembered_checks
from shop.testing.factories import Wanted, make_customer

ADDRESS = {"name": "A Buyer", "line1": "1 High Street", "city": "Berlin", "country": "DE"}


def place(
    *wanted: Wanted, customer: User | None = None, key: str | None = None, **terms: Any
) -> Order:
    """`wanted` holds variants, or (variant, quantity) pairs."""
    return services.place_order(
        customer=customer or make_customer(),
        request_id=key or str(uuid4()),
        lines=[services.Line(variant.pk, quantity) for variant, quantity in _pairs(wanted)],
        terms=services.Terms(**terms),
    ).order


def pay(order: Any, token: str = "ok") -> Order:
    return services.pay_order(customer=order.customer, order_id=order.pk, details={"token": token})


def cancel(order: Any) -> Order:
    return services.cancel_order(customer=order.customer, order_id=order.pk)


def ship(order: Order, tracking_number: str = "") -> Order:
    return services.ship_order(order_id=order.pk, actor="staff", tracking_number=tracking_number)


def lapse(*orders: Order, seconds_ago: int = 1) -> None:
    """Move the deadlines into the past, without sweeping."""
    deadline = timezone.now() - timedelta(seconds=seconds_ago)
    Order.objects.filter(pk__in=[order.pk for order in orders]).update(expires_at=deadline)


def expire(*orders: Order) -> Any:
    """Let the holds lapse, grace period and all, and sweep."""
    lapse(*orders, seconds_ago=3600)
    return services.expire_reservations()


def fresh(order: Order) -> Order:
    return Order.objects.get(pk=order.pk)


def post_order(client: Any, *wanted: Wanted, key: str | None = None, **body: Any) -> Any:
    lines = [{"variant": variant.pk, "quantity": quantity} for variant, quantity in _pairs(wanted)]
    return post(client, "orders/", {"lines": lines, **body}, key=key or str(uuid4()))


def post(client: Any, route: str, body: Any = None, *, key: str | None = None) -> Any:
    headers = {"Idempotency-Key": key} if key else {}
    return client.post(f"/api/v1/{route}", body, headers=headers)


def audit() -> list[str]:
    with remembered_checks():
        return [str(difference) for difference in find_differences()]


def _pairs(wanted: Iterable[Wanted]) -> list[tuple[Variant, int]]:
    return [each if isinstance(each, tuple) else (each, 1) for each in wanted]
