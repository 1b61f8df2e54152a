"""One drop: sell through the faults, let the shop settle by itself, and check."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

from benchmarks.cluster import bucket, proxy
from benchmarks.cluster.faults import Faults
from benchmarks.cluster.hosts import WEB_HOSTS, Cluster
from benchmarks.cluster.line import Line, Record
from benchmarks.cluster.verdict import Outage, outage, queue_problems, with_record_of
from benchmarks.drill.books import Books, read_books
from benchmarks.drill.buyers import crowd
from benchmarks.drill.checks import broken_promises
from benchmarks.drill.history import History
from benchmarks.drill.run import await_recovery
from benchmarks.drill.sale import Sale
from benchmarks.drill.waiting import GaveUp

_OTHER_BUYERS = 6  # The drill's, who race for last units, cancel and send things back.


@dataclass(frozen=True)
class Result:
    seed: int
    outages: list[Outage]
    history: History
    line: Record
    books: Books
    problems: list[str]
    seconds: float


def run_drop(cluster: Cluster, seed: int, chosen: Sequence[str]) -> Result:
    began, random, spans = time.monotonic(), Random(seed), []
    # A buyer who sends two requests at once leaves it to the proxy where each goes.
    sale = Sale(cluster.operator, [proxy.PORT] * 2, _OTHER_BUYERS, cluster.connect)
    sale.winding_down = True  # The bank has no slow tokens.
    line = Line(cluster, sale)
    hosts = random.sample(list(WEB_HOSTS.values()), 2)
    problems = list(bucket.photo_problems(line.staff, line.product, *hosts))
    faults = Faults(cluster, line, random)
    try:
        with line.moving(), crowd(sale, seed):
            faults.await_calm()
            for name in random.sample(chosen, len(chosen)):
                time.sleep(random.uniform(1, 2.5))
                struck = time.monotonic()
                getattr(faults, name)()
                faults.await_calm()
                spans.append((name, struck, time.monotonic()))
        await_recovery(cluster.database)
    except GaveUp as failure:
        problems.append(str(failure))
    books = read_books(cluster.database.folder.database_url, sale.offer, killed=[])
    books = with_record_of(cluster.bank, books)
    problems += broken_promises(sale.history, books)
    problems += [*queue_problems(line.record.people), *_problems_of_commands(cluster)]
    problems += [f"{name} died by itself." for name in cluster.dead()]
    return Result(
        seed=seed,
        outages=[outage(*span, line.record) for span in spans],
        history=sale.history,
        line=line.record,
        books=books,
        problems=problems,
        seconds=time.monotonic() - began,
    )


def _problems_of_commands(cluster: Cluster) -> Iterator[str]:
    """They too must find the primary by themselves."""
    file = str(cluster.operator.folder.path / "shop.dump")
    with ThreadPoolExecutor(1) as thread:
        backup = thread.submit(cluster.operator.manage, "backup", file, check=False)
        yield from (f"Audit: {difference}" for difference in cluster.operator.audit())
    if backup.result().returncode:
        yield f"No backup: {backup.result().stderr.strip()}"
