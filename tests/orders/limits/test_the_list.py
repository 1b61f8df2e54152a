"""A limit that is added to the list holds wherever an order becomes live."""

from collections import Counter

import pytest
from django.db.models import Sum

from orders import limits
from orders.errors import LimitReached
from orders.limits.base import Limit
from orders.models import OrderLine
from orders.models.lines import USES_UP_LIMITS
from orders.placing.batch import place_orders
from orders.services import reconcile_payments
from shop.testing.factories import make_variant
from shop.testing.shopping import expire, fresh, pay, place
from tests.support.batching import request_for


class OneUnitOverAllProducts(Limit):
    def concerns(self, purchase):
        return True

    def read(self):
        lines = OrderLine.objects.filter(USES_UP_LIMITS, order__customer__in=self.customer_ids)
        self.units = Counter(dict(lines.values_list("order__customer").annotate(Sum("quantity"))))

    def require_room(self, purchase):
        if self.units[purchase.order.customer_id] + purchase.units.total() > 1:
            raise LimitReached

    def add(self, purchase):
        self.units[purchase.order.customer_id] += purchase.units.total()


@pytest.fixture(autouse=True)
def one_more_limit(monkeypatch):
    monkeypatch.setattr(limits, "LIMITS", [*limits.LIMITS, OneUnitOverAllProducts])


def test_it_counts_the_batch_and_stored_orders_and_lets_a_retry_by(customer):
    variants = {key: make_variant() for key in "ab"}
    for is_new in (True, False):
        first, second = place_orders(
            [request_for(variant, customer=customer, key=key) for key, variant in variants.items()]
        )
        assert (first.created, second.code) == (is_new, "limit_reached")


@pytest.mark.parametrize(("ordered_again", "status"), [(False, "paid"), (True, "expired")])
def test_it_judges_late_money(customer, ordered_again, status):
    late = pay(place(make_variant(), customer=customer), "lost")
    expire(late)
    if ordered_again:
        place(make_variant(), customer=customer)
    reconcile_payments()
    assert (fresh(late).status, fresh(late).refunded) == (status, late.total * ordered_again)
