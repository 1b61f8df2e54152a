"""Who has a free unit first: a running raffle, then the waitlist, then anyone."""

from functools import partial

import pytest

from catalog.models import Product, Variant
from catalog.services import add_variant
from catalog.supply import supply_among, supply_of, supply_to_order
from drops import services
from drops.services import waitlists
from inventory import services as inventory
from inventory.errors import OutOfStock
from orders.changes.swaps import swap_variant
from orders.services import reconcile_payments
from shop.testing.factories import make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place
from tests.drops.test_waitlists import KnowsNoWaitlist, add_units, require_kept
from tests.support.candidates import all_held, close, enter, join, open_raffle, run, serve, statuses


def sold_out_with_two_waiting():
    variant, order = all_held()
    pay(order)
    return variant, [join(variant), join(variant)]


def on_the_stock_of(variant):
    """A variant of another product."""
    other = make_variant(stock=None)
    Variant.objects.filter(pk=other.pk).update(stock=variant.stock_id)
    return Variant.objects.get(pk=other.pk)


@pytest.mark.parametrize(
    "raffled", [lambda variant: variant, on_the_stock_of], ids=["own", "shared"]
)
@pytest.mark.parametrize(
    ("entrants", "left"), [(3, ["waiting", "waiting"]), (1, ["offered", "waiting"])]
)
def test_a_raffle_gets_its_units_and_the_waitlist_what_it_leaves(raffled, entrants, left):
    variant, line = sold_out_with_two_waiting()
    raffle = open_raffle(prize := raffled(variant))
    add_units(variant, 2)
    serve()
    assert statuses(line) == ["waiting", "waiting"]
    for _ in range(entrants):
        enter(raffle, prize)
    close(raffle)
    assert statuses(run(raffle)) == ["offered", "offered", "waiting"][:entrants]
    serve()
    assert (statuses(line), audit()) == (left, [])


def test_a_win_that_is_given_up_goes_to_the_next_in_rank_and_then_to_the_waitlist():
    variant, line = sold_out_with_two_waiting()
    raffle = open_raffle(variant)
    add_units(variant, 1)
    enter(raffle, variant), enter(raffle, variant)
    close(raffle)
    cancel(run(raffle)[0].order)
    serve()
    entries = run(raffle)
    assert statuses(entries) == ["lapsed", "offered"]
    cancel(entries[1].order)
    serve()
    assert (statuses(line), audit()) == (["offered", "waiting"], [])


def test_the_units_of_a_raffle_that_is_called_off_go_to_the_waitlist():
    variant, line = sold_out_with_two_waiting()
    raffle = open_raffle(variant)
    add_units(variant, 2)
    services.call_off_raffle(raffle_id=raffle.pk)
    serve()
    assert (statuses(line), audit()) == (["offered", "offered"], [])


@pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])
def test_an_offer_that_is_under_way_leaves_a_new_raffle_its_units(monkeypatch, guarded):
    variant, line = sold_out_with_two_waiting()
    add_units(variant, 1)
    lock, reserve_kept = inventory.lock_stock, inventory.reserve_kept

    def blind_to_raffles(stock_ids):
        rows = lock(stock_ids)
        for row in rows:
            row.raffled = False
        return rows

    def raffle_meanwhile(*args, **kwargs):
        in_background(partial(open_raffle, variant)).result()
        if not guarded:
            monkeypatch.setattr(inventory, "lock_stock", blind_to_raffles)
        reserve_kept(*args, **kwargs)

    monkeypatch.setattr(inventory, "reserve_kept", raffle_meanwhile)
    assert waitlists.serve_waitlists().failures == []
    assert statuses(line) == ["waiting" if guarded else "offered", "waiting"]


def test_another_product_on_the_same_stock_cannot_sell_a_raffles_units(strategy):
    other = on_the_stock_of(prize := make_variant(stock=2))
    raffle = open_raffle(prize)
    require_kept(other)
    with pytest.raises(OutOfStock, match="kept for a raffle"):
        place(other)
    for variant, available, supply in [(prize, 2, "available"), (other, 0, "sold_out")]:
        product = Product.objects.annotate(supply=supply_of()).get(variants=variant)
        [read] = product.variants.all()
        assert (read.available, product.supply, supply_among([read])) == (available, supply, supply)
    assert supply_to_order([other.product]) == ("all_held", 0)
    close(raffle)
    run(raffle)
    assert (place((other, 2)).status, audit()) == ("pending", [])


def test_a_raffles_units_are_kept_from_a_shops_own_strategy_too(settings):
    settings.SHOP_STOCK_STRATEGY = f"{KnowsNoWaitlist.__module__}.KnowsNoWaitlist"
    other = on_the_stock_of(prize := make_variant(stock=2))
    open_raffle(prize)
    require_kept(other)


def test_of_two_raffles_on_one_stock_the_last_to_finish_frees_it():
    other = on_the_stock_of(prize := make_variant(stock=2))
    first, second = open_raffle(prize), open_raffle(other)
    services.call_off_raffle(raffle_id=first.pk)
    require_kept(prize)
    services.call_off_raffle(raffle_id=second.pk)
    assert place(prize).status == "pending"


def test_a_swap_takes_only_a_size_that_the_raffle_does_not_need():
    small = make_variant(stock=1, options={"Size": "S"})
    order = pay(place(small))
    raffle = open_raffle(small)
    # A size that is added later is the raffle's too, from the next sweep.
    new = {"options": {"Size": "L"}, "price": small.price, "stock": 2}
    large = add_variant(product_id=small.product_id, actor="staff", **new)
    run(raffle)
    change = {"order_id": order.pk, "line_id": order.items[0].pk, "variant_id": large.pk}
    swap = partial(swap_variant, request_id="larger", actor="staff", **change)
    with pytest.raises(OutOfStock, match="kept for a raffle"):
        swap()
    enter(raffle, large)
    close(raffle)
    assert statuses(run(raffle)) == ["offered"]
    assert (swap()[1], raffle.status, audit()) == (True, "drawn", [])


def test_late_money_does_not_take_a_raffles_unit(strategy):
    late = place(variant := make_variant(stock=1))
    pay(late, "lost")
    expire(late)
    open_raffle(variant)
    reconcile_payments()
    assert (fresh(late).status, fresh(late).refunded, audit()) == ("expired", 1000, [])
