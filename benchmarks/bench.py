"""Rushcart beside another commit, django-oscar and PostgreSQL's own ceiling, alternating."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from statistics import median
from typing import Any

from benchmarks.ceiling import Ceiling
from benchmarks.commits import Contender, shop_at
from benchmarks.peer import Oscar
from benchmarks.purchases import Purchases
from benchmarks.scenarios import Scenarios
from benchmarks.support import largest_web_process, print_table, ratio, require
from benchmarks.visits import Visits
from operations.rehearsal.client import Tally

OURS, OSCAR = "Working tree", "Oscar"
CROWD, HOT, READS = "One hot item, 256 clients", "One hot item, 32 clients", "Product reads"

# What is done, by how many clients, how many times a round.
API: dict[str, tuple[Callable[..., Tally], int, int]] = {
    CROWD: (Scenarios.hot_item, 256, 1500),
    HOT: (Scenarios.hot_item, 32, 500),
    "One client alone": (Scenarios.hot_item, 1, 80),
    "Sold-out refusals, 256 clients": (Scenarios.sold_out, 256, 2000),
    "Three lines over 500 items": (Scenarios.three_lines, 32, 400),
    "Order and pay": (Scenarios.order_and_pay, 32, 160),
    "Coupon claims": (Scenarios.coupon_claims, 32, 400),
    "Likes": (Scenarios.likes, 32, 400),
    READS: (Scenarios.product_reads, 32, 2000),
}
STOREFRONT: dict[str, tuple[Callable[..., Tally], int, int]] = {
    "Product page, anonymous": (Visits.anonymous_pages, 32, 1000),
    "Product page, signed in": (Visits.signed_in_pages, 32, 400),
    "Product page, with its personal call": (Visits.completed_pages, 32, 400),
    "Joining, to the queue page": (Visits.joins, 32, 200),
    "Queue polls": (Visits.queue_polls, 32, 2400),
    "Sign-ins": (Visits.sign_ins, 8, 24),
}
PURCHASE = "A storefront purchase"
SCENARIOS = API | STOREFRONT | {PURCHASE: (Purchases.buy, 8, 60)}

Rounds = dict[tuple[str, str], list[Tally]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="Also run this commit.")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--strategy", default="row_lock")
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="WORDS",
        help="Run the rows whose names hold any of these, and leave out Oscar.",
    )
    options = parser.parse_args()
    commits = {OURS: None} | ({options.against: options.against} if options.against else {})
    chosen = _choose(options.only or [""])
    rounds: Rounds = defaultdict(list)
    ceilings = []
    with ExitStack() as stack:

        @cache
        def shop(name: str, *, ships: bool) -> tuple[Contender, int]:
            """One that ships is apart, because its orders need an address."""
            made = stack.enter_context(shop_at(commits[name], SHOP_STOCK_STRATEGY=options.strategy))
            if name == OURS:
                ours.append(made)
            return made, made.start_web()

        @cache
        def crowd(name: str, kind: type) -> Any:
            return kind(*shop(name, ships=kind is Purchases))

        ours: list[Contender] = []
        runs: dict[tuple[str, str], tuple[Callable[[int], Tally], int]] = {}
        oscar = None if options.only else Oscar(shop(OURS, ships=False)[0], clients=32)
        for scenario in chosen:
            act, clients, count = SCENARIOS[scenario]
            kind = Scenarios if scenario in API else Visits if scenario in STOREFRONT else Purchases
            for name in commits:
                runs[scenario, name] = partial(act, crowd(name, kind), clients=clients), count
            if oscar and scenario in {HOT, READS}:
                runs[scenario, OSCAR] = (
                    (oscar.checkouts, 64) if scenario == HOT else (oscar.reads, 200)
                )
        ceiling = Ceiling(ours[0]) if CROWD in chosen else None
        for measure, count in runs.values():
            measure(count // 3)  # Loads code, starts threads and opens connections.
        for number in range(options.rounds):
            if ceiling:
                ceilings.append(ceiling.per_second())
            # Every other round goes backwards, so that neither side always follows the other.
            for run, (measure, count) in list(runs.items())[:: -1 if number % 2 else 1]:
                rounds[run].append(tally := measure(count))
                require(len(tally.codes) == 1, f"{run}: {tally.codes}")
        require(not any(each.audit() for each in ours), "The audit found differences.")
        megabytes = max(map(largest_web_process, ours)) / 1e6
    if oscar:
        require(rounds[HOT, OSCAR][0].codes["ok"], "Oscar took no orders.")
        require(rounds[READS, OSCAR][0].codes["ok"], "Oscar showed no product.")
    _report(rounds, options.against, ceilings, megabytes)
    if PURCHASE in chosen:
        _report_processor_time({name: crowd(name, Purchases).processor_ms[1:] for name in commits})


def _choose(parts: list[str]) -> list[str]:
    chosen = set()
    for part in parts:
        named = {name for name in SCENARIOS if part.lower() in name.lower()}
        require(named, f"No row is named {part!r}. The rows are: {'; '.join(SCENARIOS)}.")
        chosen |= named
    return [name for name in SCENARIOS if name in chosen]


def _report(rounds: Rounds, against: str | None, ceilings: list[float], megabytes: float) -> None:
    rate, p50, p99 = (
        {run: median(getattr(tally, figure) for tally in each) for run, each in rounds.items()}
        for figure in ("per_second", "p50_ms", "p99_ms")
    )
    rows = []
    for name in [name for name, side in rounds if side == OURS]:
        row = [name, *(f"{column[name, OURS]:,.0f}" for column in (rate, p50, p99))]
        if against:
            row += [
                f"{rate[name, against]:,.0f}",
                f"{ratio(rounds[name, OURS], rounds[name, against]):.2f}x",
            ]
        rows.append(row)
    beside = [f"{against}, a second", "Ratio"] if against else []
    print_table(["", "A second", "p50 ms", "p99 ms", *beside], rows)
    rows = [
        [
            f"{name}, to Oscar's {rate[name, OSCAR]:,.0f} a second",
            f"{ratio(rounds[name, OURS], rounds[name, OSCAR]):.1f}x",
        ]
        for name, side in rounds
        if side == OSCAR
    ]
    if ceiling := median(ceilings or [0]):
        rows += [
            [f"{CROWD}, to the ceiling of {ceiling:,.0f}", f"{rate[CROWD, OURS] / ceiling:.0%}"]
        ]
    rows += [
        [f"{name}, p99 to median", f"{p99[name, OURS] / p50[name, OURS]:.1f}x"]
        for name in (CROWD, HOT)
        if (name, OURS) in rounds
    ]
    rows += [["The largest web process afterwards", f"{megabytes:.0f} MB"]]
    print_table(["", "Measured"], rows)


def _report_processor_time(spent: dict[str, list[dict[str, float]]]) -> None:
    print_table(
        [f"{PURCHASE}, processor ms", "Web processes", "With PostgreSQL and Valkey"],
        [
            [
                name,
                f"{median(parts['web'] for parts in runs):.1f}",
                f"{median(sum(parts.values()) for parts in runs):.1f}",
            ]
            for name, runs in spent.items()
        ],
    )


if __name__ == "__main__":
    main()
