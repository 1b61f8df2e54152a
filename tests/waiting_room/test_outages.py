"""Redis stalls, stops or is emptied, and the queue stays fair."""

import random
from functools import partial

import pytest
from django.core.exceptions import ImproperlyConfigured
from django_redis import get_redis_connection

from core.redis import CircuitBreaker, CircuitBreakerRedis
from orders.models import Order
from shop.settings.environment import whole_number_or_never
from shop.testing.factories import api_client, make_customers
from shop.testing.racing import race, tally
from shop.testing.shopping import cancel, pay, post_order
from tests.waiting_room.support import redis_stopped
from waiting_room import outages, tasks


@pytest.mark.parametrize(("seconds", "gatecrashers_get"), [(30, "unavailable"), (0, "ok")])
def test_a_freeze_gives_nothing_to_people_who_never_queued(
    drop, settings, seconds, gatecrashers_get
):
    """With 0, which is the control, they get it all."""
    settings.SHOP_QUEUE_OUTAGE_SECONDS = seconds
    inside, _ = drop.line_up(2)
    gatecrashers, redis = make_customers(4), get_redis_connection()
    # Holds every script. It is lifted below, so that a slow machine cannot miss the freeze.
    redis.client_pause(20_000, all=False)
    try:
        orders = race(partial(drop.order, each) for each in gatecrashers)
        assert tally(orders) == {gatecrashers_get: 4}
        assert drop.outcome(inside) == "ok"
    finally:
        CircuitBreakerRedis.breaker = CircuitBreaker()
        redis.client_unpause()


def test_in_a_short_outage_those_with_a_turn_go_on_and_others_get_503(drop):
    inside, waiting = drop.line_up(2)
    api = api_client(waiting)
    with redis_stopped():
        for answer in [api.get(drop.route), api.post(drop.route), post_order(api, drop.variant)]:
            assert (answer.status_code, answer["Retry-After"]) == (503, "3")
        assert api_client(inside).get(drop.route).json()["admitted"]
        cancel(drop.order(inside))
        order = drop.order(inside, key="k")
        assert drop.outcome(inside) == "not_admitted"
        pay(order)
        assert drop.order(inside, key="k").pk == order.pk
        assert drop.outcome(inside) == "unavailable"
    assert drop.outcome(inside) == "not_admitted"
    tasks.cache_rooms()
    assert [drop.poll(each)["state"] for each in (inside, waiting)] == ["used", "waiting"]


@pytest.mark.parametrize(("setting", "at_last"), [(30, "ok"), ("never", "unavailable")])
def test_a_long_outage_admits_everyone_unless_the_shop_says_never(
    clock, drop, customer, settings, setting, at_last
):
    settings.SHOP_QUEUE_OUTAGE_SECONDS = setting
    with redis_stopped():
        assert drop.outcome(customer) == "unavailable"
        clock.skip(29)
        assert drop.outcome(customer) == "unavailable"
        clock.skip(1)
        assert drop.outcome(customer) == at_last
    assert drop.outcome(customer) == "not_admitted"


def test_stock_is_exact_when_everyone_is_admitted(drop, settings, redis_down):
    settings.SHOP_QUEUE_OUTAGE_SECONDS = 0
    crowd = drop.line_up(15)
    assert drop.positions(crowd) == [0] * 15
    assert tally(race(partial(drop.order, each) for each in crowd)) == {"ok": 10, "out_of_stock": 5}


@pytest.mark.parametrize("answered", ["here", "in another process"])
def test_two_stalls_do_not_add_up_to_an_outage(clock, drop, customer, settings, answered):
    settings.SHOP_QUEUE_OUTAGE_SECONDS = 30
    drop.line_up(1)
    with redis_stopped():
        assert drop.outcome(customer) == "unavailable"
    if answered == "here":
        drop.poll(customer)
    else:
        outages._noted_here.clear()
        tasks.cache_rooms()
    clock.skip(60)
    with redis_stopped():
        assert drop.outcome(customer) == "unavailable"


def test_the_record_of_a_turn_follows_a_pause_and_then_lapses(clock, drop, settings):
    settings.SHOP_QUEUE_OUTAGE_SECONDS = "never"
    inside, _ = drop.line_up(2)
    clock.skip(100)
    drop.change(paused=True)
    clock.skip(1000)
    drop.change(paused=False)
    with redis_stopped():
        clock.skip(199)
        assert drop.poll(inside)["admitted"]
        clock.skip(2)
        assert drop.outcome(inside) == "unavailable"


