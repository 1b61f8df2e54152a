"""Runs programs as children of this process under Supervisor, which restarts any that die."""

import configparser
import fcntl
import json
import os
import shlex
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from supervisor import events
from supervisor.medusa.asyncore_25 import ExitNow
from supervisor.options import ServerOptions
from supervisor.supervisord import Supervisor

from shop.runtime.errors import CannotStart
from shop.runtime.folders import DataFolder
from shop.runtime.programs import Program

# These write to their log files only. The others also write to the terminal.
_QUIET = {"postgres", "valkey"}


@contextmanager
def sole_use_of(folder: DataFolder) -> Iterator[None]:
    """The lock ends with the process, so a crash never leaves the folder locked."""
    folder.create()
    with (folder.path / "up.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotStart(f"A shop is already running on the data in {folder.path}.") from None
        _end_leftovers(_children_file(folder))
        yield


def supervise(programs: Sequence[Program], folder: DataFolder, on_tick: Callable[[], None]) -> None:
    """Until SIGINT or SIGTERM. Programs start in the given order and stop in the reverse."""
    options = ServerOptions()
    options.realize(["--configuration", str(_write_config(programs, folder))])
    options.first, options.test = True, False
    try:
        _Supervisor(options, _children_file(folder), on_tick).main()
    finally:
        _end_leftovers(_children_file(folder))


class _Supervisor(Supervisor):
    def __init__(self, options: ServerOptions, children: Path, on_tick: Callable[[], None]) -> None:
        super().__init__(options)
        self._children_file, self._on_tick = children, on_tick
        self._children: dict[int, float] = {}

    def runforever(self) -> None:
        events.subscribe(events.ProcessLogEvent, _echo)
        events.subscribe(events.ProcessStateExitedEvent, self._clear_up_after)
        with suppress(ExitNow):  # How Supervisor says that everything has stopped.
            super().runforever()

    def tick(self, now: float | None = None) -> None:
        pids = {p.pid for group in self.process_groups.values() for p in group.processes.values()}
        if started := pids - {0, *self._children}:
            with suppress(psutil.NoSuchProcess):
                self._children |= {pid: psutil.Process(pid).create_time() for pid in started}
                self._children_file.write_text(json.dumps(self._children))
        self._on_tick()

    def _clear_up_after(self, event: Any) -> None:
        print(f"{event.process.config.name} died, and is being restarted.", file=sys.stderr)
        if event.process.pid in self._children:  # Never 0, which would mean this process's group.
            _kill_group(event.process.pid)  # Web workers would otherwise keep the port.


def _echo(event: Any) -> None:
    with suppress(OSError):  # Nobody is reading any more, which is no reason to stop selling.
        sys.stdout.buffer.write(event.data)
        sys.stdout.flush()


def _children_file(folder: DataFolder) -> Path:
    return folder.path / "children.json"


def _end_leftovers(children_file: Path) -> None:
    """End the children of an `up` that was killed. The start time tells a reused id apart."""
    with suppress(FileNotFoundError, json.JSONDecodeError):
        for pid, started in json.loads(children_file.read_text()).items():
            with suppress(psutil.NoSuchProcess):
                child = psutil.Process(int(pid))
                if abs(child.create_time() - started) < 2:
                    _kill_tree(child)
    children_file.unlink(missing_ok=True)


def _kill_tree(root: psutil.Process) -> None:
    tree = [root, *root.children(recursive=True)]
    for process in tree:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    for process in tree:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def _write_config(programs: Sequence[Program], folder: DataFolder) -> Path:
    sections: dict[str, dict[str, object]] = {
        "supervisord": {
            "nodaemon": True,
            "silent": True,
            "nocleanup": True,
            "logfile": folder.path / "supervisor.log",
            "pidfile": folder.path / "up.pid",
        }
    }
    for priority, program in enumerate(programs):
        sections[f"program:{program.name}"] = {
            "command": shlex.join(program.command_line()),
            "priority": priority,
            "autorestart": True,
            "startsecs": 0,
            "stopsignal": program.stop_signal.name,
            "stopwaitsecs": 10,
            "killasgroup": True,
            "redirect_stderr": True,
            "stdout_logfile": folder.path / f"{program.name}.log",
            "stdout_logfile_backups": 2,
            "stdout_events_enabled": program.name not in _QUIET,
        }
    config = configparser.RawConfigParser()
    for name, values in sections.items():
        config[name] = {key: str(value).replace("%", "%%") for key, value in values.items()}
    path = folder.path / "supervisor.conf"
    with path.open("w") as file:
        config.write(file)
    return path
