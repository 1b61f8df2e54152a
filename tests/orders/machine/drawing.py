"""A raffle, and then an ordinary sale with a waitlist. Offers are orders like the others."""

import hashlib
from collections import Counter
from functools import partial

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from catalog.errors import NotOnSale
from core.errors import WrongState
from drops import services
from inventory.errors import OutOfStock
from orders.models import Order
from shop.testing import shopping
from shop.testing.factories import make_customer
from tests.orders.machine.buying import Buying
from tests.orders.machine.model import PRIZE, one_of, picks
from tests.support import candidates
from tests.support.addresses import BERLIN


class Drawing(Buying):
    @initialize(entries=st.integers(0, 4), stage=st.sampled_from(["over", "drawn", "open"]))
    def open_a_raffle(self, entries, stage):
        self.prize, self.entries, self.is_drawn = self.variants[PRIZE], [], False
        self.raffle = candidates.open_raffle(self.prize)
        self.raffled = {PRIZE, PRIZE + 1}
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
        enter = partial(candidates.enter, self.raffle, self.prize, address=BERLIN)
        total, _held, sold, _shipped = self.counters(PRIZE)
        if self.has_ended or total == sold:
            with pytest.raises(NotOnSale if self.has_ended else OutOfStock):
                enter()
            return
        self.entries.append(enter())
        self.saw("enter")

    @rule()
    def sweep(self):
        if not self.is_drawn:
            candidates.close(self.raffle)
            self.queue = [entry.customer for entry in sorted(self.entries, key=self.rank)]
            self.is_drawn = True
        assert services.run_raffles().failures == []
        candidates.serve()
        while self.queue and self.free(PRIZE) and self.is_on_sale:
            offer = Order.objects.get(customer=self.queue.pop(0))
            self.add(offer, [(PRIZE, 1)])
            self.saw(f"{offer.origin} offer")
        has_more_to_offer = self.open_wins or (self.queue and self.free(PRIZE))
        if self.has_ended or (self.in_raffle and not has_more_to_offer):
            self.in_raffle, self.queue = False, []
        self.raffled = {PRIZE} if self.in_raffle and self.queue else set()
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
        if self.in_raffle or self.has_ended:
            for ask in (shopping.place, candidates.join):
                with pytest.raises(NotOnSale):
                    ask(self.prize, **terms)
            return
        if refusal := self.refusal_of(Counter([PRIZE]), customer):
            with pytest.raises(refusal):
                shopping.place(self.prize, **terms)
        if self.orderable(PRIZE):
            with pytest.raises(WrongState):
                candidates.join(self.prize, **terms)
            if not refusal:
                self.add(shopping.place(self.prize, **terms), [(PRIZE, 1)])
        else:
            self.queue.append(candidates.join(self.prize, **terms).customer)

    @precondition(lambda self: self.waiting(PRIZE))
    @rule(pick=picks)
    def leave(self, pick):
        self.queue.remove(customer := one_of(self.queue, pick))
        services.leave_waitlist(customer=customer, variant_id=self.prize.pk)
        self.saw("leave")

    @precondition(lambda self: self.queue)
    @rule(sweeps=st.booleans())
    def restock(self, sweeps):
        self.adjust(PRIZE, 1)
        self.saw("restock")
        if sweeps:
            self.sweep()
