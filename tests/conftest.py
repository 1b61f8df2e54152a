import gc

import pytest
from django.conf import settings as django_settings
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from branding import cache as branding_cache
from core import currency
from inventory.strategies import BUILT_IN

pytest_plugins = [
    "pytester",
    "shop.testing",
    "tests.support.batching",
    "tests.support.gateway_fixtures",
    "tests.support.skips",
]

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


def pytest_configure(config):
    meaning = "a drill, a fuzzer, or a test of a program that has to be installed by hand"
    config.addinivalue_line("markers", f"slow: {meaning}")


def pytest_collection_finish():
    """Spares the collector all that was imported, which will never be freed."""
    gc.freeze()
    gc.set_threshold(*django_settings.GC_THRESHOLDS)


@pytest.fixture(autouse=True)
def caches_do_not_age(monkeypatch):
    """Or the request that happened to renew one would upset a test's count of statements."""
    monkeypatch.setattr(currency, "EMPTY_SHOP_SECONDS", 3600)
    monkeypatch.setattr(branding_cache, "SECONDS", 3600)


@pytest.fixture
def redis_down(settings):
    """Points the shop at a socket where nothing listens."""
    settings.CACHES = {
        "default": {**settings.CACHES["default"], "LOCATION": "unix:///nonexistent/redis.sock"}
    }


@pytest.fixture(params=BUILT_IN)
def strategy(request, settings):
    settings.SHOP_STOCK_STRATEGY = request.param
    return request.param
