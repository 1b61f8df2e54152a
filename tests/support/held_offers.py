"""An order as a raffle or a waitlist makes it, for someone who gave no address."""

from uuid import uuid4

from orders.models import ShippingMethod, TaxRate
from orders.order_items import Line, Terms
from orders.services.order_requests import Allocation, OrderRequest
from orders.services.placing import place_orders


def charge_for_delivery():
    """Post for 500 and a courier for 900, and 10% of tax in Germany."""
    TaxRate.objects.create(country="DE", percent=10)
    post = ShippingMethod.objects.create(name="Post", price=500)
    return post, ShippingMethod.objects.create(name="Courier", price=900)


def offer(variant, customer, origin="raffle"):
    request = OrderRequest(
        customer=customer,
        request_id=str(uuid4()),
        lines=[Line(variant.pk, 1)],
        terms=Terms(),
        allocation=Allocation(origin=origin, hold_seconds=2 * 86400, record=lambda requests: None),
    )
    [placed] = place_orders([request])
    return placed.order
