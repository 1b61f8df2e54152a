"""The run itself, which `__main__` starts in namespaces of its own."""

import os
import sys
from pathlib import Path

from benchmarks.cluster import costs, report
from benchmarks.cluster.hosts import running_cluster
from benchmarks.cluster.options import parse
from benchmarks.cluster.run import run_drop
from benchmarks.support import require


def main() -> None:
    require(os.getpid() == 1, "Run `make cluster`, which keeps this off the machine's network.")
    folder, options, results = Path(sys.argv[1]), parse(sys.argv[2:]), []
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        with running_cluster(
            folder, options.database, synchronous=not options.asynchronous
        ) as cluster:
            results.append(result := run_drop(cluster, seed, options.faults))
            report.print_drop(result)
            if result.problems or options.keep:
                print(f"History and logs: {report.keep_evidence(result, cluster.folder)}")
    if results:
        report.print_totals(results)
    require(not any(result.problems for result in results), "The drop failed.")
    if not options.no_costs:
        with running_cluster(folder, options.database) as cluster:
            costs.print_costs(cluster)


if __name__ == "__main__":
    main()
