"""Swaps, cancelled units and exchanges, where raffles and waitlists want the same stock."""

import pytest

from core.errors import ShopError
from drops.selectors import drawn_entries
from orders import services
from shop.testing.factories import counters, make_product, make_variant
from shop.testing.shopping import audit, cancel, pay, place, ship
from tests.support.candidates import all_held, closed_raffle, join, run, serve, statuses

BY_STAFF = {"request_id": "k", "actor": "staff"}


def swap(order, variant):
    line_id = order.items[0].pk
    services.swap_variant(order_id=order.pk, line_id=line_id, variant_id=variant.pk, **BY_STAFF)


def cancel_one(order, _variant=None):
    lines = [services.LineUnits(order.items[0].pk, 1)]
    services.cancel_units(order_id=order.pk, lines=lines, **BY_STAFF)


def exchange(order, variant):
    line_id = ship(order).items[0].pk
    return_, _ = services.open_return(
        order_id=order.pk,
        lines=[services.ReturnedUnits(line_id, 1)],
        exchanges={line_id: variant.pk},
        **BY_STAFF,
    )
    services.approve_return(return_id=return_.pk, restock=True, actor="staff")


each_change = pytest.mark.parametrize(
    ("change", "outcome"), [(swap, "bought"), (exchange, "bought"), (cancel_one, "lapsed")]
)


@each_change
def test_the_unit_that_a_winner_gives_back_goes_to_the_next_in_rank(change, outcome):
    raffle, variant = closed_raffle(units=1, entries=3)
    change(pay(run(raffle)[0].order), make_variant(product=variant.product))
    assert statuses(run(raffle)) == [outcome, "offered", "waiting"]
    # The published tickets keep the sizes that were drawn.
    assert {entry.variant for entry in drawn_entries(raffle)} == {variant}
    assert audit() == []


@each_change
def test_the_unit_that_a_waiter_gives_back_is_kept_for_the_next_in_line(change, outcome):
    variant, order = all_held()
    line = [join(variant) for _ in "ABC"]
    cancel(order)
    serve()
    statuses(line)
    change(pay(line[0].order), make_variant(product=variant.product))
    with pytest.raises(ShopError) as refusal:
        place(variant)
    serve()
    assert (refusal.value.code, audit()) == ("out_of_stock", [])
    assert statuses(line) == [outcome, "offered", "waiting"]


def test_one_cancelled_unit_of_several_reaches_the_waitlist():
    variant = make_variant(stock=2, product=make_product(waitlist=True))
    order = pay(place((variant, 2)))
    line = [join(variant) for _ in "AB"]
    cancel_one(order)
    serve()
    assert (statuses(line), audit()) == (["offered", "waiting"], [])


@pytest.mark.parametrize("change", [swap, exchange])
def test_nobody_changes_into_a_unit_that_is_kept_for_the_waitlist(change):
    wanted, hold = all_held()
    order, line = pay(place(make_variant(product=wanted.product))), [join(wanted)]
    cancel(hold)
    with pytest.raises(ShopError) as refusal:
        change(order, wanted)
    serve()
    assert (refusal.value.code, statuses(line)) == ("out_of_stock", ["offered"])
    assert (counters(wanted), audit()) == ((1, 1, 0, 0), [])


@pytest.mark.parametrize("change", [swap, cancel_one])
def test_an_offer_cannot_be_changed_before_it_is_paid(change):
    raffle, variant = closed_raffle(units=1, entries=2)
    with pytest.raises(ShopError) as refusal:
        change(run(raffle)[0].order, make_variant(product=variant.product))
    assert (refusal.value.code, statuses(run(raffle))) == ("wrong_state", ["offered", "waiting"])
