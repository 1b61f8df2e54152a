"""An order as a raffle makes it, for someone who gave no address."""

from orders.models import ShippingMethod, TaxRate
from tests.support.candidates import close, enter, open_raffle, run


def charge_for_delivery():
    """Post for 500 and a courier for 900, and 10% of tax in Germany."""
    TaxRate.objects.create(country="DE", percent=10)
    post = ShippingMethod.objects.create(name="Post", price=500)
    return post, ShippingMethod.objects.create(name="Courier", price=900)


def offer(variant, customer):
    raffle = open_raffle(variant)
    enter(raffle, variant, customer)
    close(raffle)
    [entry] = run(raffle)
    return entry.order
