"""`audit` against damage to draws, offers and limits, and against what only looks like damage."""

import pytest
from allauth.account.models import EmailAddress
from django.db.models import F

from catalog.models import Product
from drops.models import Entry, Place, Raffle
from drops.services import run_raffles
from operations.audit import find_differences
from orders.cart.guest_accounts import join_guest_orders
from orders.models import Order
from orders.services import reconcile_payments
from privacy.erasing import erase_own_account
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.shopping import cancel, expire, fresh, pay, place
from tests.support.candidates import (
    all_held,
    close,
    closed_raffle,
    enter,
    join,
    open_raffle,
    run,
    serve,
)
from tests.support.guests import place_as_guest
from tests.support.migrating import migrated_back_to
from tests.support.order_changes import swap


def found():
    return {difference.check for difference in find_differences()}


def change(row, **values):
    type(row).objects.filter(pk=row.pk).update(**values)


@pytest.fixture(params=["running", "finished"])
def entries(request):
    """Two winners and two losers, the best first."""
    raffle, _variant = closed_raffle(units=2, entries=4)
    ranked = run(raffle)
    if request.param == "finished":
        for entry in ranked[:2]:
            pay(entry.order)
        ranked = run(raffle)
    assert found() == set()
    return ranked


def test_reversed_ranks_are_found(entries):
    Entry.objects.update(rank=5 - F("rank"))
    assert "raffle_rank" in found()


def test_a_seed_that_changed_after_the_draw_is_found(entries):
    Raffle.objects.update(secret_seed="0" * 64)
    assert "raffle_seed" in found()


def test_a_seed_that_changed_before_the_draw_is_found_before_and_after_it():
    raffle, _variant = closed_raffle(units=1, entries=2)
    change(raffle, secret_seed="0" * 64)
    assert found() == {"raffle_seed"}
    run(raffle)
    assert found() == {"raffle_seed"}


def test_a_win_that_was_moved_to_a_loser_is_found(entries):
    winner, loser = entries[0], entries[3]
    change(winner, stage=loser.stage, order=None)
    change(loser, stage="offered", order=winner.order)
    change(winner.order, customer=loser.customer)
    assert found() == {"raffle_winner"}


def test_a_ticket_that_was_deleted_after_the_draw_is_found(entries):
    entries[3].delete()
    assert found() == {"raffle_tickets"}


def test_a_winning_ticket_that_changed_hands_is_found(entries):
    winner, loser = entries[0], entries[3]
    for mine, theirs in ((winner, loser), (loser, winner)):
        change(mine, ticket=theirs.ticket, rank=theirs.rank)
    assert "raffle_tickets" in found()


def test_a_win_that_another_customer_owns_is_found(entries):
    change(entries[0].order, customer=make_customer())
    assert found() == {"offer_owner"}


def test_one_order_for_two_entries_is_found(entries):
    change(entries[2], stage="offered", order=entries[0].order)
    assert "offer_order" in found()


def test_an_order_on_an_entry_that_lost_is_found(entries):
    change(entries[0], stage="lost")
    assert found() == {"offer_order"}


def test_an_entry_that_still_waits_in_a_finished_raffle_is_found():
    raffle, _variant = closed_raffle(units=1, entries=2)
    pay(run(raffle)[0].order)
    change(run(raffle)[1], stage="waiting")
    assert found() == {"raffle_winner"}


@pytest.fixture
def offered():
    variant, hold = all_held()
    waiting = join(variant)
    cancel(hold)
    serve()
    assert found() == set()
    return Place.objects.get(pk=waiting.pk)


def test_an_offer_that_another_customer_owns_is_found(offered):
    change(offered.order, customer=make_customer())
    assert found() == {"offer_owner"}


def test_an_offer_of_another_size_is_found_unless_it_was_swapped(offered):
    other = make_variant(product=offered.variant.product)
    change(offered, variant=other)
    assert found() == {"offer_goods"}
    change(offered, variant=offered.variant)
    swap(pay(offered.order), other)
    assert found() == set()


