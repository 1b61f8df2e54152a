"""While others wait, a turn is good for one order."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from catalog.models import Variant
from core.redis import CircuitBreakerRedis
from orders.limits.turns import OneOrderPerTurn
from orders.models import Order
from orders.paying.outcomes import settle_payment
from orders.placing.batch import place_orders
from payments.gateways.base import Outcome, State
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place
from tests.support.batching import request_for
from tests.support.database import statements
from tests.waiting_room.support import Drop
from waiting_room.models import Turn
from waiting_room.turns import prune_turns


@pytest.fixture
def buyer(drop):
    """Has a turn, with someone waiting behind."""
    return drop.line_up(2)[0]


def test_paying_ends_the_turn_and_cancelling_does_not_bring_it_back(drop, buyer):
    order = drop.order(buyer, key="first")
    assert drop.outcome(buyer) == "not_admitted"
    pay(order)
    assert drop.poll(buyer).items() >= {"state": "used", "admitted": False}.items()
    cancel(order)
    assert drop.outcome(buyer) == "not_admitted"
    assert drop.order(buyer, key="first").pk == order.pk
    assert drop.join(buyer)["position"] == 2


@pytest.mark.parametrize("give_up", [cancel, expire])
def test_giving_up_an_unpaid_order_keeps_the_turn(drop, buyer, give_up):
    give_up(drop.order(buyer))
    assert drop.poll(buyer)["state"] == "admitted"
    assert [drop.outcome(buyer), drop.outcome(buyer)] == ["ok", "not_admitted"]


def test_the_retry_of_an_unpaid_order_gets_that_order(drop, buyer):
    assert drop.order(buyer, key="k").pk == drop.order(buyer, key="k").pk


def test_an_order_that_costs_nothing_ends_the_turn(drop, buyer):
    Variant.objects.update(price=0)
    cancel(drop.order(buyer))
    assert (drop.poll(buyer)["state"], drop.outcome(buyer)) == ("used", "not_admitted")


def test_the_next_turn_is_good_for_another_order(clock, drop, buyer):
    pay(drop.order(buyer))
    drop.join(buyer)
    drop.line_up(1)
    clock.run(121)
    assert [drop.outcome(buyer), drop.outcome(buyer)] == ["ok", "not_admitted"]


def test_a_turn_that_ended_stays_ended_when_the_queue_has_emptied(clock, drop, buyer):
    pay(drop.order(buyer))
    clock.run(61)
    assert drop.outcome(buyer) == "not_admitted"


def test_while_nobody_waits_a_turn_is_good_for_any_number(drop):
    [buyer] = drop.line_up(1)
    pay(drop.order(buyer))
    assert drop.poll(buyer).items() >= {"state": "used", "admitted": True}.items()
    assert [drop.outcome(buyer), drop.outcome(buyer)] == ["ok", "ok"]
    drop.line_up(1)
    assert drop.outcome(buyer) == "not_admitted"


def test_joining_again_while_nobody_waits_lets_a_buyer_straight_in(drop):
    [buyer] = drop.line_up(1)
    pay(drop.order(buyer))
    assert (drop.join(buyer)["state"], drop.outcome(buyer)) == ("admitted", "ok")


def test_an_order_from_two_rooms_spends_both_turns(drop, buyer):
    other = Drop(make_variant(product=make_product(admit_per_minute=1)))
    other.join(buyer)
    other.line_up(1)
    pay(place(drop.variant, other.variant, make_variant(), customer=buyer))
    assert [each.poll(buyer)["state"] for each in (drop, other)] == ["used", "used"]


def test_two_orders_in_one_batch_make_one(drop, buyer):
    first, second = place_orders([request_for(drop.variant, customer=buyer, key=k) for k in "ab"])
    assert (first.created, second.code) == (True, "not_admitted")


def order_ten_at_once(drop, buyer):
    return tally(race([partial(drop.order, buyer)] * 10))


def test_orders_sent_in_parallel_make_one(drop, buyer, either_way):
    assert order_ten_at_once(drop, buyer) == {"ok": 1, "not_admitted": 9}


def test_control_without_the_count_one_turn_places_ten(drop, buyer, either_way, monkeypatch):
    monkeypatch.setattr(OneOrderPerTurn, "require_room", lambda self, purchase: None)
    assert order_ten_at_once(drop, buyer) == {"ok": 10}


def test_a_turn_that_is_first_reported_to_parallel_orders_is_one_turn(clock, drop, alone):
    _, buyer, _ = drop.line_up(3)
    clock.run(61)
    assert order_ten_at_once(drop, buyer) == {"ok": 1, "not_admitted": 9}
    assert Turn.objects.filter(customer=buyer).count() == 1


@pytest.mark.parametrize(("orders_again", "status"), [(False, "paid"), (True, "expired")])
def test_late_money_is_refunded_if_the_turn_went_to_another_order(
    drop, buyer, orders_again, status
):
    order = drop.order(buyer)
    [payment] = pay(order, "late").payments
    expire(order)
    if orders_again:
        drop.order(buyer)
    paid = Outcome(state=State.SUCCEEDED, reference="r", amount=order.total, currency="USD")
    settle_payment(order_id=order.pk, payment_id=payment.pk, outcome=paid)
    assert (fresh(order).status, len(fresh(order).refunds)) == (status, int(orders_again))
    assert Order.objects.exclude(status="expired").count() == 1
    assert audit() == []


def test_ordinary_orders_and_payments_ask_nothing_about_turns(monkeypatch):
    variant, customer, commands = make_variant(), make_customer(), []
    monkeypatch.setattr(CircuitBreakerRedis, "execute_command", lambda *a, **k: commands.append(a))
    with statements() as sql:
        pay(place(variant, customer=customer))
    assert [each for each in sql if "waiting_room" in each or '"turn_id" IN' in each] == []
    assert commands == []


def test_old_turns_are_pruned(drop, buyer):
    prune_turns()
    assert Turn.objects.update(reported_at=timezone.now() - timedelta(days=31)) == 1
    prune_turns()
    assert not Turn.objects.exists()
