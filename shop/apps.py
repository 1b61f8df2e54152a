from importlib import import_module

from django.apps import AppConfig


class ShopConfig(AppConfig):
    name = "shop"

    def ready(self) -> None:
        # Shared tasks bind to the Celery app, so every process needs it loaded.
        import_module("shop.celery")
