from django.apps import AppConfig
from django.core import checks

from shop.checks import check_languages


class ShopConfig(AppConfig):
    name = "shop"

    def ready(self) -> None:
        checks.register(check_languages, checks.Tags.translation)
