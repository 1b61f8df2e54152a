"""A throwaway shop with services of its own, for rehearsals, benchmarks and drills."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from operations.runtime import embedded, programs
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, free_port, is_healthy
from operations.runtime.programs import CannotStart, Program

_OWN_SETTINGS = (
    "SHOP_",
    "DATABASE_URL",
    "REDIS_URL",
    "ALLOWED_HOSTS",
    "DEBUG",
    "EMAIL_",
    "ANYMAIL_",
    "DJANGO_",
    "RUSHCART_",
    "PROMETHEUS_",
    "SENTRY_",
)


def environment_without_settings() -> dict[str, str]:
    keep = {"SHOP_CACHE_DIR", "SHOP_CONDA_CHANNEL"}
    return {k: v for k, v in os.environ.items() if k in keep or not k.startswith(_OWN_SETTINGS)}


class ScratchShop:
    def __init__(self, folder: DataFolder, *, durable: bool, settings: dict[str, str]) -> None:
        self.folder, self._durable, self._differences = folder, durable, 0
        self.env = {
            **environment_without_settings(),
            "SHOP_DATA_DIR": str(folder.path),
            **settings,
        }
        self.processes: dict[str, tuple[Program, subprocess.Popen[bytes]]] = {}

    def start(
        self, name: str, program: Program, ready: Callable[[], bool] = lambda: True, **settings: str
    ) -> None:
        self.stop(name)
        process = embedded.launch(program, self.folder, ready, {**self.env, **settings})
        self.processes[name] = program, process

    def stop(self, name: str) -> None:
        if name in self.processes:
            program, process = self.processes.pop(name)
            program.stop(process)

    def pid(self, name: str) -> int:
        return self.processes[name][1].pid

    def start_postgres(self) -> None:
        server = embedded.postgres(self.folder, max_connections=300, durable=self._durable)
        self.start("postgres", server, lambda: embedded.postgres_answers(self.folder))

    def start_valkey(self) -> None:
        self.start(
            "valkey", embedded.valkey(self.folder), lambda: embedded.valkey_answers(self.folder)
        )

    def start_web(
        self, name: str = "web", *, workers: int = 2, port: int = 0, **settings: str
    ) -> int:
        chosen = port or free_port()
        server = programs.web(host=LOOPBACK, port=chosen, workers=workers, scratch=self.folder.path)
        settings = {"SHOP_URL": f"http://{LOOPBACK}:{chosen}", **settings}
        self.start(name, server, lambda: is_healthy(chosen), **settings)
        return chosen

    def program(self, *arguments: str) -> Program:
        return programs.python("manage", "shop", *arguments)

    def manage(self, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = self.program(*arguments).command_line()
        finished = subprocess.run(command, env=self.env, capture_output=True, text=True)
        if check and finished.returncode:
            raise CannotStart(
                f"{arguments[0]} failed on the scratch shop: {finished.stderr.strip()}"
            )
        return finished

    def tokens(self, customers: int) -> tuple[list[str], str]:
        """Bearer tokens for this many new customers, and one for staff."""
        printed = self.manage("issue_tokens", "--customers", str(customers), "--staff", "--json")
        tokens = json.loads(printed.stdout)
        return tokens["customers"], tokens["staff"]

    def audit(self) -> list[dict[str, Any]]:
        differences: list[dict[str, Any]] = json.loads(
            self.manage("audit", "--json", check=False).stdout
        )["differences"]
        return differences

    def new_differences(self) -> int:
        """How many more the audit finds than when this was last asked."""
        before, self._differences = self._differences, len(self.audit())
        return self._differences - before


@contextmanager
def scratch_shop(
    *,
    durable: bool = True,
    migrate: bool = True,
    kind: type[ScratchShop] = ScratchShop,
    **settings: str,
) -> Iterator[ScratchShop]:
    with tempfile.TemporaryDirectory(prefix="rushcart-") as path:
        shop = kind(DataFolder(Path(path)), durable=durable, settings=settings)
        try:
            shop.start_postgres()
            shop.start_valkey()
            if migrate:
                shop.manage("migrate")
            yield shop
        finally:
            for name in sorted(shop.processes, key=lambda name: name in {"postgres", "valkey"}):
                shop.stop(name)
