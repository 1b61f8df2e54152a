import pytest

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
def gateway(request, monkeypatch):
    """Each gateway in turn. The test fails if it is called with a transaction or connection."""
    match request.param:
        case "sandbox":
            driver = gateways.SandboxDriver()
        case "stripe":
            driver = gateways.StripeDriver(request.getfixturevalue("fake_stripe"))
        case "toss":
            driver = gateways.TossDriver(request.getfixturevalue("fake_toss"))
    driver.watch = gateways.Watch(driver.name, monkeypatch)
    yield driver
    assert driver.watch.violations == []
