"""Order, pace and whole turns, through each change that a merchant can make."""

import time
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone
from django_redis import get_redis_connection

from catalog.models import Product, Variant
from catalog.services import delete_product
from shop.testing.factories import api_client, make_customers, make_product
from shop.testing.racing import race, tally
from shop.testing.shopping import pay, post, post_order
from tests.spreadsheets.samples import send
from tests.support.database import statements
from tests.waiting_room.support import Drop
from waiting_room import tasks
from waiting_room.queue import _key, ask_queue, queue_length
from waiting_room.rooms import read_terms


def from_now(**span):
    return timezone.now() + timedelta(**span)


def seconds_left(drop, customer):
    return round((drop.poll(customer)["admitted_until"] - timezone.now()).total_seconds(), 2)


def test_people_are_admitted_evenly_in_order_and_joining_again_keeps_the_place(clock, drop):
    crowd = drop.line_up(5)
    assert [drop.join(each)["position"] for each in crowd] == [0, 1, 2, 3, 4]
    assert [drop.poll(each)["wait_seconds"] for each in crowd] == [None, 60, 120, 180, 240]
    clock.run(150)
    assert drop.positions(crowd) == [0, 0, 0, 1, 2]
    clock.run(31)
    assert drop.positions(crowd) == [0, 0, 0, 0, 1]


def test_turns_are_not_saved_up_while_nobody_waits(clock, drop):
    drop.line_up(1)
    clock.run(240)
    assert drop.positions(drop.line_up(4)) == [0, 1, 2, 3]


def test_turns_are_not_spent_while_the_whole_shop_is_down(clock, drop):
    _, *crowd = drop.line_up(4)
    clock.skip(600)
    assert drop.positions(crowd) == [0, 1, 2]
    assert seconds_left(drop, crowd[0]) == 300


def test_those_who_come_early_are_shuffled_ahead_of_the_rest(clock, drop):
    drop.change(sale_starts_at=from_now(hours=1))
    early = drop.line_up(30)
    drawn = drop.positions(early)
    assert sorted(drawn) == list(range(1, 31)) != drawn
    assert drop.poll(early[drawn.index(2)])["wait_seconds"] == 3660
    clock.skip(3601)
    assert drop.positions(drop.line_up(1)) == [30]
    assert drop.positions(early) == [position - 1 for position in drawn]


@pytest.mark.parametrize("opening", [None, timedelta(hours=-2)])
def test_an_opening_that_is_cleared_or_moved_back_starts_the_queue_from_now(clock, drop, opening):
    drop.change(sale_starts_at=from_now(days=1), admit_per_minute=12)
    crowd = drop.line_up(20)
    crowd.sort(key=lambda each: drop.poll(each)["position"])
    clock.run(3600)
    drop.change(sale_starts_at=opening and timezone.now() + opening)
    clock.skip(0.01)
    for count, customer in enumerate(crowd, 1):
        assert queue_length(drop.id) >= 20 - count
        assert seconds_left(drop, customer) == 299.99
        assert queue_length(drop.id) == 20 - count
        clock.skip(5)


def test_a_faster_rate_holds_from_then_on_without_a_burst(clock, drop):
    _, *crowd = drop.line_up(6)
    clock.skip(45)
    drop.change(admit_per_minute=20)
    assert drop.positions(crowd) == [0, 1, 2, 3, 4]
    clock.skip(2.9)
    assert drop.positions(crowd) == [0, 1, 2, 3, 4]
    clock.skip(3.2)
    assert drop.positions(crowd) == [0, 0, 0, 1, 2]


STOPS = {
    "pause": ({"paused": True}, {"paused": False}),
    "withdrawal": ({"status": "draft"}, {"status": "published"}),
    "later opening": ({"sale_starts_at": from_now(days=9)}, {"sale_starts_at": None}),
}


@pytest.mark.parametrize("seconds", [120, 3600])
@pytest.mark.parametrize("kind", STOPS)
def test_a_stop_in_which_nobody_polls_costs_no_place_and_no_time(clock, drop, kind, seconds):
    stop, restart = STOPS[kind]
    crowd = drop.line_up(4)
    clock.skip(20)
    drop.change(**stop)
    clock.skip(seconds)
    drop.change(**restart)
    assert drop.positions(crowd) == [0, 1, 2, 3]
    assert seconds_left(drop, crowd[0]) == 280
    clock.skip(41)
    assert drop.positions(crowd) == [0, 0, 1, 2]


def test_a_pause_by_import_reaches_the_room_at_once(clock):
    sheet = "Handle,Title,Variant Price,Admit Per Minute,Paused\nprint,Print,10.00,1,{}\n"
    send(sheet.format("false"))
    room = Drop(Variant.objects.get(product__handle="print"))
    [customer] = room.line_up(1)
    send(sheet.format("true"))
    assert room.poll(customer)["sale"] == "paused"


