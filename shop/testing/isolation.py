"""Keeps tests away from the developer's own shop: its data, servers, mail and keys.

TEST_DATABASE_URL and TEST_REDIS_URL name outside services instead. The tests flush that Redis.
"""

import os
import re
import sys
import tempfile
import uuid
from collections.abc import Collection
from importlib import import_module
from typing import Any

import django
import pytest
from django.apps import apps
from django.conf import global_settings, settings
from django.core.exceptions import ImproperlyConfigured
from django.core.signals import setting_changed
from django.db import connections

from operations.runtime.programs import WEB_POOL_SIZE
from operations.runtime.scratch import environment_without_settings

# The variables that name a shop's own code, which is what it wants to test.
_OWN_CODE = (
    "SHOP_APPS",
    "SHOP_ORDER_RULES",
    "SHOP_PRICE_RULES",
    "SHOP_SHIPPING_CALCULATOR",
    "SHOP_STOCK_STRATEGY",
    "SHOP_TAX_CALCULATOR",
    "SHOP_TEMPLATE_DIRS",
)
# The settings that lead out of the tests. Whatever a settings module says of them is undone.
_LEADS_OUT = re.compile(
    r"DATABASE|CACHES|REDIS_URL|CELERY_(BROKER|RESULT)_|MEDIA_ROOT|STORAGES|EMAIL_|ANYMAIL|STRIPE_"
    r"|TOSS_|AWS_|SECRET_KEY|SECURE_SSL_REDIRECT|(SHOP_)?SENTRY"
    r"|SHOP_(DATA_DIR|EMBEDDED_|GATEWAY$|BACKUP|S3_|UPLOADS_URL|URL$|CDN)"
)

# What the tests' environment holds in the place of the shop's variables.
_variables: dict[str, str] = {}
_are_settings_safe = False


def isolate_environment(keep: Collection[str] = _OWN_CODE) -> None:
    """Until the settings are safe, each call also undoes what a `.env` file has added since."""
    if _are_settings_safe:
        return
    if not _variables:
        if settings.configured or hasattr(sys.modules.get("shop.settings"), "DATABASES"):
            raise pytest.UsageError(
                "The real shop's settings were read before shop.testing could replace them."
                " Run pytest with `-p shop.testing`."
            )
        _variables.update(
            SHOP_DATA_DIR=f"{tempfile.gettempdir()}/rushcart-test-{uuid.uuid4().hex[:8]}",
            DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
            REDIS_URL=os.environ.get("TEST_REDIS_URL", ""),
            SECRET_KEY="for-tests-only-" + "x" * 50,
            RUSHCART_DEFAULT_POOL_SIZE=str(WEB_POOL_SIZE),
            # A crowd's outcome must not depend on the machine's speed.
            SHOP_POOL_WAIT_SECONDS="90",
            SHOP_BULK_MAILS_PER_MINUTE="600000",
        )
    clean = {k: v for k, v in environment_without_settings().items() if not _LEADS_OUT.match(k)}
    clean |= {k: v for k, v in os.environ.items() if k in {*keep, "DJANGO_SETTINGS_MODULE"}}
    os.environ.clear()
    os.environ.update(clean | _variables)


def isolate_settings() -> None:
    """Before any app of the shop's own is imported, since it may keep a key or a client."""
    global _are_settings_safe
    if _are_settings_safe:
        return
    if not hasattr(settings, "SHIPPED_APPS"):
        raise ImproperlyConfigured("The settings must begin with `from shop.settings import *`.")
    isolate_environment()
    _apply(_safe_settings())
    _are_settings_safe = True


def set_up_django(settings_module: str = "") -> None:
    isolate_environment()
    if not settings.configured:
        named = settings_module or os.environ.get("DJANGO_SETTINGS_MODULE")
        os.environ["DJANGO_SETTINGS_MODULE"] = named or "shop.settings"
    isolate_settings()
    if not apps.ready:
        django.setup()


def _safe_settings() -> dict[str, Any]:
    """The shipped settings are read anew, since a shop's own may have changed them in place."""
    safe = _shipped_settings()
    changes = {
        # One that only the shop's own code knows is left to it.
        name: safe.get(name, getattr(global_settings, name, getattr(settings, name)))
        for name in filter(_LEADS_OUT.match, dir(settings))
    }
    return changes | {
        "ALLOWED_HOSTS": [*settings.ALLOWED_HOSTS, *safe["ALLOWED_HOSTS"]],
        "CELERY_TASK_ALWAYS_EAGER": True,
        "CELERY_TASK_EAGER_PROPAGATES": True,
        "STRIPE_API_URL": "",
        "TOSS_API_URL": "",
        # A real hash would take most of a sign-in test's time.
        "PASSWORD_HASHERS": ["django.contrib.auth.hashers.MD5PasswordHasher"],
        # Or each test client would list every static file anew.
        "WHITENOISE_AUTOREFRESH": True,
    }


def _shipped_settings() -> dict[str, Any]:
    loaded = {name: each for name, each in sys.modules.items() if name.startswith("shop.settings")}
    for name in loaded:
        del sys.modules[name]
    try:
        return vars(import_module("shop.settings"))
    finally:
        sys.modules.update(loaded)
        vars(sys.modules["shop"])["settings"] = loaded["shop.settings"]


def _apply(changes: dict[str, Any]) -> None:
    import_module("django.test.signals")  # Its receivers make Django forget the old values.
    databases = changes.pop("DATABASES")
    for name, value in changes.items():
        if getattr(settings, name, None) != value:
            setattr(settings, name, value)
            setting_changed.send(sender=None, setting=name, value=value, enter=True)
    # Django holds on to these two dicts, so they are changed in place.
    for connection in connections.all(initialized_only=True):
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        del connections[connection.alias]
    default = settings.DATABASES["default"]
    default.clear()
    default.update(connections.configure_settings(databases)["default"])
    settings.DATABASES.clear()
    settings.DATABASES["default"] = default
    if sentry := sys.modules.get("sentry_sdk"):
        sentry.get_global_scope().set_client(None)
