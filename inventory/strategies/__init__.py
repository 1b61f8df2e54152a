from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from inventory.strategies.base import Strategy

BUILT_IN = {
    "row_lock": "inventory.strategies.row_lock.RowLock",
    "atomic": "inventory.strategies.atomic.Atomic",
    "optimistic": "inventory.strategies.optimistic.Optimistic",
    "redis_lock": "inventory.strategies.redis_lock.RedisLock",
}


def current_strategy() -> Strategy:
    return _load(settings.SHOP_STOCK_STRATEGY)


def is_built_in() -> bool:
    name = settings.SHOP_STOCK_STRATEGY
    return name in BUILT_IN or name in BUILT_IN.values()


def is_strategy(name: str) -> bool:
    try:
        return isinstance(_load(name), Strategy)
    except (ImportError, TypeError, ValueError):
        return False


@cache
def _load(name: str) -> Strategy:
    strategy: Strategy = import_string(BUILT_IN.get(name, name))()
    return strategy
