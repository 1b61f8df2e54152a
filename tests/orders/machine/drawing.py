"""A raffle, and then an ordinary sale with a waitlist. Offers are orders like the others."""

import hashlib

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from catalog.errors import NotOnSale
from core.errors import WrongState
from drops import services
from inventory.errors import OutOfStock
from orders.models import Order
from tests.orders.machine.buying import Buying
from tests.orders.machine.model import DROP, one_of, picks
from tests.support import candidates, shopping
from tests.support.addresses import BERLIN
from tests.support.factories import make_customer


class Drawing(Buying):
    @initialize(entries=st.integers(0, 4), stage=st.sampled_from(["over", "drawn", "open"]))
    def open_a_raffle(self, entries, stage):
        self.drop, self.entries, self.is_drawn = self.variants[DROP], [], False
        self.raffle = candidates.open_raffle(self.drop)
        for _ in range(entries):
            self.enter()
        if stage != "open":
            self.sweep()
        while stage == "over" and self.in_raffle:
            for offer in self.open_wins:
                self.pay(offer, "ok")
            self.sweep()

    @property
    def open_wins(self):
        return [sale for sale in self.holds if sale.order.origin == "raffle"]

    @precondition(lambda self: not self.is_drawn)
    @rule()
    def enter(self):
        self.entries.append(candidates.enter(self.raffle, self.drop, address=BERLIN))
        self.saw("enter")

    @rule()
    def sweep(self):
        if not self.is_drawn:
            candidates.close(self.raffle)
            self.queue = [entry.customer for entry in sorted(self.entries, key=self.rank)]
            self.is_drawn = True
        assert services.run_raffles().failures == []
        candidates.serve()
        while self.queue and self.free(DROP):
            offer = Order.objects.get(customer=self.queue.pop(0))
            self.add(offer, [(DROP, 1)])
            self.saw(f"{offer.origin} offer")
        if self.in_raffle and not self.open_wins:
            self.in_raffle, self.queue = False, []
        self.saw("sweep")

    def rank(self, entry):
        return hashlib.sha256(f"{self.raffle.secret_seed}:{entry.ticket}".encode()).hexdigest()

    @rule(people=st.integers(1, 3))
    def order_or_else_wait(self, people):
        for _ in range(people):
            self.ask_for_one(make_customer())
        self.saw("order_or_else_wait")

    def ask_for_one(self, customer):
        terms = {"customer": customer, **self.terms}
        if self.in_raffle:
            for ask in (shopping.place, candidates.join):
                with pytest.raises(NotOnSale):
                    ask(self.drop, **terms)
        elif self.orderable(DROP):
            with pytest.raises(WrongState):
                candidates.join(self.drop, **terms)
            self.add(shopping.place(self.drop, **terms), [(DROP, 1)])
        else:
            with pytest.raises(OutOfStock):
                shopping.place(self.drop, **terms)
            self.queue.append(candidates.join(self.drop, **terms).customer)

    @precondition(lambda self: self.waiting(DROP))
    @rule(pick=picks)
    def leave(self, pick):
        self.queue.remove(customer := one_of(self.queue, pick))
        services.leave_waitlist(customer=customer, variant_id=self.drop.pk)
        self.saw("leave")

    @precondition(lambda self: self.queue)
    @rule(sweeps=st.booleans())
    def restock(self, sweeps):
        self.adjust(DROP, 1)
        self.saw("restock")
        if sweeps:
            self.sweep()
