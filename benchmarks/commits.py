"""Scratch shops with the default settings, running the working tree or any commit."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.support import require
from operations.runtime.network import LOOPBACK, free_port, is_healthy
from operations.runtime.programs import Program
from operations.runtime.scratch import ScratchShop, scratch_shop

WORKING_TREE = Path(__file__).parents[1]


class Contender(ScratchShop):
    """Driven only through `manage.py`, whose commands every commit has."""

    code = WORKING_TREE

    def program(self, *arguments: str) -> Program:
        # From inside its folder, because Granian imports from the current one first.
        return Program(arguments[0], [sys.executable, "manage.py", *arguments], cwd=self.code)

    def start_web(
        self, name: str = "web", *, workers: int = 2, port: int = 0, **settings: str
    ) -> int:
        port = port or free_port()
        server = self.program("web", "--port", str(port), "--workers", str(workers))
        settings = {"SHOP_URL": f"http://{LOOPBACK}:{port}", **settings}
        self.start(name, server, lambda: is_healthy(port), **settings)
        return port


@contextmanager
def checked_out(commit: str | None) -> Iterator[Path]:
    """None is the working tree. A commit runs on the packages that are installed now."""
    if not commit:
        yield WORKING_TREE
        return
    command = ["git", "archive", "--end-of-options", commit]
    archive = subprocess.run(command, cwd=WORKING_TREE, capture_output=True)
    require(not archive.returncode, f"Cannot read {commit}: {archive.stderr.decode()}")
    with tempfile.TemporaryDirectory(prefix="rushcart-commit-") as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)


@contextmanager
def shop_at(commit: str | None, *also: Path, **settings: str) -> Iterator[Contender]:
    """`also` are more folders from which the shop can import."""
    with (
        checked_out(commit) as code,
        scratch_shop(kind=Contender, migrate=False, **settings) as shop,
    ):
        assert isinstance(shop, Contender)
        shop.code, shop.env["PYTHONPATH"] = code, os.pathsep.join(map(str, [code, *also]))
        shop.manage("migrate")
        yield shop
