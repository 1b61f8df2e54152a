from functools import partial

import pytest

from orders.limits.early_access import EarlyAccessCap
from orders.paying import outcomes
from shop.testing.factories import counters
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, place
from tests.support.early_access import invite, open_to_all, upcoming_variant
from tests.support.limit_races import late_money_against_an_order, let_two_count_unlocked


def order_at_once(variant, customers):
    return tally(race(partial(place, variant, customer=each) for each in customers))


@pytest.mark.usefixtures("either_way")
def test_150_invited_get_the_100_under_the_cap_and_200_are_left_for_the_opening():
    variant = upcoming_variant(stock=300)
    invited = invite(variant, 150, units=100)
    assert order_at_once(variant, invited) == {"ok": 100, "not_on_sale": 50}
    open_to_all(variant)
    place((variant, 200))
    assert (counters(variant), audit()) == ((300, 300, 0, 0), [])


@pytest.mark.usefixtures("alone")
def test_control_without_the_lock_the_cap_is_passed(monkeypatch):
    let_two_count_unlocked(monkeypatch, EarlyAccessCap)
    variant = upcoming_variant()
    assert order_at_once(variant, invite(variant, 2, units=1)) == {"ok": 2}


@pytest.mark.parametrize(("guarded", "status"), [(True, "expired"), (False, "paid")])
def test_late_money_waits_for_the_order_that_fills_the_cap(monkeypatch, guarded, status):
    if not guarded:
        monkeypatch.setattr(outcomes, "lock_limits", lambda order, occasion: None)
    variant = upcoming_variant()
    first, second = invite(variant, 2, units=1)
    assert late_money_against_an_order(monkeypatch, variant, first, second) == (status, "pending")
