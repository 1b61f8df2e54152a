"""Adds `SHOP_APPS` to `INSTALLED_APPS`, after a shop's own settings module has had its say."""

from django.apps import AppConfig, apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from core.own_apps import is_in

_PACKAGES_WITHOUT_APP = ("addresses", "api", "server")


def install_own_apps() -> None:
    """Called while Django goes through `INSTALLED_APPS`, so it comes to the added ones too."""
    names = settings.SHOP_APPS
    if not isinstance(names, list | tuple):
        raise ImproperlyConfigured(f"SHOP_APPS must be a list, not {names!r}.")
    for name in names:
        _require_app(name)
        if name not in settings.INSTALLED_APPS and isinstance(settings.INSTALLED_APPS, list):
            settings.INSTALLED_APPS.append(name)


def require_installed() -> None:
    for name in settings.SHOP_APPS:
        if not any(is_in(app, [name]) for app in apps.get_app_configs()):
            raise ImproperlyConfigured(
                f"{name} is in SHOP_APPS but was not installed. Make INSTALLED_APPS a list."
            )


def _require_app(name: object) -> None:
    if not (isinstance(name, str) and all(part.isidentifier() for part in name.split("."))):
        raise ImproperlyConfigured(f"SHOP_APPS takes names such as myshop.loyalty, not {name!r}.")
    if name in (*settings.SHIPPED_APPS, *_PACKAGES_WITHOUT_APP):
        raise ImproperlyConfigured(
            f"SHOP_APPS has {name}, which is a part of Rushcart. Give your app another name."
        )
    try:
        AppConfig.create(name)
    except ImportError as error:
        if _is_about_the_name(error, name):
            raise ImproperlyConfigured(
                f"SHOP_APPS has {name}, which was not found. Check the name and PYTHONPATH."
            ) from None
        raise  # The app's own code failed, and the traceback shows where.


def _is_about_the_name(error: ImportError, name: str) -> bool:
    if error.name is None:  # Django found the module, but no such class in it.
        return repr(name.rpartition(".")[2]) in str(error)
    return isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}.")
