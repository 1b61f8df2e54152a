"""A set's line, its parts' lines, and the rules that count them."""

from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.errors import NotOnSale
from inventory.errors import OutOfStock
from orders import services
from orders.errors import LimitReached
from orders.order_items import Item, read_listings
from orders.pricing.lines import lines_for
from shop.testing.factories import counters, make_product, make_set, make_variant
from shop.testing.shopping import audit, expire, fresh, pay, place, ship
from tests.support.drops import drop_of


@pytest.fixture
def album():
    return make_variant(stock=10, price=2000)


@pytest.fixture
def card():
    return make_variant(stock=12, price=500)


@pytest.fixture
def bundle(album, card):
    return make_set(album, (card, 2), price=2500)


def test_a_set_holds_its_parts_and_splits_its_price(bundle, album, card):
    order = fresh(place((bundle, 2)))
    shown = [(line.variant_id, line.quantity, line.unit_price) for line in order.items]
    assert shown == [(album.pk, 2, 1668), (card.pk, 4, 416)]
    assert [(line.variant_id, line.quantity) for line in order.set_lines] == [(bundle.pk, 2)]
    assert (order.total, counters(album), counters(card)) == (5000, (10, 2, 0, 0), (12, 4, 0, 0))
    assert audit() == []
    expire(order)
    assert (counters(album), counters(card)) == ((10, 0, 0, 0), (12, 0, 0, 0))


def test_the_parts_always_add_up_to_the_set(bundle):
    listing = read_listings([bundle.pk])[bundle.pk]
    part = listing.parts[0].listing
    amounts = st.integers(0, 10**6)

    @given(amounts, st.lists(st.tuples(amounts, st.integers(1, 7)), min_size=1, max_size=5))
    def check(price, parts):
        made_of = tuple(Item(part._replace(price=each), units) for each, units in parts)
        lines = lines_for(Item(listing._replace(price=price, parts=made_of), 3), price // 7)
        assert sum(line.subtotal for line in lines) == 3 * price
        assert sum(line.discount for line in lines) == price // 7
        assert sum(line.quantity for line in lines) == 3 * sum(units for _, units in parts)
        assert all(line.net >= 0 and line.quantity % 3 == 0 < line.quantity for line in lines)

    check()


def test_a_refusal_names_the_set_and_how_many_can_be_made(bundle):
    with pytest.raises(OutOfStock) as refusal:
        place((bundle, 7))
    assert refusal.value.extra["lines"] == [{"variant": bundle.pk, "requested": 7, "available": 6}]


def test_a_sets_counters_follow_its_parts(bundle, card):
    order = pay(place((bundle, 3)))

    def cancel(line, quantity):
        lines = [services.LineUnits(line.pk, quantity)]
        services.cancel_units(order_id=order.pk, request_id=str(uuid4()), lines=lines, actor="a")

    cancel(order.set_lines[0], 1)
    assert (fresh(order).refunded, counters(card)) == (2500, (12, 0, 4, 0))
    cancel(order.items[1], 1)
    ship(order)
    [line] = fresh(order).set_lines
    assert (line.cancelled_quantity, line.shipped_quantity) == (1, 2)
    assert fresh(order).refunded == 2916


def test_a_parts_limit_counts_its_sets(customer):
    card = make_variant(product=make_product(limit_per_customer=3))
    bundle = make_set((card, 2))
    place(bundle, customer=customer)
    with pytest.raises(LimitReached):
        place(bundle, customer=customer)
    place(card, customer=customer)
    assert audit() == []


def test_a_sets_own_limit_counts_sets(album, card, customer):
    bundle = make_set(album, (card, 2), product=make_product(limit_per_customer=1))
    place(bundle, customer=customer)
    with pytest.raises(LimitReached):
        place(bundle, customer=customer)


@pytest.mark.parametrize("shared", ["product", "drop"])
def test_a_limit_over_a_set_and_its_parts_counts_the_parts_once(shared, customer):
    product = make_product(limit_per_customer=4) if shared == "product" else None
    versions = [make_variant(product=product) for _ in range(2)]
    both = make_set(*versions, product=product)
    if shared == "drop":
        drop_of(both, *versions, limit_per_customer=4)
    place(both, customer=customer), place(both, customer=customer)
    with pytest.raises(LimitReached):
        place(versions[0], customer=customer)
    assert audit() == []


@pytest.mark.parametrize("rules", [{"paused": True}, {"status": "draft"}, {"in_raffle": True}])
def test_a_part_that_is_not_on_sale_stops_its_sets(rules):
    with pytest.raises(NotOnSale):
        place(make_set(make_variant(product=make_product(**rules))))


def test_a_part_that_is_only_in_sets_cannot_be_ordered_beside_one(album):
    card = make_variant(product=make_product(status="in_sets"))
    bundle = make_set(album, card)
    place(bundle)
    for lines in [(card,), (card, bundle), (bundle, card)]:
        with pytest.raises(NotOnSale):
            place(*lines)
