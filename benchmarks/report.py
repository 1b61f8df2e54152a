"""What the report's counts cost orders and refusals, and how soon a crowd's report opens."""

import argparse
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.bench import API, CROWD, HOT
from benchmarks.report_data import fill
from benchmarks.scenarios import Scenarios
from benchmarks.support import print_table, ratio, require
from operations.rehearsal.client import Client, Tally
from operations.runtime.scratch import scratch_shop

MOST_SLOWDOWN, MOST_SECONDS = 0.05, 1
SCENARIOS = {
    **{name: API[name] for name in (CROWD, HOT, "Sold-out refusals, 256 clients")},
    "Sold-out refusals, 32 clients": (Scenarios.sold_out, 32, 1000),
    "Sold-out refusals, one client": (Scenarios.sold_out, 1, 200),
}

# The admin's page is kept for a while, so each opening starts by forgetting it.
_OPEN_PAGE = """
import time
from django.core.cache import cache
from django.test import Client
from accounts.models import User
client = Client(SERVER_NAME="127.0.0.1")
client.force_login(User.objects.filter(is_superuser=True).first())
for _ in range({times}):
    cache.delete("report:drop-{drop}")
    began = time.perf_counter()
    assert client.get("/admin/reports/drops/{drop}/").status_code == 200
    print(time.perf_counter() - began)
"""


def measure_counting(rounds: int) -> list[str]:
    """Two web servers on one database. Each round writes down the notes of the one before."""
    tallies: dict[tuple[str, str], list[Tally]] = defaultdict(list)
    with scratch_shop() as shop, ThreadPoolExecutor(1) as worker:
        own_redis = f"{shop.folder.redis_url}?db=1"  # So it finds no notes.
        ports = {
            "on": shop.start_web("on"),
            "off": shop.start_web("off", SHOP_COUNT_DEMAND="off", REDIS_URL=own_redis),
        }
        crowds = {side: Scenarios(shop, port) for side, port in ports.items()}
        staff = shop.tokens(1)[1]
        unsold = f"products/{Client(ports['on']).new_product(staff, 1)['id']}"
        for name, (act, clients, count) in SCENARIOS.items():
            for number in range(rounds + 1):
                for side in list(ports)[:: -1 if number % 2 else 1]:
                    writing = worker.submit(_write_down, Client(ports[side]), unsold, staff)
                    tally = act(crowds[side], count, clients=clients)
                    writing.result()
                    if number:  # The first loads code, starts threads and opens connections.
                        tallies[name, side].append(tally)
    rows, missed = [], []
    for name in SCENARIOS:
        on, off = tallies[name, "on"], tallies[name, "off"]
        rates = (f"{median(each.per_second for each in side):,.0f}" for side in (off, on))
        slowdown = 1 - ratio(on, off)
        rows.append([name, *rates, f"{slowdown:.1%}"])
        missed += [name] if slowdown >= MOST_SLOWDOWN else []
    print_table(["", "Counts off, a second", "Counts on, a second", "Slower by"], rows)
    return missed


def measure_opening(people: int, buyers: int, rounds: int) -> list[str]:
    with scratch_shop(durable=False) as shop:
        client = Client(shop.start_web(workers=1))
        [customer], staff = shop.tokens(1)
        drop = fill(shop, client, customer, staff, people=people, buyers=buyers)
        answers = [_time(client, f"drops/{drop}", staff) for _ in range(rounds)]
        code = _OPEN_PAGE.format(drop=drop, times=rounds + 1)
        _loading_code, *page = shop.manage("shell", "-v0", "--command", code).stdout.split()
    body = answers[0][1]
    counted = body["funnel"]["queued"], body["funnel"]["paid"], body["unmet"]
    require(counted == (people, buyers, people - buyers), f"The report is wrong: {counted}")
    times = {"The API": [each[0] for each in answers], "The admin's page": list(map(float, page))}
    print_table(
        [f"{people:,} people, of whom {buyers:,} bought", "Median, ms", "Slowest, ms"],
        [
            [name, f"{1000 * median(each):.0f}", f"{1000 * max(each):.0f}"]
            for name, each in times.items()
        ],
    )
    return [name for name, each in times.items() if median(each) >= MOST_SECONDS]


def _write_down(client: Client, subject: str, staff: str) -> None:
    """Any report does a worker's job. It waits until the crowd has set out, to be in its way."""
    time.sleep(0.2)
    _time(client, subject, staff)


def _time(client: Client, subject: str, staff: str) -> tuple[float, dict]:
    began = time.perf_counter()
    answer = client.call("GET", f"staff/{subject}/report/", staff)
    seconds = time.perf_counter() - began
    require(answer.code == "ok", f"Unexpected answer: {answer}")
    return seconds, answer.json


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["counting", "opening"])
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--people", type=int, default=100_000)
    parser.add_argument("--buyers", type=int, default=10_000, help="How many of the people bought.")
    options, missed = parser.parse_args(), []
    if options.only != "opening":
        missed += measure_counting(options.rounds)
    if options.only != "counting":
        missed += measure_opening(options.people, options.buyers, options.rounds)
    require(not missed, f"Too slow: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
