from importlib import import_module
from typing import Any

from django.apps import AppConfig

from backoffice.roles import grant


class LoyaltyConfig(AppConfig):
    name = "loyalty"

    def ready(self) -> None:
        import_module("loyalty.handlers")
        grant("Support", "loyalty.view_award")

    def export_personal_data(self, customer_ids: list[int], order_ids: list[int]) -> Any:
        awards = self.get_model("Award").objects.filter(order__in=order_ids)
        return list(awards.order_by("order").values("order", "points"))
