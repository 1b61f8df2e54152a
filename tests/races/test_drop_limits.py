from functools import partial

import pytest

from catalog.early_access import set_early_access
from catalog.models import Drop, Product
from drops.services import drops, end_drop
from orders.limits.early_access import EarlyAccessCap
from orders.placing import batch
from shop.testing.factories import make_customers, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, pay, place
from tests.races.test_orders import without_locking
from tests.support.database import other_connection
from tests.support.drops import days, drop_of, three_products
from tests.support.limit_races import let_two_count_unlocked
from tests.support.racing import queue_behind, wait_for_lock_waiters


def one_of_each(variants, customer):
    return [partial(place, variant, customer=customer) for variant in variants]


@pytest.mark.usefixtures("either_way")
def test_a_buyer_of_three_products_at_once_gets_two_and_two_more_in_the_next_drop(customer):
    variants = three_products()
    for _drop in range(2):
        drop = drop_of(*variants, limit_per_customer=2)
        results = race(one_of_each(variants, customer))
        assert tally(results) == {"ok": 2, "limit_reached": 1}
        for order in results:
            if not isinstance(order, Exception):
                pay(order)
        end_drop(drop_id=drop.pk)
    assert audit() == []


@pytest.mark.usefixtures("alone")
def test_control_without_the_customers_lock_they_get_three(monkeypatch, customer):
    monkeypatch.setattr(batch, "lock_customers", without_locking)
    variants = three_products()
    drop_of(*variants, limit_per_customer=2)
    with other_connection() as other:
        other.execute("SELECT 1 FROM inventory_stock FOR NO KEY UPDATE")
        results = in_background(lambda: race(one_of_each(variants, customer)))
        wait_for_lock_waiters(3)
    assert tally(results.result()) == {"ok": 3}


def orders_of_two_products_under_a_cap_of_one():
    variants, buyers = [make_variant(), make_variant()], make_customers(2)
    for buyer in buyers:
        pay(place(make_variant(), customer=buyer))
    drop = drop_of(*variants, starts_at=days(1))
    set_early_access(drop_id=drop.pk, starts_at=days(-1), past_buyers=True, units=1)
    return [partial(place, v, customer=c) for v, c in zip(variants, buyers, strict=True)]


@pytest.mark.usefixtures("either_way")
def test_a_drops_early_access_has_one_cap():
    assert tally(race(orders_of_two_products_under_a_cap_of_one())) == {"ok": 1, "not_on_sale": 1}
    assert audit() == []


@pytest.mark.usefixtures("alone")
def test_control_without_the_lock_that_cap_is_passed(monkeypatch):
    orders = orders_of_two_products_under_a_cap_of_one()
    let_two_count_unlocked(monkeypatch, EarlyAccessCap)
    assert tally(race(orders)) == {"ok": 2}
    assert "2 units were ordered before its opening" in audit()[0]


@pytest.mark.parametrize(("guarded", "made"), [(True, 1), (False, 2)])
def test_two_drops_cannot_take_one_product(monkeypatch, guarded, made):
    if not guarded:
        monkeypatch.setattr(drops, "lock_products", Product.objects.in_bulk)
    variant = make_variant()
    queue_behind(variant.product, *(partial(drop_of, variant, title=name) for name in "AB"))
    assert (Drop.objects.count(), bool(audit())) == (made, not guarded)
