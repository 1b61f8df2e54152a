import time
from functools import partial

import pytest
from django_redis import get_redis_connection
from redis_lock import Lock

from inventory.strategies import redis_lock
from inventory.strategies.redis_lock import RedisLock
from shop.testing.factories import counters, make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, place
from tests.support.racing import wait_until


@pytest.fixture(autouse=True)
def use_the_redis_lock(settings, either_way):
    settings.SHOP_STOCK_STRATEGY = "redis_lock"


def lock_of(variant, **options):
    return Lock(get_redis_connection(), f"rushcart:stock:{variant.stock_id}", **options)


def test_the_wait_is_bounded_and_leaves_the_holders_lock_alone(settings):
    settings.SHOP_LOCK_WAIT_SECONDS = 1
    variant = make_variant()
    with lock_of(variant) as held:
        assert in_background(partial(place, variant)).result().code == "busy"
        assert held.get_owner_id() == held.id
    assert place(variant).status == "pending"


def test_a_dead_holders_lease_runs_out():
    variant = make_variant()
    lock_of(variant, expire=1).acquire()
    assert place(variant).status == "pending"


def test_the_lease_is_renewed_while_its_holder_lives(monkeypatch):
    monkeypatch.setattr(redis_lock, "LEASE_SECONDS", 6)
    variant, redis, left = make_variant(), get_redis_connection(), [6000]

    def lease_has_grown():
        left.append(redis.pttl(key))
        return left[-1] > left[-2]

    with RedisLock().around_transaction([variant.stock_id]):
        [key] = redis.keys("lock:*")
        wait_until(lease_has_grown)
        assert lock_of(variant).locked()
    assert not lock_of(variant).locked()


def test_lost_leases_do_not_oversell(monkeypatch):
    reserve = RedisLock.reserve

    def lose_the_lease_first(self, quantities):
        get_redis_connection().flushdb()
        reserve(self, quantities)

    monkeypatch.setattr(RedisLock, "reserve", lose_the_lease_first)
    variant = make_variant(stock=10)
    assert tally(race([partial(place, variant)] * 40)) == {"ok": 10, "out_of_stock": 30}
    assert audit() == []


def test_without_redis_it_is_the_row_lock(redis_down):
    variant = make_variant(stock=10)
    assert tally(race([partial(place, variant)] * 40)) == {"ok": 10, "out_of_stock": 30}
    assert counters(variant) == (10, 10, 0, 0)


def test_a_queue_that_moves_never_answers_busy(settings, monkeypatch):
    """The whole queue takes twice the lock wait, and more, but no one buyer holds it for long."""
    settings.SHOP_LOCK_WAIT_SECONDS, settings.SHOP_POOL_WAIT_SECONDS = 1, 60
    reserve = RedisLock.reserve

    def on_a_busy_machine(self, quantities):
        time.sleep(0.1)
        reserve(self, quantities)

    monkeypatch.setattr(RedisLock, "reserve", on_a_busy_machine)
    variant = make_variant(stock=20)
    assert tally(race([partial(place, variant)] * 30)) == {"ok": 20, "out_of_stock": 10}