def test_a_slow_reader_cannot_undo_a_pause(drop):
    [customer] = drop.line_up(1)
    before = read_terms(drop.id)
    drop.change(paused=True)
    ask_queue(drop.id, terms=before)
    assert drop.poll(customer)["sale"] == "paused"


def test_without_a_worker_one_poll_reads_the_product_for_all(clock, drop):
    _, first, second = drop.line_up(3)
    Product.objects.update(paused=True)
    clock.skip(8)
    assert drop.poll(first)["sale"] == "paused"
    with statements() as sql:
        assert drop.poll(second)["sale"] == "paused"
    assert sql == []


def test_a_room_that_is_switched_off_or_deleted_says_so_at_once(drop):
    _, waiting = drop.line_up(2)
    drop.change(admit_per_minute=None)
    assert drop.poll(waiting)["admitted"]
    drop.change(admit_per_minute=1)
    assert drop.poll(waiting)["position"] == 1
    delete_product(product_id=drop.id)
    assert api_client(waiting).get(drop.route).status_code == 404


def test_a_room_that_redis_has_not_heard_of_yet_admits_nobody(drop, customer):
    drop.change(admit_per_minute=None)
    Product.objects.update(admit_per_minute=1)
    assert drop.outcome(customer) == "not_admitted"


def test_a_crowd_joining_at_once_gets_one_place_each(drop):
    crowd = make_customers(40)
    assert tally(race(partial(drop.join, each) for each in crowd * 2)) == {"ok": 80}
    assert sorted(drop.positions(crowd)) == list(range(40))
    assert queue_length(drop.id) == 39


def test_every_route_to_an_order_needs_admission(clock, drop, api):
    drop.line_up(1)
    api.post(drop.route)
    api.put(f"/api/v1/cart/lines/{drop.variant.pk}/", {"quantity": 1})
    for refusal in [post_order(api, drop.variant), post(api, "cart/checkout/", {}, key="k")]:
        assert (refusal.status_code, refusal.json()["code"]) == (403, "not_admitted")
    clock.run(61)
    assert post_order(api, drop.variant, key="a").status_code == 201
    clock.run(600)
    assert post_order(api, drop.variant, key="a").status_code == 200


def test_an_unused_admission_lapses_and_the_customer_starts_at_the_back(clock, drop, api, customer):
    assert api.get(drop.route).json()["state"] == "none"
    assert drop.join(customer)["position"] == 0
    drop.line_up(7)
    clock.run(306)
    standing = api.get(drop.route).json()
    assert standing.items() >= {"state": "lapsed", "admitted": False, "position": None}.items()
    assert post_order(api, drop.variant).json()["code"] == "not_admitted"
    assert drop.join(customer)["position"] == 3


def test_polling_runs_no_sql_and_tells_held_from_sold_out(drop):
    first, second = drop.line_up(2)
    api_client(second).get(drop.route)  # The first poll reads the account, for Redis to vouch for.

    def poll():
        tasks.cache_rooms()
        with statements() as sql:
            seen = api_client(second).get(drop.route).json()
        assert (sql, seen["position"]) == ([], 1)
        return seen["supply"]

    assert poll() == "available"
    order = post_order(api_client(first), (drop.variant, 10)).json()
    assert poll() == "all_held"
    pay(first.orders.get(pk=order["id"]))
    assert poll() == "sold_out"


def test_those_far_back_are_told_to_ask_less_often_but_not_past_their_turn(clock, drop):
    redis = get_redis_connection()
    _, near = drop.line_up(2)
    redis.zadd(_key(drop.id, "queue"), {f"other {n}": 2 * time.time() * 1e6 for n in range(999)})
    [far] = make_customers(1)
    redis.zadd(_key(drop.id, "queue"), {far.pk: 3 * time.time() * 1e6})

    def advice(customer):
        return {drop.poll(customer)["poll_seconds"] for _ in range(20)}

    assert max(advice(near)) < 3
    assert min(spread := advice(far)) > 15
    assert len(spread) > 1
    drop.change(admit_per_minute=12_000)
    assert max(advice(far)) < 6


def test_a_product_without_a_room_admits_and_an_unknown_one_is_not_found(api):
    assert post(api, f"waiting-room/{make_product().pk}/").json()["admitted"] is True
    assert api.get("/api/v1/waiting-room/999999999999999999999/").status_code == 404
    assert get_redis_connection().keys("*room:9999*") == []


def test_everything_that_a_room_keeps_in_redis_expires(drop):
    first, _ = drop.line_up(2)
    pay(drop.order(first))
    redis = get_redis_connection()
    assert {redis.ttl(key) > 0 for key in redis.keys("*room:*")} == {True}
