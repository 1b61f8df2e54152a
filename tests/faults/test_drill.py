"""One real drill, and proof that its checks see each kind of damage."""

from dataclasses import replace

import pytest

from benchmarks.drill.books import Books, Movement, Order, Stock, Transfer
from benchmarks.drill.checks import broken_promises
from benchmarks.drill.cluster import running_cluster
from benchmarks.drill.history import Exchange
from benchmarks.drill.run import run_drill


@pytest.fixture(autouse=True)
def db():
    """The drill has a database of its own."""


def test_a_drill_breaks_no_promise():
    with running_cluster(["row_lock", "redis_lock"]) as cluster:
        result = run_drill(cluster, seed=1, buyers=8)
    assert result.problems == []
    assert {"ok", "no_answer", "unavailable"} <= {exchange.code for exchange in result.history}
    assert result.books.charges


def shown(order_id, status, payments=(), refunds=()):
    def succeeded(names):
        return [{"id": name, "status": "succeeded"} for name in names]

    transfers = {"payments": succeeded(payments), "refunds": succeeded(refunds)}
    return {"id": order_id, "status": status, "total": 100, **transfers}


# Of one unit: `a` bought and cancelled it, `b` let it lapse, `c` has it, and `d` came too late.
HISTORY = [
    Exchange("order", "a", 201, "ok", shown(1, "pending"), {7: 1}),
    Exchange("pay", "a", 200, "ok", shown(1, "paid", ["pay-a"]), token="ok"),
    Exchange("cancel", "a", 200, "ok", shown(1, "cancelled", ["pay-a"], ["back-a"])),
    Exchange("order", "b", 0, "no_answer", None, {7: 1}),
    Exchange("order", "c", 201, "ok", shown(3, "pending"), {7: 1}),
    Exchange("pay", "c", 200, "ok", shown(3, "paid", ["pay-c"]), token="ok"),
    Exchange("order", "d", 409, "out_of_stock", None, {7: 1}),
]
BOOKS = Books(
    offered={7: 1},
    stock=[Stock(7, total=1, reserved=0, sold=1)],
    orders=[
        Order(1, "a", "cancelled", 100, [[7, 1]]),
        Order(2, "b", "expired", 100, [[7, 1]]),
        Order(3, "c", "paid", 100, [[7, 1]]),
    ],
    payments=[Transfer("pay-a", 1, "succeeded", 100), Transfer("pay-c", 3, "succeeded", 100)],
    refunds=[Transfer("back-a", 1, "succeeded", 100)],
    charges=[Movement("pay-a", 1, 100), Movement("pay-c", 3, 100)],
    repayments=[Movement("back-a", 1, 100)],
)


def changed(table, row, **values):
    rows = list(getattr(BOOKS, table))
    rows[row] = replace(rows[row], **values)
    return HISTORY, replace(BOOKS, **{table: rows})


def added(table, row):
    return HISTORY, replace(BOOKS, **{table: [*getattr(BOOKS, table), row]})


def without_last(table):
    return HISTORY, replace(BOOKS, **{table: getattr(BOOKS, table)[:-1]})


def also_heard(exchange):
    return [*HISTORY, exchange], BOOKS


DAMAGE = [
    ("Wrong answer", also_heard(Exchange("pay", "c", 500, "http_500"))),
    ("Wrong answer", also_heard(Exchange("read", "c", 404, "not_found"))),
    ("Lost order", without_last("orders")),
    ("Lost order", changed("orders", 2, key="b")),
    ("Changed order", changed("orders", 2, total=99)),
    ("Changed order", changed("orders", 1, lines=[[7, 2]])),
    ("Double order", added("orders", Order(4, "b", "expired", 100, [[7, 1]]))),
    ("Double order", also_heard(HISTORY[0])),
    ("Unwanted order", added("orders", Order(4, "d", "expired", 100, [[7, 1]]))),
    ("Lost payment", changed("orders", 2, status="expired")),
    ("Lost payment", without_last("payments")),
    ("Lost refund", without_last("refunds")),
    ("Lost cancellation", changed("orders", 0, status="paid")),
    ("Unwanted cancellation", changed("orders", 1, status="cancelled")),
    ("Oversold", changed("orders", 1, status="paid")),
    ("Wrong counter", changed("stock", 0, sold=0)),
    ("Unrecorded charge", added("charges", Movement("stray", None, 100))),
    ("Unrecorded refund", changed("refunds", 0, status="failed")),
    ("Imagined charge", without_last("charges")),
    ("Imagined refund", without_last("repayments")),
    ("Double charge", added("charges", Movement("again", 3, 100))),
    ("Double refund", added("repayments", Movement("again", 1, 100))),
    ("Wrong money", changed("repayments", 0, amount=50)),
    ("Wrong money", added("charges", Movement("pay-b", 2, 100))),
    ("Unwanted charge", added("charges", Movement("pay-b", 2, 100))),
    ("Unsettled hold", changed("orders", 1, status="pending")),
    ("Unsettled hold", changed("stock", 0, reserved=1)),
    ("Unsettled transfer", added("payments", Transfer("pay-b", 2, "processing", 100))),
]


def test_a_sound_history_passes():
    assert broken_promises(HISTORY, BOOKS) == []


@pytest.mark.parametrize(("finding", "damaged"), DAMAGE, ids=[name for name, _ in DAMAGE])
def test_planted_damage_is_found(finding, damaged):
    assert finding in {problem.partition(":")[0] for problem in broken_promises(*damaged)}
