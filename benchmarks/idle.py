"""The memory of an idle shop that `up` runs with two web processes. Needs Linux.

PSS divides each page among the processes that share it, so it adds up to what the machine spends.
RSS counts a shared page in each of them. Other programs that use the same libraries lower PSS.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

from benchmarks.commits import Contender, checked_out
from benchmarks.support import print_table
from operations.runtime.folders import DataFolder
from operations.runtime.network import free_port, is_healthy

_PARTS = ["postgres", "valkey", "granian", "beat", "worker"]
_SETTLING_SECONDS = 20  # Every sweep has run by then.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="Also run this commit.")
    against = parser.parse_args().against
    for commit in [None, against] if against else [None]:
        parts = _measure(commit)
        parts["All"] = [process for part in parts.values() for process in part]
        print_table(
            [commit or "Working tree", "Processes", "PSS MB", "RSS MB"],
            [
                [name, len(part), *(f"{sum(sizes) / 1e6:.0f}" for sizes in zip(*part, strict=True))]
                for name, part in parts.items()
            ],
        )


def _measure(commit: str | None) -> dict[str, list[tuple[int, int]]]:
    """The PSS and RSS of each process, by the part of the shop that it belongs to."""
    with checked_out(commit) as code, tempfile.TemporaryDirectory(prefix="rushcart-") as data:
        Path(data).chmod(0o755)  # PostgreSQL may run as another user.
        # Not the folder that notes `up` itself, since `up` ends whatever is noted in its own.
        settings = {"PYTHONPATH": str(code), "SHOP_DATA_DIR": f"{data}/shop"}
        shop = Contender(DataFolder(Path(data)), durable=True, settings=settings)
        shop.code, port = code, free_port()
        try:
            up = shop.program("up", "--port", str(port), "--workers", "2")
            shop.start("up", up, lambda: is_healthy(port))
            time.sleep(_SETTLING_SECONDS)
            root = psutil.Process(shop.pid("up"))
            trees = {"up": [root]} | {
                _part(child): [child, *child.children(recursive=True)] for child in root.children()
            }
            parts = defaultdict(list)
            for name, tree in trees.items():
                for memory in map(psutil.Process.memory_full_info, tree):
                    parts[name].append((memory.pss, memory.rss))
            return parts
        finally:
            shop.stop("up")


def _part(process: psutil.Process) -> str:
    words = {Path(word).name.partition("-")[0] for word in " ".join(process.cmdline()).split()}
    return next(part for part in _PARTS if part in words)


if __name__ == "__main__":
    main()
