import pytest

from orders.models import TaxRate
from tests.payments.sales import Sale
from tests.support.factories import make_variant
from tests.support.shopping import ADDRESS, place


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
