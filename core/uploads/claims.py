"""Which shops use a picture in a bucket, since a staging copy may share it with the live shop.

Each has an empty file, `claims/<picture>/<shop>`. A copy of the database copies no claim. A
picture without any is of unknown origin, so nobody may claim or delete it.
"""

from collections.abc import Iterable
from contextlib import suppress

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage, storages
from django.db import connection

from core.db import release_connection
from core.idempotency import fingerprint
from core.uploads.pictures import Picture

_FOLDER = "claims"
_THIS_DATABASE = "SELECT system_identifier, current_database() FROM pg_control_system()"


def claim_upload(picture: Picture) -> None:
    """Call it before storing the picture."""
    if _may_be_shared() and (not default_storage.exists(picture.name) or _shops_using(picture.key)):
        _claim(picture.key, _this_shop())


def claim_used(keys: Iterable[str]) -> None:
    """For pictures that came by their address, or with a copy of the database."""
    if _may_be_shared():
        shop = _this_shop()
        for key in set(keys).intersection(_listing(_FOLDER)[0]):
            _claim(key, shop)


def is_ours_alone(picture: Picture) -> bool:
    return not _may_be_shared() or _shops_using(picture.key) == [_this_shop()]


def drop_claim(picture: Picture) -> None:
    if _may_be_shared():
        default_storage.delete(f"{_FOLDER}/{picture.key}/{_this_shop()}")


def _claim(key: str, shop: str) -> None:
    if shop not in _shops_using(key):
        default_storage.save(f"{_FOLDER}/{key}/{shop}", ContentFile(b""))


def _shops_using(key: str) -> list[str]:
    return _listing(f"{_FOLDER}/{key}")[1]


def _listing(folder: str) -> tuple[list[str], list[str]]:
    with suppress(FileNotFoundError):
        return default_storage.listdir(folder)
    return [], []


def _may_be_shared() -> bool:
    return not isinstance(storages["default"], FileSystemStorage)


def _this_shop() -> str:
    """A copy may have the same settings, or be a clone of the server, but hardly both."""
    with connection.cursor() as cursor:
        cursor.execute(_THIS_DATABASE)
        database = cursor.fetchone()
    if not connection.in_atomic_block:
        release_connection()  # A slow bucket must not empty the pool.
    return fingerprint(settings.SHOP_URL, *database)
