"""One migrated PostgreSQL folder, kept in the cache, that each test process and shop copies."""

import fcntl
import hashlib
import re
import shutil
import subprocess
import time
from functools import cache
from pathlib import Path

from operations.runtime.binaries import POSTGRES_MAJOR
from operations.runtime.folders import cache_folder
from operations.runtime.scratch import ScratchShop, scratch_shop

_PROJECT = Path(__file__).resolve().parents[2]
_ALSO_SHAPED_BY = [
    "backoffice/roles.py",
    "operations/runtime/embedded.py",
    "requirements.txt",
    "shop/settings/base.py",
]
_KEPT_SECONDS = 24 * 3600


def cloned_shop(*, migrate=False, **settings):
    """A scratch shop on such a copy. It needs `migrate` only if its settings add apps."""
    return scratch_shop(durable=False, migrate=migrate, kind=_ClonedShop, **settings)


class _ClonedShop(ScratchShop):
    def start_postgres(self):
        if not self.folder.postgres.exists():
            copy_migrated_database(self.folder)
        super().start_postgres()


def copy_migrated_database(folder):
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
def _fingerprint():
    """Of the migrations, the project's modules that they import, and what else `migrate` reads."""
    migrations = list(_PROJECT.glob("*/migrations/*.py"))
    imported = {
        _PROJECT / f"{module.replace('.', '/')}.py"
        for migration in migrations
        for module in re.findall(r"^(?:from|import) ([\w.]+)", migration.read_text(), re.MULTILINE)
    }
    files = {*migrations, *filter(Path.exists, imported), *map(_PROJECT.joinpath, _ALSO_SHAPED_BY)}
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(bytes(file.relative_to(_PROJECT)) + file.read_bytes())
    return digest.hexdigest()[:16]


def _migrate_into(original):
    # Made under another name, so that an interrupted run leaves no half of a copy.
    draft = original.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    with scratch_shop(durable=False) as shop:
        shop.stop("postgres")
        _copy(shop.folder.postgres, draft)
    draft.rename(original)


def _forget_unused(originals):
    for each in originals.glob("pg*"):
        if each.stat().st_mtime < time.time() - _KEPT_SECONDS:
            shutil.rmtree(each)


def _copy(source, target):
    """Unlike `shutil`, `cp` keeps the owner, who is another user when the tests run as root."""
    subprocess.run(["cp", "-Rp", source, target], check=True)
