"""A pytest plugin that tests a shop's own code on a throwaway shop. See docs/own-apps.md.

Its settings may be imported before pytest loads it, hence: PYTEST_DONT_REWRITE
"""

import os

import pytest

from shop.testing.isolation import set_up_django

pytest.register_assert_rewrite("shop.testing.gateway_suite", "shop.testing.hosted_gateway_suite")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """With `-p shop.testing`, this comes before pytest-django reads the settings."""
    _require_pytest_django(early_config)
    options = early_config.known_args_namespace
    named = os.environ.get("DJANGO_SETTINGS_MODULE") or early_config.getini(
        "DJANGO_SETTINGS_MODULE"
    )
    set_up_django(options.ds or named)


def pytest_configure(config: pytest.Config) -> None:
    _require_pytest_django(config)
    set_up_django()
    # Only now, so that these fixtures take the place of pytest-django's.
    config.pluginmanager.import_plugin("shop.testing.fixtures")


def _require_pytest_django(config: pytest.Config) -> None:
    if not hasattr(config.known_args_namespace, "ds"):
        raise pytest.UsageError("shop.testing needs pytest-django. Install rushcart[testing].")
