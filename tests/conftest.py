import gc

import pytest
from django.conf import settings as django_settings
from django.db import connection
from django_redis import get_redis_connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from branding import cache as branding_cache
from core import currency
from core.redis import CircuitBreaker, CircuitBreakerRedis, FailureLog
from inventory.strategies import BUILT_IN
from tests.support.database import empty_database
from tests.support.factories import api_client, make_customer, make_staff
from tests.support.services import own_services

pytest_plugins = [
    "pytester",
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


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment, django_db_blocker):
    """This process's own services come migrated. On an outside server, Django makes a database."""
    with own_services():
        if not django_settings.SHOP_EMBEDDED_POSTGRES:
            request.getfixturevalue("django_db_setup")
        with django_db_blocker.unblock():
            empty_database()
        yield
        if django_settings.SHOP_EMBEDDED_POSTGRES:
            connection.close_pool()


@pytest.fixture(autouse=True)
def db(django_db_setup, django_db_blocker):
    """Every test commits for real: a wrapping transaction would hide a missing one."""
    with django_db_blocker.unblock():
        CircuitBreakerRedis.breaker = CircuitBreaker()
        CircuitBreakerRedis.failure_log = FailureLog()
        get_redis_connection().flushdb()
        branding_cache.forget()
        currency.check_currency()
        yield
        empty_database()
        connection.close()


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


@pytest.fixture
def customer():
    return make_customer()


@pytest.fixture
def staff():
    return make_staff()


@pytest.fixture
def api(customer):
    return api_client(customer)


@pytest.fixture
def staff_api(staff):
    return api_client(staff)


@pytest.fixture
def admin_client(client, staff):
    client.force_login(staff)
    return client
