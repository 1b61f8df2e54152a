"""One migrated PostgreSQL folder, kept in the cache, that each test process and shop copies."""

import fcntl
import hashlib
import re
import shutil
import subprocess
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path

from django.conf import settings

from operations.runtime.binaries import POSTGRES_MAJOR
from operations.runtime.folders import DataFolder, cache_folder
from operations.runtime.scratch import scratch_shop

_PROJECT = Path(__file__).resolve().parents[2]
_ALSO_SHAPED_BY = [
    "backoffice/roles.py",
    "operations/runtime/embedded.py",
    "shop/settings/base.py",
]
_LIBRARIES_WITH_TABLES = ["django", "django-allauth"]
_KEPT_SECONDS = 24 * 3600


def copy_migrated_database(folder: DataFolder) -> None:
    originals = cache_folder() / "test-databases"
    originals.mkdir(parents=True, exist_ok=True)
    original = originals / f"pg{POSTGRES_MAJOR}-{_fingerprint()}"
    with (originals / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not original.exists():
            _forget_unused(originals)
            _migrate_into(original)
        original.touch()
    _copy(original, folder.postgres)


@cache
def _fingerprint() -> str:
    """Of the migrations, the project's modules that they import, and what else `migrate` reads."""
    migrations = [
        file for app in settings.SHIPPED_APPS for file in _PROJECT.glob(f"{app}/migrations/*.py")
    ]
    imported = {
        _PROJECT / f"{module.replace('.', '/')}.py"
        for migration in migrations
        for module in re.findall(r"^(?:from|import) ([\w.]+)", migration.read_text(), re.MULTILINE)
    }
    files = {*migrations, *filter(Path.exists, imported), *map(_PROJECT.joinpath, _ALSO_SHAPED_BY)}
    digest = hashlib.sha256(" ".join(map(version, _LIBRARIES_WITH_TABLES)).encode())
    for file in sorted(files):
        digest.update(bytes(file.relative_to(_PROJECT)) + file.read_bytes())
    return digest.hexdigest()[:16]


def _migrate_into(original: Path) -> None:
    # Made under another name, so that an interrupted run leaves no half of a copy.
    draft = original.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    with scratch_shop(durable=False) as shop:
        shop.stop("postgres")
        _copy(shop.folder.postgres, draft)
    draft.rename(original)


def _forget_unused(originals: Path) -> None:
    for each in originals.glob("pg*"):
        if each.stat().st_mtime < time.time() - _KEPT_SECONDS:
            shutil.rmtree(each)


def _copy(source: Path, target: Path) -> None:
    """Unlike `shutil`, `cp` keeps the owner, who is another user when the tests run as root."""
    subprocess.run(["cp", "-Rp", source, target], check=True)
