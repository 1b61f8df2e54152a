"""Any sequence of steps leaves the shop agreeing with a plain model of it."""

from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, multiple, rule
from hypothesis.stateful import run_state_machine_as_test as run

from catalog.stock import adjust_stock
from core.errors import ShopError
from inventory.errors import OutOfStock
from tests.support import shopping
from tests.support.database import empty_database
from tests.support.factories import counters, make_variant

variant_numbers = st.integers(0, 1)


class Shop(RuleBasedStateMachine):
    orders = Bundle("orders")

    def __init__(self):
        super().__init__()
        self.variants = [make_variant(stock=5), make_variant(stock=5)]
        self.totals, self.units, self.status, self.adjustments = [5, 5], {}, {}, 0

    def teardown(self):
        assert shopping.audit() == []
        empty_database()

    def count(self, number, status):
        return sum(self.units[order][number] for order, now in self.status.items() if now == status)

    def available(self, number):
        return self.totals[number] - self.count(number, "pending") - self.count(number, "paid")

    @rule(
        target=orders,
        lines=st.lists(st.tuples(variant_numbers, st.integers(1, 3)), min_size=1, max_size=3),
    )
    def place(self, lines):
        units = sum((Counter({number: quantity}) for number, quantity in lines), Counter())
        wanted = [(self.variants[number], quantity) for number, quantity in lines]
        if any(quantity > self.available(number) for number, quantity in units.items()):
            with pytest.raises(OutOfStock):
                shopping.place(*wanted)
            return multiple()
        order = shopping.place(*wanted)
        self.units[order], self.status[order] = units, "pending"
        return order

    @rule(order=orders, token=st.sampled_from(["ok", "decline"]))
    def pay(self, order, token):
        if self.status[order] == "paid" or (self.status[order], token) == ("pending", "ok"):
            self.status[order] = shopping.pay(order, token).status
            assert self.status[order] == "paid"
        else:
            with pytest.raises(ShopError):
                shopping.pay(order, token)

    @rule(order=orders)
    def cancel(self, order):
        shopping.cancel(order)
        self.status[order] = "cancelled"

    @rule(order=orders)
    def expire(self, order):
        shopping.expire(order)
        if self.status[order] == "pending":
            self.status[order] = "expired"

    @rule(number=variant_numbers, delta=st.integers(-4, 4).filter(bool))
    def adjust(self, number, delta):
        self.adjustments += 1
        change = {"delta": delta, "reason": "", "actor": "", "request_id": str(self.adjustments)}
        if self.available(number) + delta < 0:
            with pytest.raises(OutOfStock):
                adjust_stock(variant_id=self.variants[number].pk, **change)
        else:
            adjust_stock(variant_id=self.variants[number].pk, **change)
            self.totals[number] += delta

    @invariant()
    def the_shop_agrees(self):
        for n, variant in enumerate(self.variants):
            expected = (self.totals[n], self.count(n, "pending"), self.count(n, "paid"), 0)
            assert counters(variant) == expected
        assert {order: shopping.fresh(order).status for order in self.status} == self.status


def test_place_pay_cancel_expire_and_adjust_keep_the_invariants():
    run(Shop, settings=settings(max_examples=20, stateful_step_count=25))
