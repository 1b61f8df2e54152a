"""Sets of two tees and a ticket. Their parts are lines like any other to the other rules."""

from collections import Counter
from functools import cached_property, partial
from uuid import uuid4

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from inventory.errors import OutOfStock
from orders import services
from orders.audit.sets import differences
from shop.testing import shopping
from shop.testing.factories import make_customer, make_product, make_set
from tests.orders.machine.buying import Buying
from tests.orders.machine.changing import Changing
from tests.orders.machine.model import PAID, TICKETS, given_some, one_of, picks
from tests.orders.machine.refunding import ways

UNITS = (2, 1)


class Bundling(Buying, Changing):
    def __init__(self):
        super().__init__()
        self.bundled = []  # The sales whose first two lines are a set's parts.

    @cached_property
    def sets(self):
        product, ticket = make_product(option_names=["Size"]), self.variants[TICKETS[0]]
        return [
            make_set((tee, 2), ticket, price=2999, product=product, options=tee.options)
            for tee in self.variants[:2]
        ]

    def with_a_whole_set(self, left):
        paid = (sale for sale in self.bundled if sale.status in PAID)
        return [s for s in paid if all(getattr(line, left) >= n for line, n in self.parts_of(s))]

    @property
    def unshipped_sets(self):
        return self.with_a_whole_set("unshipped")

    @property
    def returnable_sets(self):
        return self.with_a_whole_set("with_buyer")

    def parts_of(self, sale):
        return list(zip(sale.lines, UNITS, strict=True))

    def one_set(self, sale):
        lines = [services.LineUnits(shopping.fresh(sale.order).set_lines[0].pk, 1)]
        return {"order_id": sale.order.pk, "request_id": str(uuid4()), "lines": lines, "actor": "a"}

    @rule(size=st.integers(0, 1), quantity=st.integers(1, 2), pays=st.booleans())
    def order_a_set(self, size, quantity, pays):
        lines, customer = [(size, 2 * quantity), (TICKETS[0], quantity)], make_customer()
        wanted = self.sets[size], quantity
        place = partial(shopping.place, wanted, customer=customer, **self.terms)
        if refusal := self.refusal_of(Counter(dict(lines)), customer):
            with pytest.raises(refusal):
                place()
            return
        self.bundled.append(sale := self.add(place(), lines))
        self.saw("order_a_set")
        if pays:
            self.pay(sale, "ok")

    @given_some("unshipped_sets")
    @rule(pick=picks, way=ways)
    def cancel_a_set(self, pick, way):
        sale = one_of(self.unshipped_sets, pick)
        with self.refunding(sale.money, way) as asked:
            asked(partial(services.cancel_units, **self.one_set(sale)))
            for line, units in self.parts_of(sale):
                line.cancelled += units
                line.take_prices(units)
            if not sale.replaces and all(each.cancelled == each.quantity for each in sale.goods):
                sale.money.shipping = 0
        self.settle_status(sale)
        self.saw("cancel_a_set")

    @given_some("returnable_sets")
    @rule(pick=picks, way=ways, instead=st.sampled_from([None, 0, 1]))
    def return_a_set(self, pick, way, instead):
        sale = one_of(self.returnable_sets, pick)
        request, parts = self.one_set(sale), self.parts_of(sale)
        sent = []
        if instead is not None:
            line = shopping.fresh(sale.order).set_lines[0]
            request["exchanges"] = {line.pk: self.sets[instead].pk}
            is_same = line.variant_id == self.sets[instead].pk
            sizes = [part.size for part in sale.lines] if is_same else [instead, TICKETS[0]]
            sent = list(zip(sizes, UNITS, strict=True))
        return_, _ = services.open_return(**request)
        decided = {"return_id": return_.pk, "actor": "staff"}
        approve = partial(services.approve_return, **decided, restock=False)
        if any(units > self.orderable(size) for size, units in sent):
            with pytest.raises(OutOfStock):
                approve(already_refunded=False)
            services.reject_return(**decided)
            return
        with self.refunding(sale.money, way) as asked:
            approved = asked(approve)
            prices = [] if sent else [sum(line.take_prices(units)) for line, units in parts]
        assert return_.amount == sum(prices)
        for line, units in parts:
            line.asked_back += units
            line.returned += units
        if sent:
            self.bundled.append(new := self.add(approved.exchange.new_order, sent, "paid"))
            new.replaces, new.money = sale, sale.money
            for line, old in zip(new.lines, sale.lines, strict=True):
                line.prices = old.prices
        self.saw("exchange_a_set" if sent else "return_a_set")

    @invariant()
    def sets_follow_their_parts(self):
        assert list(differences()) == []
