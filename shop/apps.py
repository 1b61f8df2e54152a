from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.utils.module_loading import module_has_submodule

from core.currency import check_decimals
from core.frontend import check_frontend_urls
from core.own_apps import own_apps
from shop.checks import check_fast_paths, check_languages, check_mail, check_proxy
from shop.installing import install_own_apps, require_installed
from shop.own_app_checks import check_own_urls, check_schedule
from shop.under_pytest import before_apps


class ShopConfig(AppConfig):
    name = "shop"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        before_apps()
        install_own_apps()

    def ready(self) -> None:
        check_frontend_urls()
        require_installed()
        if any(module_has_submodule(app.module, "tasks") for app in own_apps()):
            import_module("shop.celery")  # Or a view's `delay()` would not know the shop's broker.
        checks.register(check_schedule)
        checks.register(check_own_urls, checks.Tags.urls)
        checks.register(check_decimals, checks.Tags.database)
        checks.register(check_languages, checks.Tags.translation)
        checks.register(check_fast_paths, deploy=True)
        checks.register(check_mail, deploy=True)
        checks.register(check_proxy, checks.Tags.security, deploy=True)
