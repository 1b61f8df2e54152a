"""In one minute, 5,000 people come for 500 units, and the shop has its default settings."""

import argparse
import asyncio
import json
import random
import resource
import time

import psutil
import uvloop

from benchmarks.browser import loopback_address
from benchmarks.connections import Connection
from benchmarks.opening import verdict
from benchmarks.opening.visitor import ADDRESS, Log, Visitor
from benchmarks.people import Person, make_people
from benchmarks.support import largest_web_process, print_table, require, sql
from operations.rehearsal.client import Client
from operations.runtime import programs
from operations.runtime.scratch import ScratchShop, scratch_shop

LOOKING, SIGNED_IN, SIGNING_IN = 2000, 2500, 500
SIZES, UNITS, ADMIT_PER_MINUTE = 5, 500, 120
ARRIVAL_SECONDS, LONGEST_SECONDS = 60, 420
NEIGHBOURS = 10  # They share an address, as on a mobile network.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crowd", type=float, default=1, help="Times the usual number of people.")
    crowd = parser.parse_args().crowd
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    random.seed(1)
    with scratch_shop() as shop:
        shop.start("worker", programs.worker())
        shop.start("beat", programs.beat())
        port, log = shop.start_web(), Log()
        people: list[Person | None] = [None] * int(LOOKING * crowd)
        people += make_people(
            shop, int((SIGNED_IN + SIGNING_IN) * crowd), signed_in=int(SIGNED_IN * crowd)
        )
        random.shuffle(people)
        visitors = [
            Visitor(Connection(port, source=loopback_address(number // NEIGHBOURS)), person, log)
            for number, person in enumerate(people)
        ]
        product = _prepare_drop(shop, port)
        _save_addresses(shop, [person.email for person in people if person and person.cookies])
        before, began = _processor_seconds(shop), time.monotonic()
        uvloop.run(_open(visitors, port, product, log))
        lasted, after = time.monotonic() - began, _processor_seconds(shop)
        [(sold,)] = sql(shop, "SELECT sum(sold) FROM inventory_stock")
        megabytes, differences = largest_web_process(shop) / 1e6, len(shop.audit())
    verdict.report(log, visitors)
    print_table(
        [f"Processor time in {lasted:.0f} s", "Seconds"],
        [[part, f"{seconds - before[part]:.0f}"] for part, seconds in after.items()],
    )
    findings = verdict.findings(log, visitors, units=UNITS, sold=sold, is_overloaded=crowd > 1)
    findings.append(("Audit differences", differences, not differences))
    findings.append(("The largest web process", f"{megabytes:.0f} MB", True))
    print_table(["", "Measured"], [finding[:2] for finding in findings])
    broken = [name for name, _, holds in findings if not holds]
    require(not broken, f"Not as promised: {'; '.join(broken)}.")


def _prepare_drop(shop: ScratchShop, port: int) -> str:
    client, staff = Client(port), shop.tokens(1)[1]
    for route, body in {
        "staff/shipping-methods/": {"name": "Post", "price": 500, "countries": ["US"]},
        "staff/tax-rates/": {"country": "US", "region": "NY", "percent": "8.875"},
    }.items():
        require(client.call("POST", route, staff, body).status == 201, f"{route} was refused.")
    product = client.new_product(
        staff, *[UNITS // SIZES] * SIZES, limit_per_customer=1, admit_per_minute=ADMIT_PER_MINUTE
    )
    return f"/products/{product['handle']}/"


def _save_addresses(shop: ScratchShop, emails: list[str]) -> None:
    """Those who signed in ahead of the drop also saved their address. The others type theirs."""
    sql(
        shop,
        "INSERT INTO orders_savedaddress (customer_id, address)"
        " SELECT id, %s FROM accounts_user WHERE email = ANY(%s)",
        [json.dumps(ADDRESS), emails],
    )


async def _open(visitors: list[Visitor], port: int, product: str, log: Log) -> None:
    async def arrive(visitor: Visitor) -> None:
        await asyncio.sleep(random.uniform(0, ARRIVAL_SECONDS))
        await visitor.visit(product)

    watcher = asyncio.create_task(_check_health(Connection(port), log))
    visits = [asyncio.create_task(arrive(visitor)) for visitor in visitors]
    ended, _ = await asyncio.wait(visits, timeout=LONGEST_SECONDS)
    watcher.cancel()
    for visit in ended:
        visit.result()  # Raises what went wrong in it.


async def _check_health(connection: Connection, log: Log) -> None:
    while True:
        began = time.monotonic()
        log.statuses["/healthz"][(await connection.send("GET", "/healthz", {})).status] += 1
        log.seconds["/healthz"].append(time.monotonic() - began)
        await asyncio.sleep(0.25)


def _processor_seconds(shop: ScratchShop) -> dict[str, float]:
    seconds = {"browsers": time.process_time()}
    for name in shop.processes:
        parent = psutil.Process(shop.pid(name))
        # A child that has ended counts in its parent's figures.
        seconds[name] = sum(sum(each.cpu_times()[:4]) for each in [parent, *parent.children()])
    return seconds


if __name__ == "__main__":
    main()
