from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from inventory.strategies.base import Strategy

BUILT_IN = {
    "row_lock": "inventory.strategies.row_lock.RowLock",
}


def current_strategy() -> Strategy:
    return _load(settings.SHOP_STOCK_STRATEGY)


@cache
def _load(name: str) -> Strategy:
    strategy: Strategy = import_string(BUILT_IN.get(name, name))()
    return strategy
