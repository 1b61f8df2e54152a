"""The results as tables, and the evidence of a run that failed."""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median

from benchmarks.cluster.run import Result
from benchmarks.support import print_table

_FAULTS = {
    "restart": "Web hosts restarted in turn",
    "cut": "A web host cut off, holding the hot row",
    "failover": "The primary lost",
}


def print_drop(result: Result) -> None:
    books = result.books
    print(
        f"Seed {result.seed}: {'FAILED' if result.problems else 'clean'} in {result.seconds:.0f} s."
        f" {len(result.line.people)} queued, {len(books.orders)} orders,"
        f" {len(books.charges)} charges, {len(books.repayments)} refunds,"
        f" {sum(each.code == 'out_of_stock' for each in result.history)} told sold out.",
        *(
            f"{each.fault}: no order for {each.longest_gap:.1f} s,"
            f" longest wait {each.longest_wait:.1f} s, {each.failures} sent again."
            for each in result.outages
        ),
        sep="\n  ",
        flush=True,
    )
    for kind, count in Counter(each.partition(":")[0] for each in result.problems).items():
        first = next(each for each in result.problems if each.startswith(kind))
        print(f"  {first}", f"And {count - 1} more." if count > 1 else "", flush=True)


def print_totals(results: Sequence[Result]) -> None:
    def spread(values: list[float], decimals: int) -> str:
        return f"{median(values):.{decimals}f} and {max(values):.{decimals}f}"

    rows = [
        [
            title,
            spread([each.longest_gap for each in alike], 1),
            spread([each.longest_wait for each in alike], 1),
            spread([each.failures for each in alike], 0),
        ]
        for fault, title in _FAULTS.items()
        if (alike := [each for one in results for each in one.outages if each.fault == fault])
    ]
    print()
    print_table(
        ["Median and worst", "Seconds with no order", "Longest wait of a buyer", "Sent again"], rows
    )


def keep_evidence(result: Result, hosts_folder: Path) -> Path:
    folder = Path(tempfile.mkdtemp(prefix=f"rushcart-cluster-{result.seed}-"))
    (folder / "cluster.json").write_text(json.dumps(asdict(result), indent=1))
    for log in hosts_folder.glob("*/*.log"):
        shutil.copy(log, folder / f"{log.parent.name}-{log.name}")
    return folder
