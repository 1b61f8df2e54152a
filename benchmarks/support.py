from collections.abc import Iterable, Sequence
from typing import Any

import psycopg

from shop.runtime.scratch import ScratchShop


def sql(shop: ScratchShop, statement: str) -> list[Any]:
    with psycopg.connect(shop.folder.database_url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the docs."""
    for row in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def require(condition: object, failure: str) -> None:
    if not condition:
        raise SystemExit(failure)
