from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import Any

import psutil
import psycopg

from operations.rehearsal.client import Client, Tally
from operations.runtime.scratch import ScratchShop


def sql(shop: ScratchShop, statement: str, parameters: Sequence[Any] | None = None) -> list[Any]:
    with psycopg.connect(shop.folder.database_url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


def multiply(shop: ScratchShop, table: str, rows: int, **differing: str) -> None:
    """Copy the table's first row until it has this many. `differing` is SQL in the row number n."""
    columns = f"SELECT column_name FROM information_schema.columns WHERE table_name = '{table}'"
    values = {name: name for (name,) in sql(shop, columns) if name != "id"} | differing
    sql(
        shop,
        f"""INSERT INTO {table} ({", ".join(values)}) SELECT {", ".join(values.values())}
        FROM (SELECT * FROM {table} ORDER BY id LIMIT 1) AS first,
        generate_series((SELECT count(*) + 1 FROM {table}), {rows}) AS n""",
    )


def new_raffle(
    client: Client, staff: str, product: int, *, open_for: float, pay_within: int
) -> int:
    closes_at = (datetime.now(UTC) + timedelta(seconds=open_for)).isoformat()
    body = {"product": product, "entries_close_at": closes_at, "pay_within_seconds": pay_within}
    answer = client.call("POST", "staff/raffles/", staff, body)
    if answer.status != 201:
        raise RuntimeError(f"The scratch shop refused a raffle: {answer}")
    return int(answer.json["id"])


def largest_web_process(shop: ScratchShop) -> int:
    """Its resident memory, in bytes."""
    return max(each.memory_info().rss for each in psutil.Process(shop.pid("web")).children())


def processor_seconds(shop: ScratchShop) -> dict[str, float]:
    """What each part has used so far. A child that has ended counts in its parent's figures."""
    seconds = dict.fromkeys(shop.processes, 0.0)
    for name in seconds:
        parent = psutil.Process(shop.pid(name))
        for process in [parent, *parent.children()]:
            with suppress(psutil.NoSuchProcess):
                seconds[name] += sum(process.cpu_times()[:4])
    return seconds


def ratio(ours: Sequence[Tally], theirs: Sequence[Tally]) -> float:
    """The median over rounds, each against its neighbour, as a shared machine's speed drifts."""
    return median(a.per_second / b.per_second for a, b in zip(ours, theirs, strict=True))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the docs."""
    for row in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def require(condition: object, failure: str) -> None:
    if not condition:
        raise SystemExit(failure)
