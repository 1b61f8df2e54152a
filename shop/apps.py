from django.apps import AppConfig
from django.core import checks

from core.currency import check_decimals
from core.frontend import check_frontend_urls
from shop.checks import check_fast_paths, check_languages, check_mail, check_proxy


class ShopConfig(AppConfig):
    name = "shop"

    def ready(self) -> None:
        check_frontend_urls()
        checks.register(check_decimals, checks.Tags.database)
        checks.register(check_languages, checks.Tags.translation)
        checks.register(check_fast_paths, deploy=True)
        checks.register(check_mail, deploy=True)
        checks.register(check_proxy, checks.Tags.security, deploy=True)
