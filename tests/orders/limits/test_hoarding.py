import pytest

from core.errors import Throttled
from orders.errors import LimitReached
from orders.models import Order
from orders.placing.batch import place_orders
from orders.placing.requests import Allocation
from orders.services import cancel_order_as_staff
from shop.testing.factories import api_client, make_customer, make_product, make_variant
from shop.testing.shopping import cancel, expire, lapse, pay, place, post_order
from tests.support.batching import request_for


def guarded(holds=1):
    return make_variant(product=make_product(max_abandoned_holds=holds, abandoned_wait_seconds=600))


def test_the_limit_of_one_order_covers_all_sizes():
    small, customer = make_variant(product=make_product(limit_per_order=2)), make_customer()
    large = make_variant(product=small.product)
    with pytest.raises(LimitReached, match="limited to 2 an order"):
        place((small, 2), large, customer=customer)
    place(small, large, make_variant(), customer=customer)
    assert place((small, 2), customer=customer).pk


def test_cancelled_and_lapsed_holds_bring_a_wait_for_that_customer_and_product():
    variant, customer = guarded(holds=2), make_customer()
    cancel(place(variant, make_variant(product=variant.product), customer=customer))
    lapse(place(variant, customer=customer))
    refusal = post_order(api_client(customer), variant)
    assert (refusal.status_code, refusal.json()["code"]) == (429, "throttled")
    assert "again in 10 minutes" in refusal.json()["detail"]
    assert 590 < int(refusal["Retry-After"]) <= 600
    assert place(variant).pk
    assert place(guarded(), customer=customer).pk


def test_the_wait_ends_and_another_abandoned_hold_starts_it_again():
    variant, customer = guarded(), make_customer()
    lapse(place(variant, customer=customer), seconds_ago=601)
    cancel(place(variant, customer=customer))
    with pytest.raises(Throttled):
        place(variant, customer=customer)


@pytest.mark.parametrize(("hours_ago", "answer"), [(24, 429), (25, 201)])
def test_an_abandoned_hold_is_forgotten_after_a_day(hours_ago, answer):
    variant, customer = guarded(holds=2), make_customer()
    lapse(place(variant, customer=customer), seconds_ago=hours_ago * 3600)
    cancel(place(variant, customer=customer))
    assert post_order(api_client(customer), variant).status_code == answer


@pytest.mark.parametrize(("had_expired", "answer"), [(False, 201), (True, 429)])
def test_a_hold_that_staff_end_was_not_abandoned(had_expired, answer):
    variant = make_variant(product=make_product(max_abandoned_holds=1, abandoned_wait_seconds=7200))
    order = place(variant)
    if had_expired:
        expire(order)
    cancel_order_as_staff(order_id=order.pk, actor="staff@example.com")
    assert post_order(api_client(order.customer), variant).status_code == answer


def test_open_and_paid_orders_are_not_abandoned():
    variant, customer = guarded(), make_customer()
    place(variant, customer=customer)
    paid = place(variant, customer=customer)
    pay(paid)
    lapse(paid)
    assert place(variant, customer=customer).pk


def test_offers_neither_count_nor_wait():
    variant, customer = guarded(), make_customer()

    def offer(key):
        request = request_for(variant, customer=customer, key=key)
        request.allocation = Allocation(origin=Order.Origin.RAFFLE, hold_seconds=60, record=len)
        return place_orders([request])[0].order

    lapse(offer("first"))
    cancel(place(variant, customer=customer))
    assert offer("second").origin == "raffle"
