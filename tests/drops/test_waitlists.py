from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from catalog.errors import NotOnSale
from catalog.models import Product
from catalog.stock import adjust_stock
from core.errors import WrongState
from core.models import Event
from drops import services
from drops.models import Place
from drops.selectors import position_of
from inventory import services as inventory
from inventory.counters import apply_delta
from inventory.errors import OutOfStock, Shortage
from inventory.models import Operation, Stock
from inventory.strategies.base import Strategy
from orders.services import reconcile_payments
from shop.testing.factories import counters, make_product, make_variant
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place
from tests.support.candidates import all_held, join, open_raffle, serve, statuses


class KnowsNoWaitlist(Strategy):
    def reserve(self, quantities):
        apply_delta(Operation.RESERVE, quantities)


def add_units(variant, units):
    adjust_stock(variant_id=variant.pk, delta=units, reason="", actor="staff", request_id="more")


def leave(waiter):
    services.leave_waitlist(customer=waiter.customer, variant_id=waiter.variant_id)


def require_kept(variant):
    """Asks `inventory` too, because an order is sent away before it reaches the strategy."""
    with pytest.raises(OutOfStock):
        place(variant)
    with pytest.raises(Shortage), inventory.reserving_transaction([variant.stock_id]):
        inventory.reserve({variant.stock_id: 1}, cause="another", actor="test")


@pytest.mark.parametrize(("stock", "waitlist"), [(1, True), (None, True), (0, False)])
def test_one_can_wait_only_for_what_is_gone_and_has_a_waitlist(stock, waitlist):
    with pytest.raises(WrongState):
        join(make_variant(stock=stock, product=make_product(waitlist=waitlist)))
    assert (Place.objects.count(), audit()) == (0, [])


def test_a_waitlist_is_no_way_round_a_raffle():
    variant, _ = all_held()
    open_raffle(variant)
    with pytest.raises(NotOnSale):
        join(variant)


def test_joining_again_keeps_the_place_and_leaving_gives_it_up():
    variant, _ = all_held()
    first, second = join(variant), join(variant)
    assert position_of(join(variant, first.customer)) == 1
    leave(first)
    leave(first)
    assert position_of(second) == 1
    assert position_of(join(variant, first.customer)) == 2
    assert audit() == []


@pytest.mark.parametrize(
    "bring_back",
    [
        lambda variant, order: expire(order),
        lambda variant, order: cancel(order),
        lambda variant, order: cancel(pay(order)),
        lambda variant, order: add_units(variant, 1),
    ],
    ids=["expired", "cancelled", "refunded", "restocked"],
)
def test_a_unit_that_comes_back_is_kept_for_the_first_in_line(strategy, bring_back):
    variant, order = all_held(offer_seconds=5000)
    line = [join(variant), join(variant)]
    bring_back(variant, order)
    require_kept(variant)
    serve()
    assert statuses(line) == ["offered", "waiting"]
    offer = line[0].order
    assert offer.expires_at - offer.created_at == timedelta(seconds=5000)
    pay(offer)
    assert (statuses(line), audit()) == (["bought", "waiting"], [])


def test_units_are_kept_from_a_shops_own_strategy_too(settings):
    settings.SHOP_STOCK_STRATEGY = f"{__name__}.KnowsNoWaitlist"
    variant, order = all_held()
    waiter = join(variant)
    cancel(order)
    require_kept(variant)
    serve()
    assert (statuses([waiter]), audit()) == (["offered"], [])


def test_units_beyond_those_that_are_kept_can_be_ordered_at_once(strategy):
    variant, _ = all_held()
    line = [join(variant), join(variant)]
    add_units(variant, 3)
    place(variant)
    require_kept(variant)
    serve()
    assert (statuses(line), counters(variant)) == (["offered"] * 2, (4, 4, 0, 0))


def test_late_money_does_not_take_a_unit_that_is_kept(strategy):
    variant, late = all_held()
    waiter = join(variant)
    pay(late, "lost")
    expire(late)
    reconcile_payments()
    serve()
    assert (fresh(late).status, fresh(late).refunded) == ("expired", 1000)
    assert (statuses([waiter]), audit()) == (["offered"], [])


def test_an_offer_passes_down_the_line_and_then_goes_on_sale():
    variant, order = all_held()
    line = first, second = join(variant), join(variant)
    cancel(order)
    serve()
    assert join(variant, first.customer).status == "offered"
    assert statuses(line) == ["offered", "waiting"]
    expire(first.order)
    serve()
    assert statuses(line) == ["lapsed", "offered"]
    leave(second)
    assert fresh(second.order).status == "cancelled"
    assert (place(variant).status, audit()) == ("pending", [])
    assert join(variant, first.customer).pk > second.pk


def test_waiters_who_cannot_be_served_are_skipped():
    variant, bought, order = all_held(2)
    line = [join(variant, pay(bought).customer), join(variant), join(variant)]
    Product.objects.update(limit_per_customer=1)
    line[1].customer.delete()
    cancel(order)
    serve()
    assert statuses(line) == ["lost", "lost", "offered"]
    assert line[0].reason
    assert (Stock.objects.get().waiting, audit()) == (0, [])


def test_a_pause_costs_nobody_their_place():
    variant, order = all_held()
    waiter = join(variant)
    cancel(order)
    for paused, status in [(True, "waiting"), (False, "offered")]:
        Product.objects.update(paused=paused)
        serve()
        assert statuses([waiter]) == [status]


@pytest.mark.parametrize(
    "change", [{"waitlist": False}, {"status": "archived"}, {"sale_ends_at": F("created_at")}]
)
def test_a_waitlist_that_can_lead_nowhere_is_closed(change):
    variant, order = all_held()
    waiter = join(variant)
    cancel(order)
    Product.objects.update(**change)
    serve()
    assert (statuses([waiter]), Stock.objects.get().orderable, audit()) == (["lost"], 1, [])


def test_only_an_offer_that_is_still_open_gets_its_one_reminder():
    variant, _ = all_held()
    line = [join(variant), join(variant)]
    add_units(variant, 2)
    serve()
    assert statuses(line) == ["offered"] * 2
    pay(line[0].order)
    services.send_notices()
    assert not Event.objects.filter(topic="offer.reminder").exists()
    Place.objects.update(notify_at=timezone.now())
    for _ in range(2):
        services.send_notices()
    assert Event.objects.get(topic="offer.reminder").payload["id"] == line[1].pk


@pytest.mark.parametrize("count", [0, 2])
def test_the_audit_finds_a_wrong_count_of_waiters(count):
    variant, _ = all_held()
    join(variant)
    Stock.objects.update(waiting=count)
    [difference] = audit()
    assert f"waiting is {count}" in difference