def test_winners_who_lapse_are_passed_over_or_are_erased_raise_no_alarm():
    variant = make_variant(stock=2)
    has_one = pay(place(variant)).customer
    raffle = open_raffle(variant)
    for customer in [has_one, *(make_customer() for _ in range(4))]:
        enter(raffle, variant, customer)
    change(variant.product, limit_per_customer=1)
    close(raffle)
    run(raffle)
    while offer := Order.objects.filter(status="pending").first():
        expire(offer)
        run(raffle)
        assert found() == set()
    for entry in Entry.objects.exclude(customer=has_one):
        erase_own_account(entry.customer)
        assert found() == set()


def test_a_winner_whose_order_keeps_failing_raises_no_alarm(monkeypatch):
    raffle, variant = closed_raffle(units=2, entries=2)

    def crash_on_the_best(customer, order, items):
        assert customer != Entry.objects.get(rank=1).customer

    monkeypatch.setattr("orders.placing.prepare.apply_rules", crash_on_the_best)
    best, second = run(raffle)
    assert (best.stage, second.stage, found()) == ("waiting", "offered", set())
    pay(second.order)
    change(variant.product, status=Product.Status.ARCHIVED)
    run_raffles()
    assert (Entry.objects.get(rank=1).stage, found()) == ("lost", set())


def test_a_draw_of_a_released_shop_is_checked_from_the_upgrade_on(entries):
    commitment = Raffle.objects.get().commitment
    with migrated_back_to(("drops", "0004_translated_names")):
        pass
    assert (Raffle.objects.get().commitment, found()) == (commitment, set())
    entries[3].delete()
    assert found() == {"raffle_tickets"}


def limited(**limits):
    return make_variant(product=make_product(**(limits or {"limit_per_customer": 1})))


def test_a_customer_over_a_limit_is_found():
    variant = limited()
    first, second = pay(place(variant)), place(make_variant(product=variant.product))
    change(second, customer=first.customer)
    assert found() == {"customer_limit"}


def test_an_expired_order_that_came_back_over_a_limit_is_found():
    variant = limited()
    expire(first := place(variant))
    place(variant, customer=first.customer)
    change(first, status="pending")
    assert "customer_limit" in found()


def test_an_order_over_its_limit_is_found():
    variant = limited(limit_per_order=2)
    place((variant, 2)).lines.update(quantity=3)
    assert "order_limit" in found()


@pytest.mark.parametrize("before", [None, 5])
def test_a_limit_that_was_set_or_lowered_later_raises_no_alarm(before):
    variant = limited(limit_per_customer=before, limit_per_order=before)
    place((variant, 2), customer=place((variant, 3)).customer)
    change(variant.product, limit_per_customer=1, limit_per_order=1)
    assert found() == set()


def test_late_money_under_a_limit_that_was_raised_raises_no_alarm():
    variant = limited()
    late = pay(place(variant), "lost")
    expire(late)
    place(variant, customer=late.customer)
    change(variant.product, limit_per_customer=2)
    reconcile_payments()
    assert (fresh(late).status, found()) == ("paid", set())


def test_guests_orders_that_joined_an_account_raise_no_alarm():
    variant, account = limited(limit_per_customer=1, buyers="anyone"), make_customer()
    pay(place_as_guest(variant, email=account.email))
    place(variant, customer=account)
    pay(place_as_guest(variant, email=account.email))
    EmailAddress.objects.create(user=account, email=account.email, verified=True, primary=True)
    join_guest_orders(account=account)
    assert (account.orders.count(), found()) == (3, set())


def test_the_orders_of_people_who_are_gone_are_not_one_customers():
    variant = limited()
    for order in [pay(place(variant)), pay(place(variant))]:
        order.customer.delete()
    assert found() == set()


def test_a_released_shops_orders_are_checked_where_they_kept_to_the_limit():
    variant = limited(limit_per_customer=5)
    place((variant, 3))
    first, second = place(variant), place(variant)
    change(variant.product, limit_per_customer=1)
    with migrated_back_to(("orders", "0018_hoards")):
        pass
    assert found() == set()
    change(second, customer=first.customer)
    assert found() == {"customer_limit"}
