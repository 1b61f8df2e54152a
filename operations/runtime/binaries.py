"""PostgreSQL, Valkey and Caddy from conda-forge, downloaded once into the user's cache."""

import fcntl
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from operations.runtime import programs
from operations.runtime.folders import cache_folder
from operations.runtime.programs import CannotStart

# The major version is the format of users' data. Raising it needs an upgrade path.
POSTGRES_MAJOR = 18


@dataclass(frozen=True)
class _Bundle:
    title: str
    folder: str
    packages: list[str]
    way_round: str


_SERVICES = _Bundle(
    "PostgreSQL and Valkey",
    f"services-pg{POSTGRES_MAJOR}",
    [f"postgresql {POSTGRES_MAJOR}.*", "valkey-server"],
    "set DATABASE_URL and REDIS_URL",
)
_CADDY = _Bundle("Caddy", "caddy-2", ["caddy >=2.11.2,<3"], "use a proxy of your own")


def program(name: str) -> str:
    return _program_in(_SERVICES, name)


def caddy() -> str:
    return _program_in(_CADDY, "caddy")


def _program_in(bundle: _Bundle, name: str) -> str:
    prefix = cache_folder() / bundle.folder
    if not (prefix / "complete").exists():
        try:
            _install(bundle, prefix)
        except (CannotStart, OSError) as error:
            cause = " ".join(str(error).split())[:200]
            raise CannotStart(
                f"Could not download {bundle.title} into {prefix.parent} ({cause}). "
                f"Try again, or {bundle.way_round}."
            ) from error
    return str(prefix / "bin" / name)


def _install(bundle: _Bundle, prefix: Path) -> None:
    umask = os.umask(0o022)  # As root, another user has to run these.
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (prefix / "complete").exists():
                print(f"Downloading {bundle.title}, once.", file=sys.stderr)
                _download(bundle.packages, prefix, lock)
                (prefix / "complete").touch()
    finally:
        os.umask(umask)


def _download(packages: list[str], prefix: Path, lock: IO[str]) -> None:
    """The downloader shares the lock, so that no second one starts if this process is killed."""
    downloader = programs.python("download", "operations.runtime.download", str(prefix), *packages)
    finished = subprocess.run(
        downloader.command_line(), capture_output=True, text=True, pass_fds=[lock.fileno()]
    )
    if finished.returncode:
        raise CannotStart(finished.stderr or f"exit status {finished.returncode}")
