"""The results as tables, and the evidence of a drill that failed."""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median

from benchmarks.drill.run import Result
from benchmarks.support import print_table

_TARGETS = [
    ("Order and pay, with Redis frozen", "seconds_with_redis_frozen", 3),
    ("Orders succeed, after PostgreSQL's return", "seconds_after_postgres", 10),
]


def print_drill(result: Result) -> None:
    books = result.books
    print(
        f"Seed {result.seed}: {'FAILED' if result.problems else 'clean'} in {result.seconds:.0f} s."
        f" {len(result.history)} requests, {len(books.orders)} orders,"
        f" {len(books.charges)} charges, {len(books.repayments)} refunds,"
        f" {sum(bool(order.coupon) for order in books.orders)} orders with a coupon,"
        f" {sum(bool(order.turns) for order in books.orders)} from a drop,"
        f" {len(books.returns)} returns,"
        f" {sum(len(each.orders) for each in result.offers)} offers."
        f" Killed batches of {', '.join(str(len(each.orders)) for each in books.killed)}."
        f" Redis frozen {result.seconds_with_redis_frozen:.2f} s,"
        f" PostgreSQL back {result.seconds_after_postgres:.2f} s.",
        flush=True,
    )
    if result.problems:
        print(f"Faults: {', '.join(result.faults)}", *result.problems[:40], sep="\n  ")


def print_totals(results: Sequence[Result]) -> None:
    answers = Counter((e.action, e.status, e.code) for each in results for e in each.history)
    print()
    print_table(
        ["Request", "Status", "Code", "Count"], [[*key, n] for key, n in sorted(answers.items())]
    )
    killed = [batch for result in results for batch in result.books.killed]
    print_table(
        ["Killed in the middle of a batch", "Times", "Orders in them"],
        [
            [f"{kind}, {moment} the commit", len(sizes), sum(sizes)]
            for kind, paying in [("Orders", False), ("Payments", True)]
            for moment, in_commit in [("before", False), ("during", True)]
            for alike in [[each for each in killed if each.paying == paying]]
            for sizes in [[len(each.orders) for each in alike if each.in_commit == in_commit]]
        ],
    )
    rows = []
    for name, figure, target in _TARGETS:
        seconds = [getattr(result, figure) for result in results]
        rows.append([name, f"{median(seconds):.2f}", f"{max(seconds):.2f}", target])
    print_table(["Seconds", "Median", "Worst", "Target"], rows)


def missed_targets(results: Sequence[Result]) -> list[str]:
    return [
        f"{name}: over {target} s."
        for name, figure, target in _TARGETS
        if any(getattr(result, figure) > target for result in results)
    ]


def keep_evidence(result: Result, data_folder: Path) -> Path:
    folder = Path(tempfile.mkdtemp(prefix=f"rushcart-drill-{result.seed}-"))
    (folder / "drill.json").write_text(json.dumps(asdict(result), indent=1))
    for log in data_folder.glob("*.log"):
        shutil.copy(log, folder)
    return folder
