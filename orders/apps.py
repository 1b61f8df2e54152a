from django.apps import AppConfig
from django.core import checks


class OrdersConfig(AppConfig):
    name = "orders"

    def ready(self) -> None:
        from orders import identity_receivers, receivers  # noqa: F401
        from orders.calculators import check_calculators
        from orders.rules import check_rules

        checks.register(check_rules)
        checks.register(check_calculators)
