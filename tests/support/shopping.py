"""Short ways to shop, through the services or over HTTP."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from operations.audit import find_differences
from orders import services
from orders.models import Order
from tests.support.auditing import remembered_checks
from tests.support.factories import make_customer

ADDRESS = {"name": "A Buyer", "line1": "1 High Street", "city": "Berlin", "country": "DE"}


def place(*wanted, customer=None, key=None, **terms):
    """`wanted` holds variants, or (variant, quantity) pairs."""
    return services.place_order(
        customer=customer or make_customer(),
        request_id=key or str(uuid4()),
        lines=[services.Line(variant.pk, quantity) for variant, quantity in _pairs(wanted)],
        terms=services.Terms(**terms),
    ).order


def pay(order, token="ok"):
    return services.pay_order(customer=order.customer, order_id=order.pk, details={"token": token})


def cancel(order):
    return services.cancel_order(customer=order.customer, order_id=order.pk)


def ship(order, tracking_number=""):
    return services.ship_order(order_id=order.pk, actor="staff", tracking_number=tracking_number)


def lapse(*orders, seconds_ago=1):
    """Move the deadlines into the past, without sweeping."""
    deadline = timezone.now() - timedelta(seconds=seconds_ago)
    Order.objects.filter(pk__in=[order.pk for order in orders]).update(expires_at=deadline)


def expire(*orders):
    """Let the holds lapse, grace period and all, and sweep."""
    lapse(*orders, seconds_ago=3600)
    return services.expire_reservations()


def fresh(order):
    return Order.objects.get(pk=order.pk)


def post_order(client, *wanted, key=None, **body):
    lines = [{"variant": variant.pk, "quantity": quantity} for variant, quantity in _pairs(wanted)]
    return post(client, "orders/", {"lines": lines, **body}, key=key or str(uuid4()))


def post(client, route, body=None, *, key=None):
    headers = {"Idempotency-Key": key} if key else {}
    return client.post(f"/api/v1/{route}", body, headers=headers)


def audit():
    with remembered_checks():
        return [str(difference) for difference in find_differences()]


def _pairs(wanted):
    return [each if isinstance(each, tuple) else (each, 1) for each in wanted]
