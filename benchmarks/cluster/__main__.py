"""Prepares a database, and runs `inside` in namespaces that end with it."""

import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.cluster import network
from benchmarks.cluster.hosts import what_is_missing
from benchmarks.cluster.options import parse
from benchmarks.support import require
from operations.runtime.children import kill_tree
from operations.runtime.scratch import scratch_shop


def main() -> None:
    options = parse(sys.argv[1:])
    missing = what_is_missing()
    require(not missing, f"This needs {missing}.")
    for ending in [signal.SIGTERM, signal.SIGHUP]:
        signal.signal(ending, signal.default_int_handler)  # Unwinding removes everything.
    with tempfile.TemporaryDirectory(prefix="rushcart-") as folder:
        database = options.database or _migrate_into(Path(folder, "migrated"))
        arguments = [folder, *sys.argv[1:], "--database", str(database)]
        command = network.isolated([sys.executable, "-m", "benchmarks.cluster.inside", *arguments])
        with subprocess.Popen(command, start_new_session=True) as run:
            try:
                sys.exit(run.wait())
            except KeyboardInterrupt:
                with suppress(psutil.NoSuchProcess):
                    kill_tree(psutil.Process(run.pid))
                sys.exit(128 + signal.SIGINT)


def _migrate_into(folder: Path) -> Path:
    with scratch_shop(durable=False) as shop:
        shop.stop("postgres")
        return shop.folder.postgres.rename(folder)


if __name__ == "__main__":
    main()
