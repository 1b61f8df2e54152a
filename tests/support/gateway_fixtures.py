import pytest

from shop.testing.gateways import watching
from tests.support import gateways


@pytest.fixture
def fake_stripe(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with gateways.running_stripe(settings) as fake:
        yield fake


@pytest.fixture
def fake_toss(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with gateways.running_toss(settings) as fake:
        yield fake


@pytest.fixture(params=gateways.GATEWAYS)
def gateway(request, monkeypatch, settings):
    """Each gateway in turn. The test fails if it is called with a transaction or connection.

    A parameter such as `stripe:paypal` also names the method that its buyer picks.
    """
    name, _, method = request.param.partition(":")
    if method:
        settings.SHOP_CURRENCY = "EUR"
        setattr(settings, f"{name.upper()}_PAYMENT_METHODS", f"card,{method}")
    match name:
        case "sandbox":
            driver = gateways.SandboxDriver()
        case "stripe":
            driver = gateways.StripeDriver(request.getfixturevalue("fake_stripe"), method or "card")
        case "toss":
            driver = gateways.TossDriver(request.getfixturevalue("fake_toss"), method or "card")
    with watching(driver, monkeypatch):
        yield driver
