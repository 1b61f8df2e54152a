"""A migration that widens a column may run while the shop sells.

A statement that a connection has prepared fails for good once its result's type changes.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from django.db import connection

from orders.models import Order
from shop.testing.factories import api_client, counters, make_customers, make_variant
from shop.testing.racing import tally
from shop.testing.shopping import audit, post, post_order
from tests.support.database import other_connection
from tests.support.racing import wait_until

BUYERS = 4
COLUMNS = [
    ("accounts_user", "email"),
    ("catalog_variant", "sku"),
    ("orders_order", "request_id"),
    ("orders_orderline", "quantity"),
    ("payments_payment", "failure_reason"),
    ("inventory_ledgerentry", "cause"),
]


def change_type(table, column, new_type):
    with other_connection() as other:
        other.execute(f"ALTER TABLE {table} ALTER {column} TYPE {new_type}")


@pytest.fixture
def widen():
    before = {}

    def widen(table, column):
        with other_connection() as other:
            [[before[table, column]]] = other.execute(
                "SELECT format_type(atttypid, atttypmod) FROM pg_attribute"
                " WHERE attrelid = %s::regclass AND attname = %s",
                [table, column],
            )
        is_number = before[table, column] == "integer"
        change_type(table, column, "bigint" if is_number else "varchar(5000)")

    yield widen
    for (table, column), old_type in before.items():
        change_type(table, column, old_type)


@contextmanager
def selling(variant):
    """Buyers order and pay until the block ends. Gives a way to wait for sales, and the answers."""
    answers, closing = [], threading.Event()

    def shop(customer):
        api = api_client(customer)
        try:
            while not closing.is_set():
                answers.append(placed := post_order(api, variant))
                if placed.status_code == 201:
                    answers.append(post(api, f"orders/{placed.json()['id']}/pay/", {"token": "ok"}))
        finally:
            connection.close()

    def sell(how_many):
        wanted = len(answers) + 2 * how_many
        wait_until(lambda: len(answers) >= wanted or any(b.done() for b in buyers), seconds=60)

    with ThreadPoolExecutor(BUYERS) as threads:
        buyers = [threads.submit(shop, customer) for customer in make_customers(BUYERS)]
        try:
            yield sell, answers
        finally:
            closing.set()
    for buyer in buyers:
        buyer.result()


def test_orders_and_payments_go_on_while_columns_are_widened(settings, widen):
    settings.SHOP_RATE_LIMITS, settings.SHOP_LOCK_WAIT_SECONDS = False, 30
    variant = make_variant(stock=10_000)
    with selling(variant) as (sell, answers):
        sell(8 * BUYERS)  # psycopg would prepare a statement after five runs.
        for table, column in COLUMNS:
            widen(table, column)
            sell(BUYERS)
        sell(2 * BUYERS)
    orders = Order.objects.count()
    assert tally(answers) == {"ok": 2 * orders}
    assert counters(variant) == (10_000, 0, orders, 0)
    assert audit() == []


@pytest.mark.direct_connection
def test_control_a_prepared_statement_does_not_survive_it(widen):
    read = "SELECT request_id FROM orders_order"
    with other_connection() as other:
        other.autocommit, other.prepare_threshold = True, 0
        psycopg.Cursor(other).execute(read)
        widen("orders_order", "request_id")
        for _ in range(2):
            with pytest.raises(psycopg.errors.FeatureNotSupported):
                psycopg.Cursor(other).execute(read)
