"""What the database and the sandbox gateway hold about one drill's items."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import psycopg
from psycopg.rows import class_row

T = TypeVar("T")


@dataclass(frozen=True)
class Order:
    id: int
    key: str
    status: str
    total: int
    lines: list[list[int]]  # Variant and quantity.


@dataclass(frozen=True)
class Stock:
    variant: int
    total: int
    reserved: int
    sold: int


@dataclass(frozen=True)
class Transfer:
    """A payment or refund, as the shop has it."""

    id: str
    order: int
    status: str
    amount: int


@dataclass(frozen=True)
class Movement:
    """Money that the gateway moved. Its id is that of the shop's transfer."""

    id: str
    order: int | None  # None if the shop has no such payment.
    amount: int


@dataclass(frozen=True)
class Books:
    offered: Mapping[int, int]  # Units by variant, as the drill put them on sale.
    stock: list[Stock]
    orders: list[Order]
    payments: list[Transfer]
    refunds: list[Transfer]
    charges: list[Movement]
    repayments: list[Movement]


_OURS = "(SELECT order_id FROM orders_orderline WHERE variant_id = ANY(%(variants)s))"
_STOCK = """
    SELECT v.id AS variant, total, reserved, sold
    FROM catalog_variant v JOIN inventory_stock s ON s.id = v.stock_id
    WHERE v.id = ANY(%(variants)s)"""
_ORDERS = f"""
    SELECT o.id, request_id AS key, status, o.total, array_agg(ARRAY[variant_id, quantity]) AS lines
    FROM orders_order o JOIN orders_orderline l ON l.order_id = o.id
    WHERE o.id IN {_OURS} GROUP BY o.id"""
_PAYMENTS = f"""
    SELECT id::text, subject AS order, status, amount
    FROM payments_payment WHERE subject IN {_OURS}"""
_REFUNDS = f"""
    SELECT r.id::text, subject AS order, r.status, r.amount
    FROM payments_refund r JOIN payments_payment p ON p.id = r.payment_id
    WHERE subject IN {_OURS}"""
_CHARGES = f"""
    SELECT c.id::text, subject AS order, c.amount
    FROM payments_sandboxcharge c LEFT JOIN payments_payment p USING (id)
    WHERE token <> 'decline' AND (subject IS NULL OR subject IN {_OURS})"""
_REPAYMENTS = f"""
    SELECT r.id::text, subject AS order, r.amount
    FROM payments_sandboxrefund r LEFT JOIN payments_payment p ON p.id = r.charge_id
    WHERE subject IS NULL OR subject IN {_OURS}"""


def read_books(database_url: str, offered: Mapping[int, int]) -> Books:
    """In plain SQL and from one snapshot, so that the shop's own code has no say."""
    with psycopg.connect(database_url) as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ

        def rows(kind: type[T], query: str) -> list[T]:
            cursor: Any = connection.cursor(row_factory=class_row(kind))
            return list(cursor.execute(query, {"variants": list(offered)}))

        return Books(
            offered=offered,
            stock=rows(Stock, _STOCK),
            orders=rows(Order, _ORDERS),
            payments=rows(Transfer, _PAYMENTS),
            refunds=rows(Transfer, _REFUNDS),
            charges=rows(Movement, _CHARGES),
            repayments=rows(Movement, _REPAYMENTS),
        )
