import pytest

from orders.models import TaxRate
from shop.testing.factories import make_variant
from shop.testing.shopping import ADDRESS, place
from tests.payments.sales import Sale


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    return slept


@pytest.fixture
def sale(gateway, api, customer):
    """Four units were paid for with 9500, of which a fifth is tax."""
    TaxRate.objects.create(country="DE", percent=25)
    order = place((make_variant(price=1900), 4), customer=customer, address=ADDRESS)
    gateway.pay(api, order)
    return Sale(gateway, order)
