from collections.abc import Callable, Iterator
from typing import Any

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django_redis import get_redis_connection
from rest_framework.test import APIClient

from accounts.models import User
from branding import cache as branding_cache
from core import currency
from core.models import Event
from core.own_apps import own_apps
from core.redis import CircuitBreaker, CircuitBreakerRedis, FailureLog
from shop.testing import outbox
from shop.testing.factories import api_client, make_customer, make_staff
from shop.testing.services import empty_database, own_services


@pytest.fixture(scope="session")
def django_db_setup(
    request: pytest.FixtureRequest, django_test_environment: None, django_db_blocker: Any
) -> Iterator[None]:
    """This process's own services come migrated. On an outside server, Django makes a database."""
    with own_services():
        if not settings.SHOP_EMBEDDED_POSTGRES:
            request.getfixturevalue("django_db_setup")
        with django_db_blocker.unblock():
            if own_apps() or apps.is_installed("allauth.socialaccount"):
                call_command("migrate", run_syncdb=True, verbosity=0)
            empty_database()
        yield
        if settings.SHOP_EMBEDDED_POSTGRES:
            connection.close_pool()  # type: ignore[attr-defined]


@pytest.fixture(autouse=True)
def db(django_db_setup: None, django_db_blocker: Any) -> Iterator[None]:
    """Every test commits for real: a wrapping transaction would hide a missing one."""
    with django_db_blocker.unblock():
        CircuitBreakerRedis.breaker = CircuitBreaker()
        CircuitBreakerRedis.failure_log = FailureLog()
        get_redis_connection().flushdb()
        branding_cache.forget()
        currency.check_currency()
        yield
        if not connection.in_atomic_block:  # Django's `TestCase` rolls its own back.
            empty_database()
            connection.close()


@pytest.fixture
def _django_db_helper(db: None) -> None:
    """pytest-django's would wrap a test marked `django_db` in a transaction, where none can pay."""


@pytest.fixture
def customer() -> User:
    return make_customer()


@pytest.fixture
def staff() -> User:
    return make_staff()


@pytest.fixture
def api(customer: User) -> APIClient:
    return api_client(customer)


@pytest.fixture
def staff_api(staff: User) -> APIClient:
    return api_client(staff)


@pytest.fixture
def admin_client(client: Client, staff: User) -> Client:
    client.force_login(staff)
    return client


@pytest.fixture
def run_outbox() -> Callable[[], list[Event]]:
    return outbox.run_outbox