def test_a_hundred_tickets_bring_an_emptied_queue_back_in_order(clock, drop, empty_redis):
    drop.change(paused=True, admit_per_minute=600)
    crowd = drop.line_up(100)
    tickets = [(each, drop.poll(each)["ticket"]) for each in crowd]
    drop.change(paused=False)
    tickets.pop(0)  # Admitted at once.
    empty_redis()
    random.Random(1).shuffle(tickets)
    for count, (customer, ticket) in enumerate(tickets):
        clock.skip(0.05)
        assert drop.poll(customer, ticket)["state"] == "waiting"
        if count == 3:
            newcomers = drop.line_up(2)
    assert drop.positions([*crowd[1:], *newcomers]) == list(range(1, 102))
    clock.skip(5.25)
    assert drop.positions(crowd[1:4]) == [0, 0, 1]


def test_turns_outlast_an_emptied_redis_and_stay_good_for_one_order(clock, drop, empty_redis):
    drop.change(admit_per_minute=60)
    idle, unpaid, paid, _ = drop.line_up(4)
    clock.skip(2.5)
    drop.order(unpaid)
    pay(drop.order(paid))
    until = drop.poll(idle)["admitted_until"]
    empty_redis()
    assert drop.poll(idle)["admitted_until"] == until
    outcomes = [drop.outcome(each) for each in (idle, unpaid, paid)]
    assert outcomes == ["ok", "not_admitted", "not_admitted"]
    assert drop.poll(paid)["state"] == "used"


def test_a_ticket_is_worth_nothing_once_its_turn_has_come(clock, drop, empty_redis):
    _, buyer, *_ = drop.line_up(9)
    ticket = drop.poll(buyer)["ticket"]
    clock.run(61)
    pay(drop.order(buyer))
    assert drop.poll(buyer, ticket)["state"] == "used"
    clock.run(301)
    empty_redis()
    assert drop.poll(buyer, ticket)["state"] == "none"
    drop.line_up(3)
    drop.join(buyer)
    assert drop.poll(buyer, ticket)["position"] == 3
    assert Order.objects.count() == 1


def test_a_ticket_restores_a_place_once_and_only_within_a_day(clock, drop, empty_redis):
    _, sleeper, late = drop.line_up(3)
    tickets = {each: drop.poll(each)["ticket"] for each in (sleeper, late)}
    clock.skip(1)
    empty_redis()
    assert drop.poll(sleeper, tickets[sleeper])["position"] == 1
    clock.run(400)
    assert drop.poll(sleeper, tickets[sleeper])["state"] == "lapsed"
    clock.skip(86400)
    assert drop.poll(late, tickets[late])["state"] == "none"


def test_the_api_gives_a_ticket_and_takes_only_its_owners(drop, empty_redis):
    _, first, second = map(api_client, drop.line_up(3))
    one, two = (each.get(drop.route).json()["ticket"] for each in (first, second))
    empty_redis()
    assert first.get(drop.route).json()["state"] == "none"
    assert second.post(f"{drop.route}?ticket={two}").json()["position"] == 1
    for wrong in [two, f"{one}x", "\N{SNOWMAN}:\x00"]:
        assert first.get(drop.route, {"ticket": wrong}).status_code == 400
    assert first.get(drop.route, {"ticket": one}).json()["position"] == 1
    assert second.get(drop.route).json()["position"] == 2


@pytest.mark.parametrize(("text", "value"), [("", 30), ("0", 0), (" Never ", "never")])
def test_the_setting_is_a_number_or_never(monkeypatch, text, value):
    monkeypatch.setenv("SHOP_QUEUE_OUTAGE_SECONDS", text)
    assert whole_number_or_never("SHOP_QUEUE_OUTAGE_SECONDS", 30) == value


def test_another_setting_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("SHOP_QUEUE_OUTAGE_SECONDS", "-1")
    with pytest.raises(ImproperlyConfigured, match=r"SHOP_QUEUE_OUTAGE_SECONDS .* or never"):
        whole_number_or_never("SHOP_QUEUE_OUTAGE_SECONDS", 30)


def test_by_default_no_outage_admits_anyone(clock, drop, customer):
    with redis_stopped():
        assert drop.outcome(customer) == "unavailable"
        clock.skip(3600)
        assert drop.outcome(customer) == "unavailable"
