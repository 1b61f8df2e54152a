"""Real PostgreSQL and Valkey, listening only on sockets inside the data folder."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psycopg

from operations.runtime import children
from operations.runtime.binaries import program
from operations.runtime.folders import DataFolder, is_root
from operations.runtime.programs import CannotStart, Program

_UNPRIVILEGED_USER = "nobody"


def postgres(folder: DataFolder, *, max_connections: int = 100, durable: bool = True) -> Program:
    """Makes the cluster if there is none yet. The caller has the folder to itself."""
    if not folder.postgres.exists():
        _initialise(folder)
    # Left by a crash, these can name a process id that has since been reused.
    for stale in ["postmaster.pid", ".s.PGSQL.5432.lock"]:
        (folder.postgres / stale).unlink(missing_ok=True)
    home = _as_postgres_sees(folder.postgres_sockets)
    options = {
        "port": 5432,
        "listen_addresses": "",
        "unix_socket_directories": f'"{home}"',
        "max_connections": max_connections,
        "shared_buffers": "256MB",
        "jit": "off",
        "fsync": "on" if durable else "off",
        "log_checkpoints": "off",
        # Refused duplicates are routine here, and their statements hold customers' details.
        "log_min_messages": "log",
        "log_min_error_statement": "panic",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    server = _postgres_program("postgres", folder.postgres, "-D", home, *flags)
    # SIGTERM would wait for every client. The last checkpoint can be slow on a busy disk.
    return replace(server, stop_signal=signal.SIGINT, stop_seconds=60)


def valkey(folder: DataFolder) -> Program:
    """Nothing is saved to disk: all that must last is in PostgreSQL."""
    options = ["--port", "0", "--unixsocketperm", "700", "--save", "", "--loglevel", "warning"]
    argv = [program("valkey-server"), "--unixsocket", str(folder.valkey_socket), *options]
    return Program("valkey", argv, cwd=folder.path)


def postgres_answers(folder: DataFolder) -> bool:
    try:
        psycopg.connect(folder.database_url, port=5432, connect_timeout=2).close()
    except psycopg.OperationalError:
        return False
    return True


def valkey_answers(folder: DataFolder) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(folder.valkey_socket)) == 0


def launch(
    server: Program, folder: DataFolder, ready: Callable[[], bool], env: dict[str, str]
) -> subprocess.Popen[bytes]:
    """Start a program that logs into the data folder, and wait until it is ready."""
    log_path = folder.path / f"{server.name}.log"
    with log_path.open("ab") as log:
        process = server.start(env=env, log=log)
    try:
        children.remember(folder, process.pid)
        deadline = time.monotonic() + 120
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise CannotStart(f"{server.name} did not start: {_last_line(log_path)}")
            time.sleep(0.05)
    except BaseException:
        server.stop(process)
        raise
    return process


@contextmanager
def running(
    server: Program, folder: DataFolder, ready: Callable[[DataFolder], bool]
) -> Iterator[None]:
    process = launch(server, folder, lambda: ready(folder), dict(os.environ))
    try:
        yield
    finally:
        server.stop(process)


def _initialise(folder: DataFolder) -> None:
    # Made under another name, so that an interrupted start leaves no half of a cluster.
    draft = folder.path / "postgres.new"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if is_root():
        shutil.chown(draft, _UNPRIVILEGED_USER)
    options = (
        "--username rushcart --auth trust --encoding UTF8"
        " --locale C --locale-provider builtin --builtin-locale C.UTF-8"
    )
    initdb = _postgres_program("initdb", draft, "-D", _as_postgres_sees(draft), *options.split())
    log_path = folder.path / "postgres.log"
    with log_path.open("ab") as log:
        process = initdb.start(env=os.environ, log=log)
    try:
        children.remember(folder, process.pid)
        failed = process.wait()
    finally:
        initdb.stop(process)
    if failed:
        raise CannotStart(f"Could not create the database: {_last_line(log_path)}")
    draft.rename(folder.postgres)


def _postgres_program(name: str, cwd: Path, *arguments: str) -> Program:
    user = _UNPRIVILEGED_USER if is_root() else None
    return Program(name, [program(name), *arguments], {"LC_ALL": "C"}, cwd=cwd, user=user)


def _as_postgres_sees(home: Path) -> str:
    """Root enters the folder before giving up its rights, so its parents can stay closed."""
    return "/proc/self/cwd" if is_root() else str(home)


def _last_line(log: Path) -> str:
    return log.read_text(errors="replace").strip().rpartition("\n")[2]
