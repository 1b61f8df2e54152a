"""Times every page, API read, command and task in a small shop and in one ten times its size.

Then times a crowd's requests over HTTP, with 100,000 orders and with a million.
"""

import argparse
import json
import secrets
from collections import defaultdict
from typing import Any

from benchmarks.scale import requests
from benchmarks.scale.copies import FULL_ORDERS, copy_rows
from benchmarks.support import print_table, require
from core.commands import whole_number
from operations.runtime.scratch import ScratchShop, scratch_shop

SETTINGS: dict[str, Any] = {"SHOP_RATE_LIMITS": "off", "SHOP_CAP_UNPAID_ORDERS": "off"}
# Shorter times are mostly noise, so growth is counted from here.
LEAST_SECONDS = 0.05

Timings = dict[str, dict[str, Any]]


def survey(orders: int, *, seed: int, matching: str) -> Timings:
    print(f"Filling and timing a shop of {orders:,} orders.", flush=True)
    with scratch_shop(durable=False, **SETTINGS) as shop:
        _call(shop, "records", "add_originals")
        copy_rows(shop, orders)
        _call(shop, "records", "add_large_records", orders)
        results = shop.folder.path / "timings.json"
        _call(shop, "timing", "time_all", str(results), shop.pid("postgres"), seed, matching)
        timings: Timings = json.loads(results.read_text())
    return timings


def _call(shop: ScratchShop, module: str, function: str, *arguments: object) -> None:
    code = f"from benchmarks.scale.{module} import {function}; {function}(*{arguments!r})"
    shop.manage("shell", "--verbosity=0", "--command", code)


def report(small: Timings, large: Timings, worst: int) -> None:
    timed = [name for name in large if "seconds" in large[name] and "seconds" in small[name]]

    def growth(name: str) -> float:
        return float(large[name]["seconds"] / max(small[name]["seconds"], LEAST_SECONDS))

    def row(name: str) -> list[str]:
        both = small[name], large[name]
        return [
            f"{name} {large[name]['input']}".strip(),
            *(f"{each['seconds']:.2f}" for each in both),
            f"{large[name]['in_database']:.2f}",
            f"{growth(name):.1f}x",
            " → ".join(f"{each['statements']:,}" for each in both),
            large[name]["outcome"],
        ]

    columns = ["Small, s", "Large, s", "Of it in PostgreSQL", "Growth", "Statements", "Outcome"]
    by_time = sorted(timed, key=lambda name: -large[name]["seconds"])
    print_table(["Most processor time", *columns], map(row, by_time[:worst]))
    by_growth = sorted(timed, key=growth, reverse=True)
    print_table(["Most growth", *columns], map(row, by_growth[:worst]))
    print_table(["Why", "Refused, failed or not timed, with every input"], _unanswered(large))
    answered = [name for name in timed if large[name]["outcome"] == "ok"]
    quick = sum(large[name]["seconds"] < 1 for name in answered)
    print(f"Of {len(answered)} that answered, {quick} took under a second of processor time.\n")
    failures = ("crashed", "status 500")
    crashed = [name for name, each in large.items() if each["outcome"].startswith(failures)]
    require(not crashed, f"These crashed: {', '.join(crashed)}")


def _unanswered(timings: Timings) -> list[list[str]]:
    """An item's name has its input after a comma."""
    outcomes = [(name.partition(",")[0], each["outcome"]) for name, each in timings.items()]
    answered = {name for name, outcome in outcomes if outcome == "ok"}
    names = defaultdict(set)
    for name, outcome in outcomes:
        if name not in answered:
            names[outcome].add(name)
    return [[outcome, ", ".join(sorted(names[outcome]))] for outcome in sorted(names)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--part", choices=["survey", "requests"], help="run only this half")
    add("--shrink", type=whole_number(1, 50), default=1, help="divide every shop's size by this")
    add("--matching", default="", metavar="REGEX", help="survey only the items of such a name")
    add("--seed", type=int, default=secrets.randbelow(10**6), help="draws the records and words")
    add("--worst", type=int, default=20, help="how many rows each table has")
    add("--rounds", type=int, default=7, help="of the crowd's requests")
    given = parser.parse_args()
    if given.part != "requests":
        print(f"The seed is {given.seed}.")
        orders = FULL_ORDERS // given.shrink
        small, large = (
            survey(size, seed=given.seed, matching=given.matching)
            for size in (orders // 10, orders)
        )
        report(small, large, given.worst)
    if given.part != "survey":
        requests.compare(shrink=given.shrink, rounds=given.rounds)


if __name__ == "__main__":
    main()
