"""What staff and buyers do to an order once it is paid."""

from contextlib import nullcontext
from functools import partial
from uuid import uuid4

import pytest
from django.test import override_settings
from hypothesis import strategies as st
from hypothesis.stateful import rule

from core.errors import Invalid, WrongState
from inventory.errors import OutOfStock
from orders import services
from shop.testing import shopping
from tests.orders.machine.model import PAID, given_some, one_of, picks, quantities
from tests.orders.machine.refunding import Refunding, ways
from tests.support import order_changes as changes
from tests.support.addresses import BERLIN


def other(size):
    return size ^ 1


class Changing(Refunding):
    @property
    def unshipped(self):
        return [line for line in self.lines(*PAID) if line.unshipped]

    @property
    def shipped(self):
        return [line for line in self.lines(*PAID) if line.shipped]

    @property
    def returnable(self):
        return [line for line in self.shipped if line.with_buyer]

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
        sale, units = line.sale, min(units, line.unshipped)
        if everything:
            send = partial(services.ship_order, order_id=sale.order.pk, actor="staff")
        else:
            send = partial(changes.ship_some, sale.order, units, line=line.index)
        self.despite_any_flag(sale, send)
        line.shipped += units
        ends_the_goods = line in sale.goods and not any(each.unshipped for each in sale.goods)
        for each in sale.lines if everything or ends_the_goods else []:
            each.shipped += each.unshipped
        self.settle_status(sale)
        self.saw("ship")

    def despite_any_flag(self, sale, send):
        if is_flagged := bool(shopping.fresh(sale.money.order).flag):
            with pytest.raises(WrongState):
                send()
        return send(despite_flag=is_flagged)

    @given_some("unshipped")
    @rule(pick=picks, units=quantities, way=ways)
    def cancel_units(self, pick, units, way):
        line = one_of(self.unshipped, pick)
        sale, units = line.sale, min(units, line.unshipped)
        with self.refunding(sale.money, way) as asked:
            asked(partial(changes.cancel_some, sale.order, units, line=line.index))
            line.cancelled += units
            line.take_prices(units)
            if not sale.replaces and all(each.cancelled == each.quantity for each in sale.goods):
                sale.money.shipping = 0
        self.settle_status(sale)
        self.saw("cancel_a_replacement" if sale.replaces else "cancel_units")

    @given_some("unshipped")
    @rule(pick=picks, packs_first=st.booleans())
    def change_the_address(self, pick, packs_first):
        sale = one_of(self.unshipped, pick).sale
        if packs_first:
            pack = partial(services.pack_order, order_id=sale.order.pk, actor="staff")
            sale.status = self.despite_any_flag(sale, pack).status
        address = BERLIN | {"line1": f"Torstraße {pick}"}
        if sale.status == "packing":
            with pytest.raises(WrongState):
                changes.redirect(sale.order, address)
        moves = shopping.fresh(sale.order).address != address
        changes.redirect(sale.order, address, by_staff=sale.status == "packing")
        for line in self.unshipped:
            if line.sale is sale or (moves and line.sale.descends_from(sale)):
                assert shopping.fresh(line.sale.order).address == address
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

    @given_some("shipped")
    @rule(pick=picks)
    def reship(self, pick):
        line = one_of(self.shipped, pick)
        wanted = line.sale.order, self.variants[line.size]
        sizes = (line.size, other(line.size))
        alike = (n for size in sizes for n in line.sale.lines if n.size == size and n.with_buyer)
        if (lost := next(alike, None)) and self.orderable(line.size):
            self.add_replacement(changes.reship(*wanted)[0], lost, line.size, 1)
            lost.lost += 1
            self.saw("replace_a_replacement" if line.sale.replaces else "reship")
        else:
            with pytest.raises(OutOfStock if lost else Invalid):
                changes.reship(*wanted)

    @given_some("returnable")
    @rule(pick=picks, units=quantities, exchange=st.booleans(), at_once=st.none() | ways)
    def ask_to_return(self, pick, units, exchange, at_once):
        line = one_of(self.returnable, pick)
        units = min(units, line.with_buyer)
        instead = self.variants[other(line.size)] if exchange else None
        ask = partial(changes.ask_return, line.sale.order, line=line.index, exchange_for=instead)
        with pytest.raises(Invalid):
            ask(line.with_buyer + 1)
        return_, _ = ask(units)
        line.asked_back += units
        prices = [] if exchange else line.take_prices(units)
        line.sale.money.kept.append(prices)
        assert return_.amount == sum(prices)
        self.returns.append((return_, line, units, prices))
        self.saw("ask_to_return")
        if at_once:
            self.decide(-1, "restock", at_once)

    @property
    def withdrawable(self):
        return [line for line in self.lines(*PAID) if line.unshipped or line.with_buyer]

    @given_some("withdrawable")
    @rule(pick=picks, units=quantities, way=ways)
    def withdraw(self, pick, units, way):
        line = one_of(self.withdrawable, pick)
        sale, cancelled = line.sale, min(units, line.unshipped)
        returned, order = min(units - cancelled, line.with_buyer), sale.order
        lines = [services.LineUnits(order.items[line.index].pk, cancelled + returned)]
        asked = {"customer": order.customer, "order_id": order.pk, "request_id": str(uuid4())}
        sale.money.withdrawn = True
        with (
            override_settings(SHOP_WITHDRAWAL_DAYS=14, SHOP_TRANSIT_DAYS=1000),
            self.refunding(sale.money, way) if cancelled else nullcontext() as answering,
        ):
            withdrawal, _ = services.withdraw(**asked, lines=lines)
            needs_staff = cancelled and (sale.money.unexplained or line not in sale.goods)
            assert withdrawal.is_waiting == bool(needs_staff)
            if needs_staff:
                named = {"order_id": order.pk, "withdrawal_id": withdrawal.pk, "actor": "staff"}
                answering(partial(services.carry_out_withdrawal, **named))
            if returned:
                line.asked_back += returned
                sale.money.kept.append(prices := line.take_prices(returned))
                self.returns.append((withdrawal.returns.get(), line, returned, prices))
            line.cancelled += cancelled
            line.take_prices(cancelled)
        self.settle_status(sale)
        self.saw("withdraw")

    @given_some("returns")
    @rule(
        pick=picks, decision=st.sampled_from(["restock", "discard", "reject", "deduct"]), way=ways
    )
    def decide(self, pick, decision, way):
        return_, line, units, prices = waiting = one_of(self.returns, pick)
        decided, exchange = {"return_id": return_.pk, "actor": "staff"}, not prices
        approve = partial(services.approve_return, **decided, restock=decision == "restock")
        deduction = sum(prices) // 3 if decision == "deduct" else 0
        if deduction:
            approve = partial(approve, deduction=deduction, deduction_reason="Worn")
            self.saw("deduct")
        if decision == "reject" and return_.withdrawal_id:
            with pytest.raises(WrongState):
                services.reject_return(**decided)
            return
        if decision == "reject":
            services.reject_return(**decided)
            line.asked_back -= units
            line.prices += prices
            prices.clear()
        elif exchange and units > self.orderable(other(line.size)):
            with pytest.raises(OutOfStock):
                approve(already_refunded=False)
            return
        else:
            with self.refunding(line.sale.money, way) as asked:
                approved = asked(approve)
                line.sale.money.deducted += deduction
                prices.clear()
            line.returned += units
            line.restocked += units if decision == "restock" else 0
            if exchange:
                self.add_replacement(approved.exchange.new_order, line, other(line.size), units)
                self.saw("replace_a_replacement" if line.sale.replaces else "exchange")
            else:
                self.saw("return_a_replacement" if line.sale.replaces else "return")
        self.returns.remove(waiting)
        self.saw("decide")

    @given_some("unshipped")
    @rule(ends=st.sampled_from(["reship", "exchange", "return"]), way=ways)
    def ship_the_newest_and_have_it_back(self, ends, way):
        """Chance alone seldom makes a long chain."""
        self.ship(-1, 1, everything=True)
        if ends == "reship":
            self.reship(-1)
        else:
            self.ask_to_return(-1, 2, ends == "exchange", way)
