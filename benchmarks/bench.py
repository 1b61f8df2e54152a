"""Rushcart beside another commit, django-oscar and PostgreSQL's own ceiling, alternating."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from statistics import median

from benchmarks.ceiling import Ceiling
from benchmarks.commits import shop_at
from benchmarks.peer import Oscar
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
    "Queue polls": (Visits.queue_polls, 32, 2400),
    "Sign-ins": (Visits.sign_ins, 8, 24),
}
SCENARIOS = API | STOREFRONT

Rounds = dict[tuple[str, str], list[Tally]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="Also run this commit.")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--strategy", default="row_lock")
    options = parser.parse_args()
    commits = {OURS: None} | ({options.against: options.against} if options.against else {})
    rounds: Rounds = defaultdict(list)
    ceilings = []
    with ExitStack() as stack:
        shops = {
            name: stack.enter_context(shop_at(commit, SHOP_STOCK_STRATEGY=options.strategy))
            for name, commit in commits.items()
        }
        ports = {name: shop.start_web() for name, shop in shops.items()}
        apps = {name: Scenarios(shops[name], port) for name, port in ports.items()}
        browsers = {name: Visits(shops[name], port) for name, port in ports.items()}
        oscar, ceiling = Oscar(shops[OURS], clients=32), Ceiling(shops[OURS])
        runs: dict[tuple[str, str], tuple[Callable[[int], Tally], int]] = {}
        for scenario, (act, clients, count) in SCENARIOS.items():
            for name, crowd in (apps if scenario in API else browsers).items():
                runs[scenario, name] = partial(act, crowd, clients=clients), count
            if scenario in {HOT, READS}:
                runs[scenario, OSCAR] = (
                    (oscar.checkouts, 64) if scenario == HOT else (oscar.reads, 200)
                )
        for measure, count in runs.values():
            measure(count // 3)  # Loads code, starts threads and opens connections.
        for number in range(options.rounds):
            ceilings.append(ceiling.per_second())
            # Every other round goes backwards, so that neither side always follows the other.
            for run, (measure, count) in list(runs.items())[:: -1 if number % 2 else 1]:
                rounds[run].append(tally := measure(count))
                require(len(tally.codes) == 1, f"{run}: {tally.codes}")
        require(not shops[OURS].audit(), "The audit found differences.")
        megabytes = largest_web_process(shops[OURS]) / 1e6
    require(rounds[HOT, OSCAR][0].codes["ok"], "Oscar took no orders.")
    require(rounds[READS, OSCAR][0].codes["ok"], "Oscar showed no product.")
    _report(rounds, options.against, median(ceilings), megabytes)


def _report(rounds: Rounds, against: str | None, ceiling: float, megabytes: float) -> None:
    rate, p50, p99 = (
        {run: median(getattr(tally, figure) for tally in each) for run, each in rounds.items()}
        for figure in ("per_second", "p50_ms", "p99_ms")
    )
    rows = []
    for name in SCENARIOS:
        row = [name, *(f"{column[name, OURS]:,.0f}" for column in (rate, p50, p99))]
        if against:
            row += [
                f"{rate[name, against]:,.0f}",
                f"{ratio(rounds[name, OURS], rounds[name, against]):.2f}x",
            ]
        rows.append(row)
    beside = [f"{against}, a second", "Ratio"] if against else []
    print_table(["", "A second", "p50 ms", "p99 ms", *beside], rows)
    print_table(
        ["", "Measured"],
        [
            *(
                [
                    f"{name}, to Oscar's {rate[name, OSCAR]:,.0f} a second",
                    f"{ratio(rounds[name, OURS], rounds[name, OSCAR]):.1f}x",
                ]
                for name in (HOT, READS)
            ),
            [f"{CROWD}, to the ceiling of {ceiling:,.0f}", f"{rate[CROWD, OURS] / ceiling:.0%}"],
            *(
                [f"{name}, p99 to median", f"{p99[name, OURS] / p50[name, OURS]:.1f}x"]
                for name in (CROWD, HOT)
            ),
            ["The largest web process afterwards", f"{megabytes:.0f} MB"],
        ],
    )


if __name__ == "__main__":
    main()
