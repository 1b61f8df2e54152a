"""Public catalogue reads, kept for a second. An edit shows at once; stock and likes may lag."""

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
    if key in found and found[key][0] == edition:
        return found[key][1]
    value = read()
    # Filed under the edition from before the read, so a slow reader cannot undo an edit.
    cache.set(key, (edition, value), settings.SHOP_CATALOG_CACHE_SECONDS)
    return value


def forget_on_commit() -> None:
    transaction.on_commit(lambda: cache.set(_EDITION, uuid4().hex, timeout=None))
