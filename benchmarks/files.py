"""Time and memory of a large product import and a large order export, on scratch shops.

python -m benchmarks.files [WOOCOMMERCE_EXPORT.csv] [--lines 1000000]
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psycopg
from rich.console import Console
from rich.table import Table

from operations.runtime import programs
from operations.runtime.scratch import ScratchShop, scratch_shop

LINES_AN_ORDER = 4

# Linux counts a parent's memory in its child's peak, so a small launcher stands between.
_LAUNCHER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[2:], stdout=open(sys.argv[1], "wb"))
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""
_ORDERS = """
INSERT INTO orders_order (
    email, request_id, request_digest, status, currency, subtotal, discount, shipping, tax, total,
    tax_percent, tax_included, coupon_code, address, shipping_method_name, tracking_number,
    created_at, updated_at, expires_at, paid_at, tax_basis, note, metadata, origin, needs_address)
SELECT 'buyer' || n || '@example.com', n, '', 'paid', 'USD', 7200, 0, 0, 0, 7200, 0, false, '',
    jsonb_build_object('name', 'Buyer ' || n, 'line1', n || ' High Street', 'city', 'Berlin',
        'postal_code', '10115', 'country', 'DE'), 'Post', '', now(), now(), now(), now(),
    'goods_and_shipping', '', '{}', '', false
FROM generate_series(1, %s) n
"""
_LINES = """
INSERT INTO orders_orderline (
    order_id, variant_id, title, label, sku, quantity, unit_price, discount, tax, total,
    taxable, requires_shipping)
SELECT o.id, (SELECT min(id) FROM catalog_variant), 'Runner', 'Black / 4' || n, 'RUN-' || n,
    1, 1800, 0, 0, 1800, true, true
FROM orders_order o, generate_series(1, %s) n ORDER BY o.id
"""


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: Path


def measure(shop: ScratchShop, folder: Path, *arguments: str) -> Run:
    """A whole command, start-up included. Memory is its peak resident size."""
    command = programs.python("manage", "shop", *arguments).command_line()
    output, started = folder / "output", time.perf_counter()
    launcher = [sys.executable, "-c", _LAUNCHER, str(output), *command]
    peak = subprocess.run(launcher, env=shop.env, check=True, stdout=subprocess.PIPE).stdout
    return Run(time.perf_counter() - started, int(peak), output)


def invented_rows() -> Iterator[list[str]]:
    yield [
        *("ID", "Type", "SKU", "Name", "Description", "Stock", "Regular price", "Parent"),
        *("Attribute 1 name", "Attribute 1 value(s)"),
    ]
    for n in range(4, 8004, 4):
        about = f"Shoe number {n}. " * 90
        yield [str(n), "variable", f"P{n}", f"Shoe {n}", about, "", "", "", "Size", "1, 2, 3"]
        for size in (1, 2, 3):
            own = [str(n + size), "variation", f"P{n}-{size}"]
            yield [*own, "", "", "9", "18.00", f"P{n}", "Size", str(size)]


def write_copies(rows: list[list[str]], copies: int, path: Path) -> None:
    """Each copy has ids, SKUs and names of its own, so that it makes new products."""
    header, *body = rows
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for copy in range(copies):
            for row in body:
                writer.writerow(_copied(*cell, copy) for cell in zip(header, row, strict=False))


def _copied(column: str, cell: str, copy: int) -> str:
    if not cell or not copy or column not in {"ID", "SKU", "Name", "Parent"}:
        return cell
    if column == "ID" or cell.startswith("id:"):
        return f"{cell}0000{copy}"
    return f"{cell}-copy{copy}"


def _repriced(rows: list[list[str]]) -> list[list[str]]:
    header, *body = rows
    at = header.index("Regular price")
    return [header, *([*row[:at], row[at] and f"1{row[at]}", *row[at + 1 :]] for row in body)]


def imports(rows: list[list[str]], folder: Path) -> Iterator[tuple[str, Run]]:
    path = folder / "products.csv"
    command = ("import_products", str(path), "--json")
    for copies in (1, 10):
        write_copies(rows, copies, path)
        with scratch_shop() as shop:
            run = measure(shop, folder, *command)
            variants = json.loads(run.output.read_text())["variants"]
            yield f"import_products: {path.stat().st_size / 1e6:.1f} MB, {variants:,} variants", run
            yield "  the same again", measure(shop, folder, *command)
            write_copies(_repriced(rows), copies, path)
            yield "  every price changed", measure(shop, folder, *command)
            yield "  export_products", measure(shop, folder, "export_products")


def order_export(lines: int, folder: Path) -> tuple[str, Run]:
    (path := folder / "one.csv").write_text("Title,Price\nRunner,18.00\n")
    with scratch_shop() as shop:
        shop.manage("import_products", str(path))
        with psycopg.connect(shop.folder.database_url) as database:
            database.execute(_ORDERS, [lines // LINES_AN_ORDER])
            database.execute(_LINES, [LINES_AN_ORDER])
            database.execute("ANALYZE")
        run = measure(shop, folder, "export_orders")
    with run.output.open("rb") as written:
        return f"export_orders: {sum(1 for _ in written) - 1:,} lines", run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="default: an invented file of 3 MB")
    parser.add_argument("--lines", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if arguments.file:
        with arguments.file.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
    else:
        rows = list(invented_rows())
    table = Table("Command", "Seconds", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for name, run in [
            *imports(rows, Path(folder)),
            order_export(arguments.lines, Path(folder)),
        ]:
            table.add_row(name, f"{run.seconds:.1f}", f"{run.peak_bytes / 1e6:.0f}")
    Console().print(table)


if __name__ == "__main__":
    main()
