"""What staff and buyers do to an order once it is paid."""

import json
from contextlib import contextmanager

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import rule

from core.errors import Invalid, WrongState
from inventory.errors import OutOfStock
from orders import services
from payments.gateways import sandbox_dashboard
from payments.selectors import applied_payment
from tests.orders.machine.model import PAID, Model, given_some, one_of, picks, quantities
from tests.support import order_changes as changes
from tests.support import shopping
from tests.support.addresses import BERLIN


def other(size):
    return size ^ 1


class Changing(Model):
    @property
    def paid(self):
        return [sale for sale in self.sales if sale.status in PAID]

    @property
    def with_money(self):
        return [sale for sale in self.paid if sale.left]

    @property
    def unshipped(self):
        return [line for line in self.lines(*PAID) if line.unshipped]

    @property
    def returnable(self):
        return [line for line in self.lines(*PAID) if line.shipped > line.asked_back]

    @contextmanager
    def refunding(self, line, units):
        """Their share of the line, give or take the odd cents, as far as the payment goes."""
        sale = line.sale
        yield
        least = sale.order.items[line.index].total // line.quantity * units
        refunded = shopping.fresh(sale.order).refunded - sale.refunded
        if sale.status == "cancelled":
            assert refunded == sale.left
        else:
            assert min(least, sale.left) <= refunded <= min(least + units, sale.left)
        sale.refunded += refunded

    def settle_status(self, sale):
        has_shipped = any(line.shipped for line in sale.lines)
        if not any(line.unshipped for line in sale.lines):
            sale.status = "shipped" if has_shipped else "cancelled"
        elif has_shipped:
            sale.status = "packing"

    @given_some("unshipped")
    @rule(pick=picks, units=quantities, everything=st.booleans())
    def ship(self, pick, units, everything):
        line = one_of(self.unshipped, pick)
        if everything:
            shopping.ship(line.sale.order)
            for each in line.sale.lines:
                each.shipped += each.unshipped
        else:
            units = min(units, line.unshipped)
            changes.ship_some(line.sale.order, units, line=line.index)
            line.shipped += units
        self.settle_status(line.sale)
        self.saw("ship")

    @given_some("unshipped")
    @rule(pick=picks, units=quantities)
    def cancel_units(self, pick, units):
        line = one_of(self.unshipped, pick)
        units = min(units, line.unshipped)
        with self.refunding(line, units):
            changes.cancel_some(line.sale.order, units, line=line.index)
            line.cancelled += units
            self.settle_status(line.sale)
        self.saw("cancel_units")

    @given_some("unshipped")
    @rule(pick=picks, packs_first=st.booleans())
    def change_the_address(self, pick, packs_first):
        sale = one_of(self.unshipped, pick).sale
        if packs_first:
            sale.status = changes.pack(sale.order).status
        address = BERLIN | {"line1": f"Torstraße {pick}"}
        if sale.status == "packing":
            with pytest.raises(WrongState):
                changes.redirect(sale.order, address)
        changes.redirect(sale.order, address, by_staff=sale.status == "packing")
        assert shopping.fresh(sale.order).address == address
        self.saw("change_the_address")

    @given_some("unshipped")
    @rule(pick=picks)
    def swap(self, pick):
        line = one_of(self.unshipped, pick)
        wanted = line.sale.order, self.variants[other(line.size)]
        if line.shipped or line.unshipped > self.orderable(other(line.size)):
            with pytest.raises(WrongState if line.shipped else OutOfStock):
                changes.swap(*wanted, line=line.index)
        else:
            changes.swap(*wanted, line=line.index)
            line.size = other(line.size)
            self.saw("swap")

    @given_some("paid")
    @rule(pick=picks, amount=st.sampled_from([1, 333, 1000, 2500]))
    def refund(self, pick, amount):
        sale = one_of(self.paid, pick)
        if amount > sale.left:
            with pytest.raises(Invalid):
                changes.refund(sale.order, amount)
        else:
            changes.refund(sale.order, amount)
            sale.refunded += amount
            self.saw("refund")

    @given_some("with_money")
    @rule(pick=picks, amount=st.sampled_from([1, 700, 5000]))
    def refund_at_the_gateway(self, pick, amount):
        sale = one_of(self.with_money, pick)
        charge, amount = applied_payment(sale.order.pk).pk, min(amount, sale.left)
        sandbox_dashboard.refund(charge, amount)
        notice = json.dumps({"charge": str(charge)}).encode()
        for _ in range(2):
            services.receive_webhook(gateway="sandbox", body=notice, headers={})
        sale.refunded += amount
        self.saw("refund_at_the_gateway")

    @given_some("paid")
    @rule(pick=picks)
    def reship(self, pick):
        line = one_of(self.lines(*PAID), pick)
        wanted = line.sale.order, self.variants[line.size]
        if self.orderable(line.size):
            self.add(changes.reship(*wanted)[0], [(line.size, 1)], "paid")
            self.saw("reship")
        else:
            with pytest.raises(OutOfStock):
                changes.reship(*wanted)

    @given_some("returnable")
    @rule(pick=picks, units=quantities, exchange=st.booleans(), at_once=st.booleans())
    def ask_to_return(self, pick, units, exchange, at_once):
        line = one_of(self.returnable, pick)
        units = min(units, line.shipped - line.asked_back)
        instead = self.variants[other(line.size)] if exchange else None
        asked, _ = changes.ask_return(line.sale.order, units, line=line.index, exchange_for=instead)
        line.asked_back += units
        self.returns.append((asked, line, units, exchange))
        self.saw("ask_to_return")
        if at_once:
            self.decide(-1, "restock")

    @given_some("returns")
    @rule(pick=picks, decision=st.sampled_from(["restock", "discard", "reject"]))
    def decide(self, pick, decision):
        asked, line, units, exchange = waiting = one_of(self.returns, pick)
        if decision == "reject":
            services.reject_return(return_id=asked.pk, actor="staff")
            line.asked_back -= units
        elif exchange and units > self.orderable(other(line.size)):
            with pytest.raises(OutOfStock):
                changes.approve(asked)
            return
        else:
            with self.refunding(line, 0 if exchange else units):
                approved = changes.approve(asked, restock=decision == "restock")
            line.returned += units
            line.restocked += units if decision == "restock" else 0
            if exchange:
                self.add(approved.exchange.new_order, [(other(line.size), units)], "paid")
            self.saw("exchange" if exchange else "return")
        self.returns.remove(waiting)
        self.saw("decide")
