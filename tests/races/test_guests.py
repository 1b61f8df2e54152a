from functools import partial

import pytest

from accounts.guests import create_guest
from orders.cart.guest_accounts import join_guest_orders
from orders.limits.guests import UnpaidOrdersOfGuests
from orders.models import Order
from shop.testing.factories import make_coupon, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, pay
from tests.support.guests import place_as_guest, verified_customer
from tests.support.limit_races import let_two_count_unlocked


def new_guests_order(how_many):
    return tally(race([partial(place_as_guest, make_variant()) for _ in range(how_many)]))


@pytest.mark.usefixtures("either_way")
def test_new_guests_in_parallel_do_not_escape_the_cap_on_their_address(settings):
    settings.SHOP_MAX_UNPAID_ORDERS = 3
    assert new_guests_order(16) == {"ok": 3, "throttled": 13}


@pytest.mark.usefixtures("alone")
def test_control_without_the_lock_on_the_address_they_do(settings, monkeypatch):
    settings.SHOP_MAX_UNPAID_ORDERS = 1
    let_two_count_unlocked(monkeypatch, UnpaidOrdersOfGuests)
    assert new_guests_order(2) == {"ok": 2}


def test_two_sign_ins_at_once_join_each_order_once():
    account, variant, guests = verified_customer(), make_variant(), [create_guest() for _ in "abc"]
    code = make_coupon(claimed_by=guests).code
    for guest in guests:
        pay(place_as_guest(variant, guest=guest, email=account.email, key="k", coupon=code))
    assert sum(race([partial(join_guest_orders, account=account)] * 4)) == 3
    assert Order.objects.filter(customer=account).count() == 3
    assert (account.claims.count(), audit()) == (1, [])
