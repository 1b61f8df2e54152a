"""`up` as a terminal runs it: in a process group of its own, with its output kept."""

import os
import signal

import psutil

from operations.runtime import children, programs
from operations.runtime.folders import DataFolder
from operations.runtime.network import free_port
from tests.processes.support import environment
from tests.support.racing import wait_until

PATIENCE_SECONDS = 120


class Up:
    def __init__(self, folder, *options, **settings):
        self.folder, self.port, self._options = folder, free_port(), options
        self._env = environment(folder, **settings)
        self._logs, self.process = [], None

    def start(self):
        arguments = ["up", "--port", str(self.port), "--workers", "1", *self._options]
        self._logs.append(self.folder / f"terminal-{len(self._logs)}")
        with self._logs[-1].open("wb") as log:
            self.process = self.program(arguments).start(env=self._env, log=log)
        wait_until(lambda: "/api/docs/" in self.output() or not self.runs, seconds=PATIENCE_SECONDS)
        assert self.runs, self.output()

    def program(self, arguments):
        return programs.python("up", "shop", *arguments)

    @property
    def runs(self):
        return self.process is not None and self.process.poll() is None

    def output(self, start=-1):
        return self._logs[start].read_text()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, word):
        """The child with this word on its command line, if there is one just now."""
        for child in psutil.Process(self.process.pid).children():
            try:
                if word in " ".join(child.cmdline()):
                    return child
            except psutil.NoSuchProcess:
                continue
        return None

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(PATIENCE_SECONDS)

    def kill_tree(self):
        children.kill_tree(psutil.Process(self.process.pid))
        self.process.wait()

    def clear_up(self):
        if self.runs:
            self.kill_tree()
        children.end_leftovers(DataFolder(self.folder))


def survivors(processes):
    def lives(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(lives, processes))
