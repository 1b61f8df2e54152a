"""One real drill, and proof that its checks see each kind of damage."""

from dataclasses import replace

import pytest

from benchmarks.drill.batch_trap import KilledBatch
from benchmarks.drill.books import Books, Coupon, Movement, Offer, Order, Return, Stock, Transfer
from benchmarks.drill.checks import broken_promises
from benchmarks.drill.fans import Outcome
from benchmarks.drill.history import Exchange
from benchmarks.drill.run import run_drill
from benchmarks.drill.servers import running_servers


@pytest.fixture(autouse=True)
def db():
    """The drill has a database of its own."""


@pytest.mark.slow
def test_a_drill_breaks_no_promise():
    with running_servers(["row_lock", "redis_lock"]) as servers:
        result = run_drill(servers, seed=1, buyers=8)
    assert result.problems == []
    assert {"ok", "no_answer", "unavailable"} <= {exchange.code for exchange in result.history}
    assert result.books.charges
    assert any(order.sets for order in result.books.orders)
    assert any(order.coupon for order in result.books.orders)
    assert any(order.turns and len(order.lines) > 1 for order in result.books.orders)
    killed = sorted((batch.paying, batch.in_commit) for batch in result.books.killed)
    assert killed[:2] == [(False, False), (False, True)]
    assert [paying for paying, _in_commit in killed[2:]] == [True]
    assert all(len(batch.orders) > 1 for batch in result.books.killed)
    assert [len(each.orders) for each in result.offers] == [24, 24]


@pytest.mark.parametrize(
    ("damage", "found"),
    [
        ({}, []),
        ({"offers": [1, 2, None]}, ["Stranded unit"]),
        ({"orderable": 3}, ["Stranded unit"]),
        ({"in_raffle": True}, ["Stranded unit"]),
        ({"orders": [1, 2, 3]}, ["Double offer"]),
        ({"announced": [1, 2, 2]}, ["Double offer"]),
    ],
)
def test_damage_to_a_raffle_or_a_waitlist_is_seen(damage, found):
    sound = Outcome([1, 2], orders=[1, 2], announced=[2, 1], paid=1, orderable=4, in_raffle=False)
    assert [each.partition(":")[0] for each in replace(sound, **damage).problems()] == found


def shown(order_id, status, payments=(), refunds=()):
    def succeeded(names):
        return [{"id": name, "status": "succeeded"} for name in names]

    transfers = {"payments": succeeded(payments), "refunds": succeeded(refunds)}
    return {"id": order_id, "status": status, "total": 100, **transfers}


def back(status):
    return {"id": 1, "status": status, "amount": 50, "restocked": status == "approved"}


