"""What all the changes share: repeats, bad input, and orders in the wrong state."""

import pytest

from core.errors import IdempotencyKeyReused, Invalid, NotFound, WrongState
from orders import services
from shop.testing.shopping import cancel, pay, place, ship
from tests.support import order_changes as changes
from tests.support.database import all_rows

# Each takes an order, its product's sizes, and a number that makes the request differ.
CHANGES = {
    "refund": lambda order, sizes, n, **key: changes.refund(order, n, **key),
    "cancel": lambda order, sizes, n, **key: changes.cancel_some(order, n, **key),
    "ship": lambda order, sizes, n, **key: changes.ship_some(order, n, **key),
    "swap": lambda order, sizes, n, **key: changes.swap(order, sizes[n], **key),
    "reship": lambda order, sizes, n, **key: changes.reship(order, sizes[0], n, **key),
    "return": lambda order, sizes, n, **key: changes.ask_return(order, n, by_staff=True, **key),
    "exchange": lambda order, sizes, n, **key: changes.ask_return(
        order, exchange_for=sizes[n], by_staff=True, **key
    ),
}


@pytest.fixture
def sizes(db):
    return changes.sizes(20, 20, 20)


def ready_for(name, sizes):
    order = pay(place((sizes[0], 3)))
    return ship(order) if name in {"return", "exchange", "reship"} else order


@pytest.mark.parametrize("name", CHANGES)
def test_a_key_makes_one_change_to_each_order(name, sizes):
    order, change = ready_for(name, sizes), CHANGES[name]
    made, created = change(order, sizes, 1, key="k")
    before = all_rows()
    assert (created, change(order, sizes, 1, key="k")) == (True, (made, False))
    with pytest.raises(IdempotencyKeyReused):
        change(order, sizes, 2, key="k")
    for key in ("", "k" * 256, "\0"):
        with pytest.raises(Invalid):
            change(order, sizes, 1, key=key)
    assert all_rows() == before
    assert change(ready_for(name, sizes), sizes, 1, key="k")[1]


@pytest.mark.parametrize("name", ["cancel", "ship"])
def test_the_request_that_ended_an_order_can_be_repeated(name, sizes):
    order = ready_for(name, sizes)
    assert [CHANGES[name](order, sizes, 3, key="k")[1] for _ in range(2)] == [True, False]


def test_an_unpaid_cancelled_or_missing_order_cannot_be_changed(sizes):
    unpaid, cancelled, missing = (place(sizes[0]) for _ in range(3))
    cancel(cancelled)
    missing.pk = 10**9
    for change in CHANGES.values():
        for order, refusal in [(unpaid, WrongState), (cancelled, WrongState), (missing, NotFound)]:
            with pytest.raises(refusal):
                change(order, sizes, 1)


def test_a_shipped_order_has_nothing_to_cancel_ship_or_swap(sizes):
    order = ship(pay(place(sizes[0])))
    for name in ("cancel", "ship", "swap"):
        with pytest.raises(WrongState, match="has been shipped"):
            CHANGES[name](order, sizes, 1)


@pytest.mark.parametrize(
    ("name", "service"),
    [
        ("cancel", services.cancel_units),
        ("ship", services.ship_units),
        ("return", services.open_return),
    ],
)
def test_bad_lines_are_named_and_change_nothing(name, service, sizes):
    order, other = ready_for(name, sizes), ready_for(name, sizes)
    own, before = order.items[0].pk, all_rows()
    for lines, field in [
        ([], "lines"),
        ([(other.items[0].pk, 1)], "lines.0.line"),
        ([(own, 2), (own, 2)], "lines.1.quantity"),
        *(([(own, units)], "lines.0.quantity") for units in (0, -1, 4, 1.0, "1", True)),
    ]:
        with pytest.raises(Invalid) as refusal:
            service(order_id=order.pk, request_id="k", lines=lines, actor="staff")
        assert list(refusal.value.extra["errors"]) == [field]
    assert all_rows() == before
