"""Which Django apps are the shop's own: those in `SHOP_APPS`, or added to `INSTALLED_APPS`."""

from importlib import import_module
from typing import Any

from django.apps import AppConfig, apps
from django.conf import settings
from django.utils.module_loading import module_has_submodule


def own_apps() -> list[AppConfig]:
    return [app for app in apps.get_app_configs() if app.name not in settings.SHIPPED_APPS]


def own_urlconfs() -> list[str]:
    """Only of `SHOP_APPS`, since a library in `INSTALLED_APPS` expects to be given a prefix."""
    return [
        f"{app.name}.urls"
        for app in own_apps()
        if is_in(app, settings.SHOP_APPS) and module_has_submodule(app.module, "urls")
    ]


def is_in(app: AppConfig, entries: list[str]) -> bool:
    """An entry names an app's package or its `AppConfig`."""
    return app.name in entries or any(_names_class(entry, type(app)) for entry in entries)


def _names_class(entry: str, kind: type) -> bool:
    module, _dot, name = entry.rpartition(".")
    return bool(module) and getattr(import_module(module), name, None) is kind


def ask_own_apps(method: str, **arguments: Any) -> dict[str, Any]:
    """Calls this method of each `AppConfig` that has it, and gives the answers by app label."""
    return {
        app.label: getattr(app, method)(**arguments) for app in own_apps() if hasattr(app, method)
    }
