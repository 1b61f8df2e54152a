from functools import partial

import pytest

from accounts.guests import create_guest
from orders.limits.hoarding import Hoarding
from orders.services import Line, Terms, place_order
from shop.testing.factories import counters, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import audit
from tests.support.hoards import HOLD
from tests.support.hoards import wait as wait
from tests.support.limit_races import let_two_count_unlocked


def order(variant, units, guest=None):
    guest = guest or create_guest()
    return place_order(
        customer=guest,
        request_id="k",
        lines=[Line(variant.pk, units)],
        terms=Terms(email=f"guest{guest.pk}@example.com"),
        network="0123456789abcdef",
    )


@pytest.fixture
def hoarded(wait):
    variant = make_variant(stock=40)
    order(variant, 40)
    wait(HOLD + 1)
    return variant


def order_at_once(variant, *, guests, units):
    return tally(race([partial(order, variant, units, create_guest()) for _ in range(guests)]))


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(("guests", "units", "placed"), [(2, 20, 1), (16, 2, 10)])
def test_a_hoarders_guests_who_order_at_once_still_leave_half(hoarded, guests, units, placed):
    outcomes = order_at_once(hoarded, guests=guests, units=units)
    assert outcomes == {"ok": placed, "throttled": guests - placed}
    assert (counters(hoarded), audit()) == ((40, 20, 0, 0), [])


@pytest.mark.usefixtures("alone")
def test_control_without_the_lock_on_their_address_they_take_it_all(hoarded, monkeypatch):
    let_two_count_unlocked(monkeypatch, Hoarding)
    assert order_at_once(hoarded, guests=2, units=20) == {"ok": 2}


@pytest.mark.usefixtures("either_way")
def test_a_crowd_from_one_address_takes_every_unit():
    outcomes = order_at_once(make_variant(stock=20), guests=30, units=1)
    assert outcomes == {"ok": 20, "out_of_stock": 10}
