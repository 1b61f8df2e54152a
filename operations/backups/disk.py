"""The room that a backup takes while it is made and proved, which the shop must never lack."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management.base import CommandError

from operations.runtime import children
from operations.runtime.folders import DataFolder

RESERVE = 512 * 2**20


def require_room(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size + RESERVE:
        raise CommandError(
            f"The disk of {folder} is too full: it has {free // 2**20:,} MB free, and a backup "
            f"needs {(size + RESERVE) // 2**20:,} MB. Make room, or delete old backups."
        )


@contextmanager
def work_folder(*, wait: bool = True) -> Iterator[Path]:
    """Empty, private and this process's alone. A scratch database may live in it."""
    folder: Path = settings.SHOP_BACKUP_WORK_DIR
    DataFolder(folder.parent).create()
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        _remove(folder)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            _remove(folder)


def clear_up_after_killed_run() -> None:
    if settings.SHOP_BACKUP_WORK_DIR.exists():
        with suppress(BlockingIOError), work_folder(wait=False):
            pass


def _remove(folder: Path) -> None:
    if folder.exists():
        children.end_leftovers(DataFolder(folder))
        shutil.rmtree(folder)
