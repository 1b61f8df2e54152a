"""The command line of each process in a shop."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, NoReturn

from django.core.management.base import CommandError

from operations.runtime import metric_files

WEB_POOL_SIZE = 20
WEB_CONNECTIONS = 32_768  # For each process. An idle or slow one costs no thread.
WORKER_POOL_SIZE = 25
OWN_TASK_THREADS = 4
# More than those and all sweeps' `at_most` limits together, so that expiry always finds a thread.
WORKER_THREADS = 40

# Only one thread runs Python at a time, so heaps of their own would only cost memory.
_FRUGAL = {
    "MALLOC_ARENA_MAX": "2",
    # Each heap would otherwise keep the 19 MiB of a password hash. Huge pages make it cheap to map.
    "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "_RJEM_MALLOC_CONF": "narenas:1,tcache:false,dirty_decay_ms:100",  # Granian's allocator.
    "PYTHONNODEBUGRANGES": "1",
}
_ENTER = str(Path(__file__).with_name("enter.py"))


@dataclass(frozen=True)
class Program:
    name: str
    argv: list[str]
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: Path | None = None
    user: str | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    stop_seconds: int = 10  # After this long, it is killed.

    def start(self, *, env: Mapping[str, str], log: IO[bytes]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self.command_line(),
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )

    def command_line(self) -> list[str]:
        variables = [f"{name}={value}" for name, value in self.env.items()]
        entering = (
            [sys.executable, "-I", _ENTER, str(self.cwd), self.user or ""] if self.cwd else []
        )
        return ["env", *variables, *entering, *self.argv]

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        if process.poll() is None:
            process.send_signal(self.stop_signal)
        with suppress(subprocess.TimeoutExpired):
            process.wait(self.stop_seconds + 5)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def replace_this_process(self) -> NoReturn:
        os.execve(self.argv[0], self.argv, {**os.environ, **self.env})


def default_web_workers() -> int:
    return min(max(os.cpu_count() or 2, 2), 8)


def web(*, host: str, port: int, workers: int, scratch: Path | None = None) -> Program:
    """Its processes add up their metrics through files under `scratch`, or a temporary folder."""
    arguments = (
        f"granian shop.rsgi:application --interface rsgi --http 1 --no-ws --log-level error"
        f" --port {port} --workers {workers} --backpressure {WEB_CONNECTIONS} --backlog 8192"
        f" --respawn-failed-workers --respawn-interval 0.5 --workers-kill-timeout 8"
    )
    server = python("web", *arguments.split(), "--host", host, pool_size=WEB_POOL_SIZE)
    metrics = metric_files.environment(port, scratch)
    role = {"RUSHCART_WEB": "on", "RUSHCART_WEB_WORKERS": str(workers)}
    return replace(server, env={**server.env, **_FRUGAL, **metrics, **role})


def worker(*, with_beat: bool = False) -> Program:
    arguments = (
        f"celery --quiet --app shop.celery worker --pool threads --concurrency {WORKER_THREADS}"
        " --without-gossip --without-mingle --without-heartbeat"
    )
    if with_beat:
        arguments += " --with-beat"
    program = python("worker", *arguments.split(), pool_size=WORKER_POOL_SIZE)
    # Celery's advice names an option that `up` and `worker` do not have.
    filters = [os.environ.get("PYTHONWARNINGS"), "ignore:You're running the worker with superuser"]
    quiet = {"PYTHONWARNINGS": ",".join(filter(None, filters))}
    return replace(program, env={**program.env, **_FRUGAL, **quiet})


def beat() -> Program:
    return python("beat", "celery", "--quiet", "--app", "shop.celery", "beat")


def python(name: str, module: str, *arguments: str, pool_size: int = 0) -> Program:
    project = str(Path(__file__).parents[2])
    env = {
        "PYTHONPATH": os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), project])),
        "PYTHONUNBUFFERED": "1",
        "RUSHCART_DEFAULT_POOL_SIZE": str(pool_size),
    }
    return Program(name, [sys.executable, "-P", "-m", module, *arguments], env)


class CannotStart(CommandError):
    """Shown to the operator as one line."""
