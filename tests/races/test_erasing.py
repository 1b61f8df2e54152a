"""Erasing a customer while they order, pay or enter a raffle."""

from functools import partial

import pytest

from drops.models import Entry
from orders.models import Order
from payments.models import Payment
from privacy import erasing
from privacy.erasing import erase_own_account
from privacy.models import Erasure
from shop.testing.factories import make_variant
from shop.testing.racing import in_background, race, tally
from shop.testing.shopping import audit, fresh, pay, place
from tests.privacy.people import HOME, TERMS, account, traces
from tests.support.candidates import enter, open_raffle
from tests.support.racing import lock_waiters, wait_until


def erase_and_meanwhile(monkeypatch, user, call, *, before):
    """Runs `call` until it ends or waits for a lock, just before that step of the erasure."""
    module, _, name = before.rpartition(".")
    owner = getattr(erasing, module) if module else erasing
    step, started = getattr(owner, name), []

    def interrupted(*args, **kwargs):
        started.append(in_background(call))
        wait_until(lambda: started[0].done() or lock_waiters())
        return step(*args, **kwargs)

    monkeypatch.setattr(owner, name, interrupted)
    erase_own_account(user)
    return started[0].result()


def order_meanwhile(monkeypatch):
    user, variant = account(), make_variant()
    ordering = partial(place, variant, customer=user, **TERMS)
    return erase_and_meanwhile(monkeypatch, user, ordering, before="open_business")


def test_an_order_that_arrives_during_an_erasure_is_refused(monkeypatch, either_way):
    assert order_meanwhile(monkeypatch).code == "not_authenticated"
    assert (traces(), audit()) == (set(), [])


def test_control_without_the_customers_lock_that_order_keeps_its_address(monkeypatch):
    monkeypatch.setattr(erasing, "lock_customers", lambda ids: None)
    order_meanwhile(monkeypatch)
    assert "orders_order.address" in traces()


def test_a_payment_that_waits_for_an_erasure_finds_its_order_cancelled(monkeypatch):
    held = place(make_variant(), customer=(user := account()), **TERMS)
    held.customer = user
    refused = erase_and_meanwhile(monkeypatch, user, partial(pay, held), before="open_business")
    assert (refused.code, Payment.objects.count(), traces()) == ("wrong_state", 0, set())


def test_an_entry_that_arrives_during_an_erasure_is_refused(monkeypatch):
    user, raffle = account(), open_raffle(variant := make_variant())
    entering = partial(enter, raffle, variant, user, address=HOME)
    refused = erase_and_meanwhile(monkeypatch, user, entering, before="scrubbing.delete_users")
    assert (refused.code, Entry.objects.count()) == ("not_found", 0)


@pytest.mark.parametrize("attempt", range(3))
def test_erasing_twice_among_orders_and_a_payment_leaves_all_or_nothing(attempt, settings):
    settings.SHOP_CAP_UNPAID_ORDERS = False
    user, variant = account(), make_variant()
    held = place(variant, customer=user, **TERMS)
    held.customer = user
    calls = [partial(place, variant, customer=user, **TERMS)] * 4
    calls += [partial(erase_own_account, user)] * 2
    calls.insert(attempt * 3, partial(pay, held))
    results = race(calls)
    [paying] = tally([results.pop(attempt * 3)])
    assert set(tally(results)) <= {"ok", "open_business", "not_authenticated", "not_found"}
    if Erasure.objects.exists():
        assert (Erasure.objects.count(), traces()) == (1, set())
        assert set(Order.objects.values_list("status", flat=True)) == {"cancelled"}
        assert (paying in {"not_found", "wrong_state"}, Payment.objects.count()) == (True, 0)
    else:
        assert paying == "ok"
        assert (fresh(held).status, fresh(held).address) == ("paid", HOME)
    assert audit() == []
