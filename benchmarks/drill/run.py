"""One drill: sell through every fault, let the shop settle by itself, and check."""

import time
from dataclasses import dataclass

from benchmarks.drill.books import Books, read_books
from benchmarks.drill.buyers import crowd
from benchmarks.drill.checks import broken_promises
from benchmarks.drill.fans import Fans, Outcome
from benchmarks.drill.faults import Faults
from benchmarks.drill.history import History
from benchmarks.drill.sale import Sale
from benchmarks.drill.servers import WORKERS, Servers
from benchmarks.drill.waiting import GaveUp, poll, wait_for
from benchmarks.support import sql
from operations.runtime.scratch import ScratchShop

_UNFINISHED = """
    SELECT 1 FROM orders_order WHERE status = 'pending'
    UNION ALL SELECT 1 FROM payments_payment WHERE status = 'processing'
    UNION ALL SELECT 1 FROM payments_refund WHERE status = 'processing'
    UNION ALL SELECT 1 FROM payments_payment JOIN payments_sandboxcharge USING (id)
        WHERE ask_at IS NOT NULL AND token <> 'decline'
    UNION ALL SELECT 1 FROM core_event WHERE dispatched_at IS NULL"""


@dataclass(frozen=True)
class Result:
    seed: int
    faults: list[str]
    history: History
    books: Books
    offers: list[Outcome]
    problems: list[str]
    seconds: float
    seconds_with_redis_frozen: float
    seconds_after_postgres: float


def run_drill(servers: Servers, seed: int, *, buyers: int = 16) -> Result:
    began, problems, struck = time.monotonic(), [], []
    sale, fans = Sale(servers.shop, list(servers.ports.values()), buyers), Fans(servers, seed)
    faults = Faults(servers, sale, seed)
    plan = faults.shuffled()
    try:
        with crowd(sale, seed), fans.answering():
            for fault in plan:
                sale.winding_down = fault in plan[-3:]
                time.sleep(0.3)
                struck.append(fault.__name__)
                fault()
        poll(lambda: not fans.problems(), 60)
        await_recovery(servers.shop)
    except GaveUp as failure:
        problems.append(str(failure))
    books = read_books(servers.shop.folder.database_url, sale.offer, faults.killed_batches)
    problems += broken_promises(sale.history, books) + fans.problems()
    problems += [f"Audit: {difference}" for difference in servers.shop.audit()]
    problems += [f"{name} died by itself." for name in servers.dead()]
    return Result(
        seed=seed,
        faults=struck,
        history=sale.history,
        books=books,
        offers=fans.outcomes(),
        problems=problems,
        seconds=time.monotonic() - began,
        seconds_with_redis_frozen=faults.seconds_with_redis_frozen,
        seconds_after_postgres=faults.seconds_after_postgres,
    )


def await_recovery(shop: ScratchShop) -> None:
    [[now]] = sql(shop, "SELECT now()")
    at_work = f"SELECT application_name FROM pg_stat_activity WHERE query_start > '{now}'"
    wait_for(lambda: not sql(shop, _UNFINISHED), "holds, money and events to settle")
    # One worker would cover for another that lives on but has lost its broker for good.
    wait_for(
        lambda: {name for [name] in sql(shop, at_work)} >= set(WORKERS),
        "both workers to take tasks again",
    )
