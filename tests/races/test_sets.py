"""Sets against their parts, against one another, and against edits."""

from functools import partial

import pytest

from catalog import services, sets
from catalog.models import SetPart
from core.currency import fix_currency
from orders.models import OrderLine
from orders.placing import batch
from shop.testing.factories import counters, make_product, make_set, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, place
from tests.races.test_orders import without_locking
from tests.support.database import other_connection
from tests.support.racing import wait_for_lock_waiters


def rush_for_albums_and_cards(piled_up=0):
    """The albums and the cards that 40 people's orders hold, and those that the stock reserves."""
    album, card = make_variant(stock=10), make_variant(stock=12)
    bundle = make_set(album, (card, 2))
    orders = [partial(place, each) for each in [bundle, album, bundle, card] * 10]
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock FOR NO KEY UPDATE")
        results = in_background(lambda: race(orders))
        wait_for_lock_waiters(piled_up)
    assert tally(results.result()).keys() <= {"ok", "out_of_stock"}
    held = [sum(e.quantity for e in OrderLine.objects.filter(variant=v)) for v in (album, card)]
    return held, [counters(album)[1], counters(card)[1]]


def test_no_more_than_ten_albums_and_twelve_cards_leave(strategy, either_way):
    ordered, reserved = rush_for_albums_and_cards()
    assert ordered == reserved
    assert ordered[0] == 10
    assert ordered[1] in {10, 11, 12}  # The cards' own buyers want ten.
    assert audit() == []


def test_control_without_the_lock_more_leave(settings, alone):
    settings.SHOP_STOCK_STRATEGY = "benchmarks.strategies.NoLock"
    ordered, _reserved = rush_for_albums_and_cards(piled_up=8)
    assert ordered[0] > 10 or ordered[1] > 12
    assert audit()


def test_sets_with_parts_in_opposite_order_never_deadlock(strategy, either_way):
    x, y = make_variant(stock=20), make_variant(stock=20)
    both = [make_set(x, y), make_set(y, x)]
    assert tally(race(partial(place, each) for each in both * 12)) == {"ok": 20, "out_of_stock": 4}
    assert counters(x) == counters(y) == (20, 20, 0, 0)


def three_ways_to_two_cards(customer):
    card = make_variant(product=make_product(limit_per_customer=3))
    ways = [make_set((card, 2)), make_set(make_variant(), (card, 2)), (card, 2)]
    return [partial(place, each, customer=customer) for each in ways]


def test_a_parts_limit_holds_through_its_sets(either_way, customer):
    assert tally(race(three_ways_to_two_cards(customer))) == {"ok": 1, "limit_reached": 2}
    assert audit() == []


def test_control_without_the_customers_lock_it_does_not(alone, monkeypatch, customer):
    monkeypatch.setattr(batch, "lock_customers", without_locking)
    orders = three_ways_to_two_cards(customer)
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock FOR NO KEY UPDATE")
        results = in_background(lambda: race(orders))
        wait_for_lock_waiters(3)
    assert tally(results.result()) == {"ok": 3}


@pytest.mark.parametrize(("guarded", "made"), [(True, 1), (False, 2)])
def test_two_edits_cannot_nest_sets_between_them(monkeypatch, guarded, made):
    if not guarded:
        monkeypatch.setattr(sets, "products_with", lambda _ids: set())
    fix_currency()  # Or the first edit would hold its row, and the second wait for that.
    outer, inner, card = make_variant(stock=0), make_variant(stock=0), make_variant()
    edits = [
        partial(services.update_variant, variant_id=set_.pk, parts=[{"variant": part.pk}])
        for set_, part in [(outer, inner), (inner, card)]
    ]
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock WHERE id = %s FOR UPDATE", [outer.stock_id])
        first = in_background(edits[0])
        wait_for_lock_waiters()
        second = in_background(edits[1])
        wait_for_lock_waiters(2) if guarded else second.result(20)
    assert tally([first.result(20), second.result(20)])["ok"] == SetPart.objects.count() == made
