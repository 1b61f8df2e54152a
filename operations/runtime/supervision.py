"""Runs programs as children of this process under Supervisor, which restarts any that die."""

import configparser
import fcntl
import json
import os
import shlex
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

from supervisor import events
from supervisor.medusa.asyncore_25 import ExitNow
from supervisor.options import ServerOptions
from supervisor.supervisord import Supervisor

from operations.runtime import children
from operations.runtime.announcing import Announcer
from operations.runtime.domains import Site
from operations.runtime.folders import DataFolder
from operations.runtime.programs import CannotStart, Program, python

# These write to their log files only. The others also write to the terminal.
_QUIET = {"postgres", "valkey"}
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


@contextmanager
def sole_use_of(folder: DataFolder) -> Iterator[None]:
    """The lock ends with the process, so a crash never leaves the folder locked."""
    folder.create()
    with (folder.path / "up.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            text = f"A shop is already running on the data in {folder.path}."
            raise CannotStart(f"{text} Give a second one its own SHOP_DATA_DIR.") from None
        os.set_inheritable(lock.fileno(), True)  # It stays held through `supervise`.
        children.end_leftovers(folder)
        try:
            yield
        finally:
            children.end_leftovers(folder)


def supervise(
    programs: Sequence[Program], folder: DataFolder, port: int, site: Site | None = None
) -> NoReturn:
    """Until SIGINT or SIGTERM. Programs start in the given order and stop in the reverse.

    This process becomes a new Python, which gives back the memory that the shop's code took.
    """
    config = _write_config(programs, folder)
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)  # They wait for Supervisor's handlers.
    described = json.dumps(asdict(site) if site else None)
    python("up", __name__, str(config), str(port), described).replace_this_process()


def _main(config: Path, port: int, site: Site | None) -> None:
    folder, options = DataFolder(config.parent), ServerOptions()
    options.realize(["--configuration", str(config)])
    options.first, options.test = True, False
    try:
        _Supervisor(options, folder, Announcer(folder, port, site)).main()
    finally:
        children.end_leftovers(folder)


class _Supervisor(Supervisor):
    def __init__(self, options: ServerOptions, folder: DataFolder, announcer: Announcer) -> None:
        super().__init__(options)
        self._folder, self._announcer = folder, announcer
        self._children: set[int] = set()
        self._under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def runforever(self) -> None:
        if self._under_nohup:  # Supervisor has just claimed the signal.
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
        events.subscribe(events.ProcessLogEvent, self._pass_on)
        events.subscribe(events.ProcessStateExitedEvent, self._clear_up_after)
        with suppress(ExitNow):  # How Supervisor says that everything has stopped.
            super().runforever()

    def tick(self, now: float | None = None) -> None:
        pids = {p.pid for group in self.process_groups.values() for p in group.processes.values()}
        for pid in pids - {0, *self._children}:
            children.remember(self._folder, pid)
        self._children = pids - {0}
        self._announcer.look()

    def _pass_on(self, event: Any) -> None:
        if event.process.config.name == "caddy":
            self._announcer.hear_caddy(event.data)
        else:
            _echo(event)

    def _clear_up_after(self, event: Any) -> None:
        with suppress(OSError):
            print(f"{event.process.config.name} died, and is being restarted.", file=sys.stderr)
        if event.process.pid in self._children:  # Never 0, which would mean this process's group.
            _kill_group(event.process.pid)  # Web workers would otherwise keep the port.


def _echo(event: Any) -> None:
    with suppress(OSError):  # Nobody is reading any more, which is no reason to stop selling.
        sys.stdout.buffer.write(event.data)
        sys.stdout.flush()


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
            "stopwaitsecs": program.stop_seconds,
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


if __name__ == "__main__":
    _main(
        Path(sys.argv[1]),
        int(sys.argv[2]),
        json.loads(sys.argv[3], object_hook=lambda fields: Site(**fields)),
    )
