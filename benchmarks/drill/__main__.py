"""Sell through crashes and outages, then check what buyers were told against the books."""

import argparse
import signal

from benchmarks.drill import report
from benchmarks.drill.run import run_drill
from benchmarks.drill.servers import running_servers
from benchmarks.support import require


def main() -> None:
    parser = argparse.ArgumentParser(prog="drill", description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="Drills in a row, on one shop.")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--buyers", type=int, default=16)
    parser.add_argument(
        "--strategies",
        nargs=2,
        default=["row_lock", "redis_lock"],
        metavar="NAME",
        help="The stock strategy of each web server.",
    )
    parser.add_argument("--keep", action="store_true", help="Keep a clean drill's evidence too.")
    options = parser.parse_args()
    if options.seeds < 1 or not 1 <= options.buyers <= 500:
        parser.error("use at least one seed, and from 1 to 500 buyers")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinding stops the shop.
    results = []
    with running_servers(options.strategies) as servers:
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            results.append(result := run_drill(servers, seed, buyers=options.buyers))
            report.print_drill(result)
            if result.problems or options.keep:
                print(f"History and logs: {report.keep_evidence(result, servers.shop.folder.path)}")
            require(not result.problems, "The drill failed.")
    report.print_totals(results)
    missed = report.missed_targets(results)
    require(not missed, " ".join(missed))


if __name__ == "__main__":
    main()
