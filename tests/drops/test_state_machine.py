"""Through any sequence of steps, each unit goes to whom a plain model of the shop says."""

import hashlib

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from catalog.errors import NotOnSale
from catalog.stock import adjust_stock
from core.errors import WrongState
from drops import services
from inventory.errors import OutOfStock
from orders.models import Order
from tests.support import candidates, shopping
from tests.support.database import empty_database
from tests.support.factories import counters, make_customer, make_product, make_variant


class Drop(RuleBasedStateMachine):
    """A raffle that has just closed, and then an ordinary sale with a waitlist."""

    @initialize(entries=st.integers(0, 4))
    def hold_a_raffle(self, entries):
        self.variant = make_variant(stock=2, product=make_product(waitlist=True))
        raffle = candidates.open_raffle(self.variant)
        entered = [candidates.enter(raffle, self.variant) for _ in range(entries)]
        candidates.close(raffle)
        entered.sort(
            key=lambda entry: hashlib.sha256(
                f"{raffle.secret_seed}:{entry.ticket}".encode()
            ).hexdigest()
        )
        # Customers, with the next to be served first: entrants, and later those who wait.
        self.line = [entry.customer for entry in entered]
        self.in_raffle, self.total, self.sold, self.holders = True, 2, 0, []

    def teardown(self):
        assert shopping.audit() == []
        empty_database()

    @property
    def free(self):
        return self.total - self.sold - len(self.holders)

    @rule()
    def sweep(self):
        assert services.run_raffles().failures == []
        candidates.serve()
        while self.line and self.free:
            self.holders.append(self.line.pop(0))
        if self.in_raffle and not self.holders:
            self.in_raffle, self.line = False, []

    @rule()
    def order_or_else_wait(self):
        customer = make_customer()
        if self.in_raffle:
            for ask in (shopping.place, candidates.join):
                with pytest.raises(NotOnSale):
                    ask(self.variant, customer=customer)
        elif self.free > len(self.line):
            with pytest.raises(WrongState):
                candidates.join(self.variant, customer)
            self.holders.append(shopping.place(self.variant, customer=customer).customer)
        else:
            with pytest.raises(OutOfStock):
                shopping.place(self.variant, customer=customer)
            self.line.append(candidates.join(self.variant, customer).customer)

    @precondition(lambda self: self.line and not self.in_raffle)
    @rule(which=st.integers(0, 3))
    def leave(self, which):
        customer = self.line.pop(which % len(self.line))
        services.leave_waitlist(customer=customer, variant_id=self.variant.pk)

    @precondition(lambda self: self.holders)
    @rule(which=st.integers(0, 3), step=st.sampled_from(["pay", "cancel", "expire"]))
    def end_a_hold(self, which, step):
        customer = self.holders.pop(which % len(self.holders))
        getattr(shopping, step)(Order.objects.get(customer=customer))
        self.sold += step == "pay"

    @precondition(lambda self: not self.free)
    @rule()
    def restock(self):
        self.total += 1
        note = {"reason": "", "actor": "", "request_id": str(self.total)}
        adjust_stock(variant_id=self.variant.pk, delta=1, **note)

    @invariant()
    def the_shop_agrees(self):
        assert counters(self.variant) == (self.total, len(self.holders), self.sold, 0)
        assert self.variant.stock.waiting == (0 if self.in_raffle else len(self.line))
        holds = Order.objects.filter(status="pending").select_related("customer")
        assert {order.customer for order in holds} == set(self.holders)


def test_draws_offers_and_orders_give_each_unit_to_the_right_person():
    run(Drop, settings=settings(max_examples=12, stateful_step_count=30))
