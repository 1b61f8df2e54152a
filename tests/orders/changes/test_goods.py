"""Swaps, exchanges and reships, against stock and limits."""

import pytest

from core.errors import Invalid, WrongState
from drops.buyers import read_buyer
from inventory.errors import OutOfStock
from orders.errors import LimitReached
from orders.limits.early_access import units_left
from orders.limits.lookalikes import lookalike_orders
from orders.order_items import read_listings
from shop.testing.factories import counters, make_variant
from shop.testing.shopping import cancel, fresh, pay, place, ship
from tests.support import candidates
from tests.support.addresses import BERLIN, NEW_YORK, OREGON
from tests.support.database import all_rows
from tests.support.early_access import invite, upcoming_variant
from tests.support.order_changes import (
    approve,
    ask_return,
    cancel_rest,
    cancel_some,
    redirect,
    refunds,
    reship,
    send_back,
    ship_some,
    sizes,
    swap,
)


def exchange(order, variant, **more):
    return send_back(ship(order), exchange_for=variant, **more).exchange.new_order


def lose(order, variant):
    return reship(ship(order), variant)[0]


each_way_to_another_size = pytest.mark.parametrize("get", [swap, exchange, lose])


def test_a_swap_moves_the_units_that_are_left_at_the_price_that_was_paid():
    [large] = sizes(5)
    dearer = make_variant(product=large.product, price=3000, options={"Size": "XL"}, sku="XL")
    order = pay(place((large, 3)))
    cancel_some(order)
    swap(order, dearer)
    [line] = fresh(order).items
    assert (line.sku, line.label, line.unit_price, line.total) == ("XL", "XL", 1000, 3000)
    assert (counters(large), counters(dearer)) == ((5, 0, 0, 0), (10, 0, 2, 0))
    cancel(order)
    assert (refunds(order), counters(dearer)) == ([1000, 2000], (10, 0, 0, 0))


def test_a_swap_needs_another_size_of_a_line_that_has_not_left():
    large, larger = sizes(5, 5)
    ticket = make_variant(product=large.product, requires_shipping=False)
    order = pay(place((large, 2)))
    for variant in (large, ticket, make_variant()):
        with pytest.raises(Invalid):
            swap(order, variant)
    ship_some(order)
    with pytest.raises(WrongState):
        swap(order, larger)


def test_a_sold_out_size_changes_nothing():
    large, larger = sizes(5, 0)
    order, shipped = pay(place(large)), ship(pay(place((large, 2))))
    return_, _ = ask_return(shipped, exchange_for=larger)
    before = all_rows()
    for attempt in (
        lambda: swap(order, larger),
        lambda: reship(shipped, larger),
        lambda: approve(return_),
    ):
        with pytest.raises(OutOfStock, match="XL"):
            attempt()
    assert all_rows() == before


@pytest.mark.parametrize("get", [swap, exchange])
def test_sizes_that_share_their_last_unit_can_be_traded(get):
    [large] = sizes(1)
    twin = make_variant(product=large.product, stock=large.stock)
    get(pay(place(large)), twin)
    assert counters(large) == (1, 0, 1, 0)


@each_way_to_another_size
def test_either_size_may_be_uncounted(get):
    counted, uncounted, also_uncounted = sizes(5, None, None)
    get(pay(place(uncounted)), also_uncounted)
    get(pay(place(uncounted)), counted)
    get(pay(place(counted)), uncounted)
    assert counters(counted) == ((5, 0, 2, 1) if get is lose else (5, 0, 1, 0))


@each_way_to_another_size
def test_a_unit_that_is_kept_for_a_waitlist_is_not_taken(get):
    larger, held = candidates.all_held()
    order = pay(place(make_variant(product=larger.product)))
    waiter = candidates.join(larger)
    cancel(held)
    with pytest.raises(OutOfStock, match="waitlist"):
        get(order, larger)
    candidates.serve()
    assert candidates.statuses([waiter]) == ["offered"]


@pytest.mark.parametrize("get", [swap, exchange])
def test_the_size_that_comes_back_goes_to_its_waitlist(get):
    large, larger = sizes(1, 1, waitlist=True)
    order = pay(place(large))
    waiter = candidates.join(large)
    get(order, larger)
    candidates.serve()
    assert candidates.statuses([waiter]) == ["offered"]


@pytest.mark.parametrize(("restock", "left"), [(True, (5, 0, 0, 0)), (False, (5, 0, 1, 1))])
def test_an_exchange_holds_the_new_size_once_and_moves_no_money(restock, left):
    large, larger = sizes(5, 5)
    order = ship(pay(place(large, address=BERLIN)))
    return_, _ = ask_return(order, exchange_for=larger)
    assert counters(larger) == (5, 0, 0, 0)
    for _ in range(2):
        new = approve(return_, restock=restock).exchange.new_order
    assert (new.status, new.total, new.origin, new.address) == ("paid", 0, "exchange", BERLIN)
    assert (counters(large), counters(larger), refunds(order)) == (left, (5, 0, 1, 0), [])
    with pytest.raises(Invalid):
        ask_return(order)


def test_a_lost_parcel_of_a_product_limited_to_one_is_sent_again_for_free():
    [large] = sizes(5, limit_per_customer=1)
    order = ship(pay(place(large)))
    large.product.paused = True
    large.product.save()
    new, _ = reship(order, large)
    assert (new.status, new.total, new.payments, new.customer) == ("paid", 0, [], order.customer)
    assert (counters(large), fresh(order).total, refunds(order)) == ((5, 0, 2, 1), 1000, [])
    with pytest.raises(WrongState):
        cancel(new)
    cancel_rest(new)
    assert (counters(large), refunds(order)) == ((5, 0, 1, 1), [1000])


@each_way_to_another_size
@pytest.mark.parametrize("limit_by", [[], ["address"]])
def test_no_share_of_a_limit_is_used_up(get, limit_by, customer):
    large, larger = sizes(5, 5, limit_per_customer=2, limit_by=limit_by)
    get(pay(place(large, customer=customer, address=BERLIN)), larger)
    listings = [read_listings([large.pk])[large.pk]]
    assert read_buyer(customer, listings, None)[large.product_id].barred_by is None
    same_person = {"customer": None if limit_by else customer, "address": BERLIN}
    place(large, **same_person)
    with pytest.raises(LimitReached):
        place(large, **same_person)
    assert all(len(group.members) == 2 for group in lookalike_orders(large.product_id))


@each_way_to_another_size
def test_no_share_of_early_access_is_used_up(get):
    large = upcoming_variant()
    larger = make_variant(product=large.product)
    [customer] = invite(large, units=3)
    order = pay(place((large, 2), customer=customer))
    cancel_some(order)
    get(order, larger)
    assert units_left([large.product_id]) == {large.product_id: 2}


def test_a_cancelled_unit_may_be_bought_again(customer):
    [large] = sizes(5, limit_per_customer=2)
    cancel_some(pay(place((large, 2), customer=customer)))
    place(large, customer=customer)
    with pytest.raises(LimitReached):
        place(large, customer=customer)


def test_only_staff_send_a_replacement_abroad():
    [large] = sizes(5)
    new = lose(pay(place(large, address=NEW_YORK)), large)
    assert redirect(new, OREGON).address == OREGON
    with pytest.raises(Invalid, match="another country"):
        redirect(new, BERLIN)
    assert redirect(new, BERLIN, by_staff=True).address == BERLIN
