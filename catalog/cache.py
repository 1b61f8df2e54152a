"""Public catalogue reads, kept up to 2 s. An edit shows at once; stock and likes may lag."""

import time
from collections.abc import Callable
from typing import TypeVar
from uuid import uuid4

from django.conf import settings
from django.core.cache import cache
from django.db import transaction

from core.idempotency import fingerprint

T = TypeVar("T")

_EDITION = "catalog:edition"


def cached(name: str, read: Callable[[], T]) -> T:
    key = f"catalog:{fingerprint(name)}"
    found = cache.get_many([_EDITION, key]) or {}
    edition = found.get(_EDITION)
    seconds, now = settings.SHOP_CATALOG_CACHE_SECONDS, time.time()
    if key in found and found[key][0] == edition:
        _, read_at, value = found[key]
        # One reader renews an ageing entry. The crowd makes do with it meanwhile.
        age = now - read_at
        if age < seconds or (age < 2 * seconds and not cache.add(f"{key}:renewing", 1, seconds)):
            return value
    value = read()
    # Filed under the edition from before the read, so a slow reader cannot undo an edit.
    cache.set(key, (edition, now, value), 2 * seconds)
    return value


def forget_on_commit() -> None:
    transaction.on_commit(lambda: cache.set(_EDITION, uuid4().hex, timeout=None))
