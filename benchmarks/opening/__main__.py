"""Within ten seconds of its opening, a crowd comes for a drop of three products and 500 units.

Of ten people, four only look, five are signed in, and one presses Join, signs in and types an
address. Half arrive at the drop's page and half at a product's, with nothing in their cache.
The queue admits 600 a minute, and the gateway takes 300 ms. A commit that has no drops sells the
same fifteen sizes as one product, which also gives one page, one queue and one limit.
"""

import argparse
import asyncio
import gc
import random
import resource
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import uvloop

from benchmarks.browser import loopback_address
from benchmarks.commits import Contender, shop_at
from benchmarks.connections import Connection
from benchmarks.opening import verdict
from benchmarks.opening.verdict import UNITS, USUAL_PEOPLE, Opening
from benchmarks.opening.visitor import Log, Visitor
from benchmarks.people import Person, make_people
from benchmarks.purchases import Purchases, save_addresses
from benchmarks.support import largest_web_process, print_table, processor_seconds, require, sql
from core.commands import whole_number
from operations.rehearsal.client import Client

PRODUCTS, SIZES, ADMIT_PER_MINUTE = 3, 5, 600
ARRIVAL_SECONDS, LONGEST_SECONDS = 10, 420
NEIGHBOURS = 10  # They share an address, as on a mobile network.
GATEWAY = "slow_gateway.SlowGateway"
OURS = "Working tree"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="Then run this commit.")
    parser.add_argument("--people", type=whole_number(10, 100_000), default=USUAL_PEOPLE)
    parser.add_argument(
        "--units",
        type=whole_number(PRODUCTS * SIZES, 100_000),
        default=UNITS,
        help="Fewer let a small crowd sell out.",
    )
    parser.add_argument(
        "--longest",
        type=whole_number(1, 3600),
        default=LONGEST_SECONDS,
        metavar="SECONDS",
        help="When to give up on those who are still there.",
    )
    options = parser.parse_args()
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
    findings = {}
    for commit in [None, options.against] if options.against else [None]:
        with shop_at(commit, Path(__file__).parent) as shop:
            opening = _run(shop, options.people, options.units, options.longest)
        verdict.report(commit or OURS, opening)
        findings[commit or OURS] = verdict.findings(opening)
    print_table(
        [f"{options.people:,} people", *findings],
        [
            [row[0].name, *(each.figure for each in row)]
            for row in zip(*findings.values(), strict=True)
        ],
    )
    broken = [finding.name for finding in findings[OURS] if not finding.holds]
    require(not broken, f"Not as promised: {'; '.join(broken)}.")


def _run(shop: Contender, count: int, units: int, longest: int) -> Opening:
    random.seed(1)
    for part in ("worker", "beat"):
        shop.start(part, shop.program(part), SHOP_GATEWAY=GATEWAY)
    port, log = shop.start_web(SHOP_GATEWAY=GATEWAY), Log()
    # Where there are too few files for a socket each, the rest connect anew for every request.
    sockets = resource.getrlimit(resource.RLIMIT_NOFILE)[0] * 4 // 5
    visitors = []
    for number, person in enumerate(_crowd(shop, count)):
        source = loopback_address(number // NEIGHBOURS)
        connection = Connection(port, source=source, keep_alive=number < sockets)
        visitors.append(Visitor(connection, person, log))
    earlier = Purchases(shop, port)
    earlier.buy(16, clients=8)  # The shop has sold before, so its code is loaded.
    sold_before, pages = _sold(shop), _open_sale(Client(port), earlier.staff, units)
    before, began = _processor_seconds(shop), time.monotonic()
    uvloop.run(_arrive(visitors, pages, Connection(port), log, longest))
    lasted, after = time.monotonic() - began, _processor_seconds(shop)
    uvloop.run(_note_positions(visitors))
    return Opening(
        log,
        visitors,
        seconds=lasted,
        processor_seconds={part: after[part] - before[part] for part in after},
        units=units,
        sold=_sold(shop) - sold_before,
        differences=len(shop.audit()),
        megabytes=largest_web_process(shop) / 1e6,
    )


def _crowd(shop: Contender, count: int) -> list[Person | None]:
    """Those who signed in ahead of the drop also saved their address."""
    buyers = make_people(shop, count * 6 // 10, signed_in=count // 2)
    save_addresses(shop, [person for person in buyers if person.cookies])
    return random.sample([*buyers, *[None] * (count - len(buyers))], count)


def _open_sale(client: Client, staff: str, units: int) -> list[str]:
    """Returns the pages at which people arrive, each as often as it is likely."""
    sizes = PRODUCTS * SIZES
    stocks = [(units + size) // sizes for size in range(sizes)]
    rules = {"limit_per_customer": 1, "admit_per_minute": ADMIT_PER_MINUTE}
    if client.call("GET", "staff/drops/", staff).status == 404:
        return [f"/products/{client.new_product(staff, *stocks, **rules)['handle']}/"]
    products = [client.new_product(staff, *stocks[n::PRODUCTS]) for n in range(PRODUCTS)]
    ids, now = [product["id"] for product in products], datetime.now(UTC).isoformat()
    body = {"title": "Opening", "products": ids, "starts_at": now, **rules}
    drop = client.call("POST", "staff/drops/", staff, body)
    require(drop.status == 201, f"The drop was refused: {drop}")
    drop_page = f"/drops/{drop.json['slug']}/"
    return [page for each in products for page in (drop_page, f"/products/{each['handle']}/")]


async def _arrive(
    visitors: list[Visitor], pages: list[str], monitor: Connection, log: Log, longest: int
) -> None:
    async def arrive(visitor: Visitor) -> None:
        page = random.choice(pages)
        await asyncio.sleep(random.uniform(0, ARRIVAL_SECONDS))
        await visitor.visit(page)

    gc.disable()  # A collection among so many tasks would stall them, and count against the shop.
    watcher = asyncio.create_task(_check_health(monitor, log))
    visits = [asyncio.create_task(arrive(visitor)) for visitor in visitors]
    ended, _ = await asyncio.wait(visits, timeout=longest)
    watcher.cancel()
    gc.enable()
    for visit in ended:
        visit.result()  # Raises what went wrong in it.


async def _check_health(connection: Connection, log: Log) -> None:
    with closing(connection):
        while True:
            began = time.monotonic()
            log.statuses["/healthz"][(await connection.send("GET", "/healthz", {})).status] += 1
            log.seconds["/healthz"].append(time.monotonic() - began)
            await asyncio.sleep(0.25)


async def _note_positions(visitors: list[Visitor]) -> None:
    """Nothing is left, so the queue stands still and its positions can be compared."""
    for start in range(0, len(visitors), 32):
        await asyncio.gather(*(each.note_position() for each in visitors[start : start + 32]))


def _sold(shop: Contender) -> int:
    return int(sql(shop, "SELECT sum(sold) FROM inventory_stock")[0][0])


def _processor_seconds(shop: Contender) -> dict[str, float]:
    return processor_seconds(shop) | {"load generator": time.process_time()}


if __name__ == "__main__":
    main()
