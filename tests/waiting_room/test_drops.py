"""A drop has one room, which lets people in only while there is something to buy."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.early_access import set_early_access
from catalog.errors import NotOnSale
from catalog.services import update_product
from catalog.stock import adjust_stock
from drops.services import end_drop, update_drop
from orders.services import expire_reservations
from shop.testing.factories import api_client, make_customers, make_product, make_variant
from shop.testing.shopping import audit, cancel, pay, place
from tests.support.drops import drop_of, three_products
from tests.support.early_access import invite
from tests.waiting_room.support import Drop as Room
from tests.waiting_room.support import redis_stopped
from waiting_room.errors import NotAdmitted
from waiting_room.queue import queue_length

pytestmark = pytest.mark.usefixtures("clock")


def in_seconds(seconds):
    return timezone.now() + timedelta(seconds=seconds)


def restock(variant, units):
    key = str(timezone.now())
    adjust_stock(variant_id=variant.pk, delta=units, reason="Found", actor="test", request_id=key)


def all_held(units=1, waiting=50):
    """The room, the orders that hold everything, and the crowd that came after them."""
    room = Room(make_variant(stock=units, product=make_product(admit_per_minute=600)))
    return room, [take_one(room) for _ in range(units)], room.line_up(waiting)


def take_one(room):
    [buyer] = room.line_up(1)
    return room.order(buyer)


def test_three_products_have_one_place_and_one_turn_buys_them_all(customer, clock):
    variants = three_products()
    drop = drop_of(*variants, admit_per_minute=1)
    rooms, client = [Room(each) for each in variants], api_client(customer)
    rooms[0].line_up(1)
    answers = [client.post(room.route).json() for room in rooms]
    assert ([each["position"] for each in answers], queue_length(drop.sale_id)) == ([1, 1, 1], 1)
    assert client.get(rooms[2].route, {"ticket": answers[0]["ticket"]}).json()["position"] == 1
    rooms[1].line_up(2)
    with pytest.raises(NotAdmitted):
        place(*variants, customer=customer)
    clock.run(60)
    order = place(*variants, customer=customer)
    assert rooms[1].outcome(customer) == "not_admitted"
    assert (pay(order).status, rooms[2].poll(customer)["state"], audit()) == ("paid", "used", [])


def test_the_turn_outlasts_redis_for_every_product(customer):
    a, b, _ = variants = three_products()
    drop_of(*variants, admit_per_minute=1)
    Room(a).join(customer)
    with redis_stopped():
        assert Room(b).outcome(customer) == "ok"


def test_a_pause_stops_the_whole_room_and_the_next_drop_has_a_new_one(clock):
    a, b, _ = variants = three_products()
    drop = drop_of(*variants, admit_per_minute=1)
    crowd = Room(a).line_up(3)
    update_drop(drop_id=drop.pk, paused=True)
    clock.run(600)
    assert Room(b).positions(crowd) == [0, 1, 2]
    end_drop(drop_id=drop.pk)
    drop_of(*variants, admit_per_minute=1)
    assert Room(b).positions(crowd) == [None] * 3
    assert Room(b).outcome(crowd[0]) == "not_admitted"


def test_one_product_that_is_left_keeps_the_queue_moving(clock):
    gone, left = make_variant(stock=0), make_variant(stock=1)
    drop_of(gone, left, admit_per_minute=60)
    crowd = Room(gone).line_up(3)
    clock.run(3)
    assert Room(gone).positions(crowd) == [0, 0, 0]
    update_product(product_id=left.product_id, status="draft")
    assert Room(gone).positions(Room(gone).line_up(1)) == [1]


def test_a_size_of_another_sale_cannot_be_named(customer):
    a, b, _ = variants = three_products()
    drop_of(*variants, admit_per_minute=1)
    client = api_client(customer)
    assert client.post(Room(a).route, {"variant": make_variant().pk}).status_code == 400
    assert client.post(Room(a).route, {"variant": b.pk}).status_code == 200


def test_with_everything_held_it_stands_still_and_the_first_gets_the_unit_that_comes_back(clock):
    room, _held, crowd = all_held()
    clock.run(601)
    assert room.positions(crowd) == list(range(1, 51))
    standing = room.poll(crowd[0])
    assert (standing["stands_still"], standing["wait_seconds"]) == (True, None)
    expire_reservations()
    clock.skip(1.5)  # No sweep is needed.
    assert room.poll(crowd[0])["admitted_until"] == in_seconds(300)
    clock.run(299)
    assert room.positions(crowd[:3]) == [0, 1, 2]
    pay(room.order(crowd[0]))
    clock.run(600)
    assert room.positions(crowd[1:3]) == [1, 2]


def test_it_moves_for_as_many_as_came_back_and_passes_on_a_turn_that_runs_out(clock):
    room, _held, crowd = all_held(waiting=6)
    restock(room.variant, 2)
    clock.run(1)
    clock.run(100)
    assert room.positions(crowd) == [0, 0, 1, 2, 3, 4]
    room.order(crowd[0])
    restock(room.variant, 1)
    clock.run(1)
    assert room.positions(crowd) == [0, 0, 0, 1, 2, 3]
    clock.run(201)  # The second lets the turn go.
    assert room.positions(crowd)[2:] == [0, 0, 1, 2]


def test_a_unit_does_not_wait_for_people_who_left_long_ago(clock):
    room, [held], crowd = all_held(waiting=20)
    pay(held)
    clock.run(3600)
    room.poll(crowd[-2]), room.poll(crowd[-1])
    restock(room.variant, 1)
    clock.run(1)
    clock.run(5)
    assert room.positions(crowd[-2:]) == [0, 1]


def test_a_new_opening_is_not_rationed_nor_held_up_by_the_last_ones_crowd(clock):
    room, [held], crowd = all_held(waiting=5)
    pay(held)
    clock.run(3600)
    room.poll(crowd[-1])
    restock(room.variant, 1)
    room.change(sale_starts_at=in_seconds(600))
    newcomers = room.line_up(3)
    assert queue_length(room.id) == 4
    clock.run(601)
    assert room.positions([*newcomers, crowd[-1]]) == [0] * 4


def test_a_drop_that_is_paused_before_its_opening_names_no_time(customer):
    variant = make_variant()
    drop_of(variant, admit_per_minute=1, starts_at=in_seconds(600), paused=True)
    standing = Room(variant).join(customer)
    assert (standing["paused"], standing["opens_in_seconds"]) == (True, None)


@pytest.mark.parametrize("in_a_drop", [False, True])
def test_when_the_cap_runs_out_the_invited_keep_their_order_for_the_opening(clock, in_a_drop):
    rules = {"admit_per_minute": 6, "sale_starts_at": in_seconds(3600)}
    room = Room(make_variant(product=make_product(**rules)))
    invited = invite(room.variant, 5, units=1)
    if in_a_drop:
        drop = drop_of(room.variant, admit_per_minute=6, starts_at=in_seconds(3600))
        emails = [each.email for each in invited]
        set_early_access(drop_id=drop.pk, starts_at=timezone.now(), emails=emails, units=1)
    public = room.line_up(2)
    for each in invited:
        room.join(each)
    clock.run(10)
    assert room.positions(invited) == [0, 0, 1, 2, 3]
    pay(room.order(invited[0]))
    clock.run(3589)
    assert room.positions(invited[1:]) == [0, 1, 2, 3]
    for each in invited[1:]:
        standing = room.poll(each)
        assert (standing["early_access_used_up"], standing["opens_in_seconds"]) == (True, 1)
    clock.run(1)
    clock.run(20)
    assert room.positions(invited[1:]) == [0, 0, 0, 1]
    assert (sorted(room.positions(public)), room.outcome(invited[1])) == ([2, 3], "ok")


def test_a_unit_that_comes_back_under_the_cap_lets_one_more_in(clock):
    rules = {"admit_per_minute": 60, "sale_starts_at": in_seconds(3600)}
    room = Room(make_variant(product=make_product(**rules)))
    invited = invite(room.variant, 4, units=1)
    for each in invited:
        room.join(each)
    order = room.order(invited[0])
    clock.run(60)
    cancel(order)
    clock.run(1)
    clock.run(30)
    assert room.positions(invited[1:]) == [0, 1, 2]


@pytest.mark.parametrize("in_a_drop", [False, True])
def test_early_access_follows_a_postponement_and_is_over_once_its_opening_has_come(
    clock, in_a_drop
):
    variant, buyers = make_variant(), make_customers(2)
    for buyer in buyers:
        pay(place(variant, customer=buyer))
    owner = {"drop_id": drop_of(variant).pk} if in_a_drop else {"product_id": variant.product_id}

    def open_in(seconds):
        if in_a_drop:
            update_drop(**owner, starts_at=in_seconds(seconds))
        else:
            update_product(**owner, sale_starts_at=in_seconds(seconds))

    def give_early_access():
        clock.skip(1)
        set_early_access(**owner, starts_at=timezone.now(), past_buyers=True, units=1)

    open_in(60)
    give_early_access()
    open_in(120)
    pay(place(variant, customer=buyers[0]))
    clock.skip(121)
    open_in(7 * 86_400)
    with pytest.raises(NotOnSale, match="has not opened yet"):
        place(variant, customer=buyers[1])
    give_early_access()  # With a cap that has counted nothing.
    assert (place(variant, customer=buyers[1]).status, audit()) == ("pending", [])


def test_a_products_early_access_does_not_follow_it_into_a_drop():
    variant = make_variant(product=make_product(sale_starts_at=in_seconds(60)))
    [invited] = invite(variant)
    drop_of(variant, starts_at=in_seconds(600))
    with pytest.raises(NotOnSale, match="has not opened yet"):
        place(variant, customer=invited)