# Of one unit: `a` bought and cancelled it, `b` let it lapse, `c` has it, and `d` came too late.
# `e` bought two limited units with a coupon, in a batch whose process died, and returned one.
# `g` queued for a drop, and bought its limit over two products.
HISTORY = [
    Exchange("order", "a", 201, "ok", shown(1, "pending"), {7: 1}),
    Exchange("pay", "a", 200, "ok", shown(1, "paid", ["pay-a"]), token="ok"),
    Exchange("cancel", "a", 200, "ok", shown(1, "cancelled", ["pay-a"], ["back-a"])),
    Exchange("order", "b", 0, "no_answer", None, {7: 1}),
    Exchange("order", "c", 201, "ok", shown(3, "pending"), {7: 1}),
    Exchange("pay", "c", 200, "ok", shown(3, "paid", ["pay-c"]), token="ok"),
    Exchange("order", "d", 409, "out_of_stock", None, {7: 1}),
    Exchange("order", "g", 409, "not_admitted", None, {10: 2, 11: 1}),
    Exchange("join", "g", 200, "ok"),
    Exchange("order", "g", 201, "ok", shown(7, "pending"), {10: 2, 11: 1}),
    Exchange("pay", "g", 200, "ok", shown(7, "paid", ["pay-g"]), token="ok"),
    Exchange("order", "h", 409, "limit_reached", None, {11: 1}),
    Exchange("claim", "customer-5", 201, "ok", coupon="TEN"),
    Exchange("claim", "customer-6", 409, "coupon_exhausted", coupon="TEN"),
    Exchange("order", "e", 200, "ok", shown(5, "pending"), {8: 2}, coupon="TEN"),
    Exchange("order", "f", 409, "limit_reached", None, {9: 1}),
    Exchange("pay", "e", 200, "ok", shown(5, "paid", ["pay-e"]), token="ok"),
    Exchange("ship", "e", 200, "ok", shown(5, "shipped", ["pay-e"])),
    Exchange("cancel", "e", 409, "wrong_state"),
    Exchange("return", "e", 201, "ok", return_key="r", returned=back("requested")),
    Exchange("approve", "e", 200, "ok", return_key="r", returned=back("approved")),
]
RETURN = Return(1, "r", 5, "approved", True, 8, 1, amount=50, line_quantity=2, line_total=100)
BOOKS = Books(
    offer=Offer(
        {7: 1, 8: 9},
        limited=[[8, 9]],
        limit=2,
        coupons={"TEN": 1},
        amount_off=10,
        drops=[[10, 11]],
        drop_limit=3,
    ),
    killed=[KilledBatch([2, 5], in_commit=True), KilledBatch([20, 21], in_commit=False)],
    stock=[
        Stock(7, total=1, reserved=0, sold=1, shipped=0),
        Stock(8, total=9, reserved=0, sold=1, shipped=1),
    ],
    coupons=[Coupon("TEN", issued=1, holders=[5])],
    orders=[
        Order(1, "a", "cancelled", 100, [[7, 1]]),
        Order(2, "b", "expired", 100, [[7, 1]]),
        Order(3, "c", "paid", 100, [[7, 1]]),
        Order(7, "g", "paid", 100, [[10, 2], [11, 1]], customer=6, turns=1),
        Order(5, "e", "shipped", 100, [[8, 2]], customer=5, coupon="TEN", discount=10),
    ],
    returns=[RETURN],
    payments=[
        Transfer("pay-a", 1, "succeeded", 100),
        Transfer("pay-c", 3, "succeeded", 100),
        Transfer("pay-g", 7, "succeeded", 100),
        Transfer("pay-e", 5, "succeeded", 100),
    ],
    refunds=[Transfer("back-e", 5, "succeeded", 50), Transfer("back-a", 1, "succeeded", 100)],
    charges=[
        Movement("pay-g", 7, 100),
        Movement("pay-a", 1, 100),
        Movement("pay-c", 3, 100),
        Movement("pay-e", 5, 100),
    ],
    repayments=[Movement("back-e", 5, 50), Movement("back-a", 1, 100)],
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
    ("Changed order", changed("orders", 1, sets=[[12, 1]])),
    ("Changed order", (HISTORY, replace(BOOKS, offer=replace(BOOKS.offer, sets={7: {8: 2}})))),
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
    ("Wrong money", changed("repayments", 1, amount=50)),
    ("Wrong money", changed("repayments", 0, amount=100)),
    ("Wrong money", added("charges", Movement("pay-b", 2, 100))),
    ("Unwanted charge", added("charges", Movement("pay-b", 2, 100))),
    ("Unsettled hold", changed("orders", 1, status="pending")),
    ("Unsettled hold", changed("stock", 0, reserved=1)),
    ("Unsettled transfer", added("payments", Transfer("pay-b", 2, "processing", 100))),
    ("Wrong answer", also_heard(Exchange("order", "d", 409, "limit_reached", None, {7: 1}))),
    ("Wrong answer", also_heard(Exchange("order", "d", 409, "coupon_not_usable", None, {7: 1}))),
    ("Wrong answer", also_heard(Exchange("cancel", "c", 409, "wrong_state"))),
    ("Torn batch", changed("killed", 0, orders=[2, 5, 6])),
    ("Torn batch", changed("killed", 1, orders=[2, 20])),
    ("Early answer", changed("killed", 0, orders=[2, 3])),
    ("Over the limit", added("orders", Order(6, "f", "paid", 100, [[9, 1]], customer=5))),
    ("Over the limit", added("orders", Order(8, "h", "paid", 100, [[11, 1]], customer=6, turns=1))),
    ("Wrong turn", changed("orders", 3, turns=0)),
    ("Wrong turn", changed("orders", 3, turns=2)),
    ("Wrong answer", also_heard(Exchange("order", "d", 409, "not_admitted", None, {7: 1}))),
    ("Overissued coupon", changed("coupons", 0, issued=2, holders=[5, 6])),
    ("Wrong coupon counter", changed("coupons", 0, issued=0)),
    ("Double claim", changed("coupons", 0, holders=[5, 5])),
    ("Double claim", also_heard(Exchange("claim", "customer-5", 201, "ok", coupon="TEN"))),
    ("Lost claim", changed("coupons", 0, issued=0, holders=[])),
    ("Unwanted claim", changed("coupons", 0, issued=2, holders=[5, 6])),
    ("Untrue refusal", changed("coupons", 0, issued=0, holders=[])),
    ("Coupon spent twice", changed("orders", 2, customer=5, coupon="TEN", discount=10)),
    ("Unclaimed coupon", changed("orders", 4, customer=6)),
    ("Wrong discount", changed("orders", 4, discount=20)),
    ("Wrong discount", changed("orders", 4, coupon="", discount=0)),
    ("Lost shipment", changed("orders", 4, status="paid")),
    ("Unwanted shipment", changed("orders", 2, status="shipped")),
    ("Wrong counter", changed("stock", 1, shipped=2)),
    ("Wrong counter", changed("returns", 0, restocked=False)),
    ("Lost return", without_last("returns")),
    ("Double return", added("returns", replace(RETURN, id=2))),
    ("Unwanted return", added("returns", replace(RETURN, id=2, key="s"))),
    ("Lost decision", changed("returns", 0, status="requested")),
    ("Unwanted decision", changed("returns", 0, status="rejected")),
    ("Returned too much", added("returns", replace(RETURN, id=2, key="s", quantity=2, amount=0))),
    ("Returned too much", added("returns", replace(RETURN, id=2, key="s", amount=51))),
    ("Wrong return amount", changed("returns", 0, amount=55)),
    ("Double refund", added("repayments", Movement("again", 5, 50))),
]


def test_a_sound_history_passes():
    assert broken_promises(HISTORY, BOOKS) == []


@pytest.mark.parametrize(("finding", "damaged"), DAMAGE, ids=[name for name, _ in DAMAGE])
def test_planted_damage_is_found(finding, damaged):
    assert finding in {problem.partition(":")[0] for problem in broken_promises(*damaged)}
