from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError
from django.utils.translation import gettext as _
from psycopg.errors import LockNotAvailable

from core.db import advisory_lock, bounded_transaction
from core.errors import Busy

IMPORT_SECONDS = 1800


@contextmanager
def import_transaction(*, dry_run: bool) -> Iterator[None]:
    """One import runs at a time, since each decides what to write from what the last one wrote."""
    with bounded_transaction(seconds=IMPORT_SECONDS):
        if not dry_run:
            _lock_imports()
        yield


def _lock_imports() -> None:
    try:
        advisory_lock("rushcart catalogue import")
    except OperationalError as error:
        if isinstance(error.__cause__, LockNotAvailable):
            raise Busy(_("Another import is running. Try again when it has finished.")) from error
        raise
