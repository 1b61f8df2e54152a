from django.apps import AppConfig
from django.core import checks


class InventoryConfig(AppConfig):
    name = "inventory"

    def ready(self) -> None:
        from inventory.checks import check_strategy

        checks.register(check_strategy)
