from typing import Any

from django.conf import settings
from django.core.checks import Error

from inventory.strategies import BUILT_IN, is_strategy


def check_strategy(**kwargs: Any) -> list[Error]:
    if is_strategy(name := settings.SHOP_STOCK_STRATEGY):
        return []
    hint = f"Use {', '.join(BUILT_IN)} or the dotted path of a Strategy subclass."
    return [Error(f"SHOP_STOCK_STRATEGY is {name!r}, which is unknown.", hint, id="inventory.E001")]
