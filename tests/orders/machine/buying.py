"""Ordering, paying, cancelling and lapsing, with the stock and the books changing meanwhile."""

from collections import Counter
from datetime import UTC, datetime
from functools import partial
from uuid import uuid4

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from catalog.errors import NotOnSale
from catalog.stock import adjust_stock
from core.errors import ShopError, WrongState
from inventory.errors import OutOfStock
from orders.errors import LimitReached
from payments.models import MoneyEntry
from shop.testing import shopping
from shop.testing.factories import make_customer
from spreadsheets.orders import export_money
from tests.orders.machine.model import PAID, TICKETS, Model, given_some, one_of, picks, quantities


class Buying(Model):
    @property
    def holds(self):
        return [sale for sale in self.sales if sale.status == "pending"]

    @rule(
        lines=st.lists(
            st.tuples(st.sampled_from([0, 1, *TICKETS]), quantities), min_size=1, max_size=3
        ),
        pays=st.booleans(),
        by_the_regular=st.booleans(),
    )
    def place(self, lines, pays, by_the_regular):
        units = sum((Counter({size: quantity}) for size, quantity in lines), Counter())
        wanted = [(self.variants[size], quantity) for size, quantity in lines]
        customer = self.regular if by_the_regular else make_customer()
        place = partial(shopping.place, *wanted, customer=customer, **self.terms)
        if refusal := self.refusal_of(units, customer):
            with pytest.raises(refusal):
                place()
            self.saw(refusal.code)
            return
        sale = self.add(place(), lines)
        self.saw("place")
        if pays:
            self.pay(sale, "ok")

    def refusal_of(self, units, customer):
        if not self.is_on_sale:
            return NotOnSale
        if any(quantity > self.orderable(size) for size, quantity in units.items()):
            return OutOfStock
        return LimitReached if units.total() > self.left_of_limit(customer) else None

    @given_some("holds")
    @rule(pick=picks, step=st.sampled_from(["ok", "decline", "cancel", "expire"]))
    def end_a_hold(self, pick, step):
        self.saw("end_a_hold")
        self.act(one_of(self.holds, pick), step)

    @rule(pick=picks, step=st.sampled_from(["ok", "decline", "cancel", "expire"]))
    def act_on_any_order(self, pick, step):
        self.saw("act_on_any_order")
        self.act(one_of(self.sales, pick), step)

    def act(self, sale, step):
        if step == "cancel":
            self.cancel(sale)
        elif step == "expire":
            shopping.expire(sale.order)
            sale.status = "expired" if sale.status == "pending" else sale.status
        else:
            self.pay(sale, step)

    def pay(self, sale, token):
        if sale.status in PAID:
            assert shopping.pay(sale.order, token).status == sale.status
        elif (sale.status, token) == ("pending", "ok"):
            self.note_prices(sale, shopping.pay(sale.order, token))
        else:
            with pytest.raises(ShopError):
                shopping.pay(sale.order, token)

    def cancel(self, sale):
        has_ticket = any(line.unshipped for line in sale.lines if line not in sale.goods)
        if sale.status in PAID and (sale.status != "paid" or sale.replaces or has_ticket):
            with pytest.raises(WrongState):
                shopping.cancel(sale.order)
            return
        shopping.cancel(sale.order)
        sale.status = "cancelled"
        if not sale.replaces:
            sale.money.kept, sale.money.shipping, sale.money.unexplained = [], 0, 0
        for line in sale.lines:
            line.cancelled = line.quantity

    @rule(size=st.integers(0, 3), delta=st.integers(-4, 4).filter(bool))
    def adjust(self, size, delta):
        change = {"delta": delta, "reason": "", "actor": "", "request_id": str(uuid4())}
        if self.free(size) + delta < 0:
            with pytest.raises(OutOfStock):
                adjust_stock(variant_id=self.variants[size].pk, **change)
        else:
            adjust_stock(variant_id=self.variants[size].pk, **change)
            self.totals[size] += delta
            self.saw("adjust")

    @precondition(lambda self: len(self.closed_months) < 2)
    @rule()
    def close_the_month(self):
        """All that was booked since the last one is moved into a month that is over."""
        day = datetime(2001, len(self.closed_months) + 1, 15, tzinfo=UTC)
        MoneyEntry.objects.filter(booked_at__year__gt=2001).update(booked_at=day)
        self.closed_months[f"{day:%Y-%m}"] = list(export_money(month=f"{day:%Y-%m}"))
        self.saw("close_the_month")
