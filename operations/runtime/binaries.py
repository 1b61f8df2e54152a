"""PostgreSQL and Valkey from conda-forge, downloaded once into the user's cache."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path
from typing import IO

from operations.runtime import programs
from operations.runtime.folders import cache_folder
from operations.runtime.programs import CannotStart

# The major version is the format of users' data. Raising it needs an upgrade path.
POSTGRES_MAJOR = 18
_PACKAGES = [f"postgresql {POSTGRES_MAJOR}.*", "valkey-server"]


def program(name: str) -> str:
    prefix = cache_folder() / f"services-pg{POSTGRES_MAJOR}"
    if not (prefix / "complete").exists():
        try:
            _install(prefix)
        except (CannotStart, OSError) as error:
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
                _download(prefix, lock)
                (prefix / "complete").touch()
    finally:
        os.umask(umask)


def _download(prefix: Path, lock: IO[str]) -> None:
    """The downloader shares the lock, so that no second one starts if this process is killed."""
    downloader = programs.python("download", "operations.runtime.download", str(prefix), *_PACKAGES)
    finished = subprocess.run(
        downloader.command_line(), capture_output=True, text=True, pass_fds=[lock.fileno()]
    )
    if finished.returncode:
        raise CannotStart(finished.stderr or f"exit status {finished.returncode}")
