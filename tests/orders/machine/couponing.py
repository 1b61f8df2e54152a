"""Orders with a coupon for one product or for shipping, which all later steps then act on."""

from collections import Counter
from functools import partial
from uuid import uuid4

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import rule

from coupons.batches import create_batch
from coupons.errors import CouponNotUsable
from coupons.services import update_coupon
from shop.testing import shopping
from shop.testing.factories import make_customer
from tests.orders.machine.buying import Buying
from tests.orders.machine.model import TICKETS, quantities


class Couponing(Buying):
    @rule(
        shirts=st.integers(0, 3),
        tickets=quantities,
        amount_off=st.sampled_from([None, 1, 500]),
        free_shipping=st.booleans(),
        pays=st.booleans(),
    )
    def use_a_coupon_for_shirts(self, shirts, tickets, amount_off, free_shipping, pays):
        free_shipping = free_shipping or amount_off is None
        units, customer = +Counter({0: shirts, TICKETS[0]: tickets}), make_customer()
        if self.refusal_of(units, customer):
            return
        terms = {"amount_off": amount_off, "free_shipping": free_shipping}
        name, products = uuid4().hex, [self.variants[0].product_id]
        batch, _created = create_batch(
            request_id=name, count=1, code=name, products=products, **terms
        )
        wanted = [(self.variants[size], quantity) for size, quantity in units.items()]
        code = batch.claims.get().code
        place = partial(shopping.place, *wanted, customer=customer, coupon=code, **self.terms)
        if not shirts:
            with pytest.raises(CouponNotUsable):
                place()
            self.saw("coupon_not_usable")
            return
        sale = self.add(order := place(), list(units.items()))
        shirt, ticket = order.items
        off = min(amount_off or 0, shirt.unit_price * shirts)
        assert (shirt.discount, ticket.discount) == (off, 0)
        assert order.shipping == (0 if free_shipping else 490)
        # No later step may go by the coupon's new terms.
        update_coupon(coupon_id=batch.pk, amount_off=7, free_shipping=False, products=[])
        self.saw("free shipping" if free_shipping else "coupon")
        if pays:
            self.pay(sale, "ok")
