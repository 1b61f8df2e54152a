"""PostgreSQL and Valkey from conda-forge, downloaded once into the user's cache."""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

from shop.runtime.errors import CannotStart
from shop.runtime.folders import cache_folder

# The major version is the format of users' data. Raising it needs an upgrade path.
POSTGRES_MAJOR = 18
_PACKAGES = [f"postgresql {POSTGRES_MAJOR}.*", "valkey-server"]


def program(name: str) -> str:
    prefix = cache_folder() / f"services-pg{POSTGRES_MAJOR}"
    if not (prefix / "complete").exists():
        try:
            _install(prefix)
        except Exception as error:
            cause = " ".join(str(error).split())[:200]
            raise CannotStart(
                f"Could not download PostgreSQL and Valkey into {prefix.parent} ({cause}). "
                "Try again, or set DATABASE_URL and REDIS_URL."
            ) from error
    return str(prefix / "bin" / name)


def _install(prefix: Path) -> None:
    umask = os.umask(0o022)  # As root, another user has to run these.
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (prefix / "complete").exists():
                print("Downloading PostgreSQL and Valkey, once.", file=sys.stderr)
                asyncio.run(_download(prefix))
                (prefix / "complete").touch()
    finally:
        os.umask(umask)


async def _download(prefix: Path) -> None:
    import rattler  # Large, and needed only this once.

    records = await rattler.solve(
        [os.environ.get("SHOP_CONDA_CHANNEL", "conda-forge")],
        _PACKAGES,
        gateway=rattler.Gateway(cache_dir=prefix.parent / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, prefix.parent / "packages", show_progress=False)
