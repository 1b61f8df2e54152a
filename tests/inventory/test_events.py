from functools import partial

import pytest
from django.db import transaction
from django.db.models import F

from catalog.stock import adjust_stock
from core.models import Delivery, Event, WebhookEndpoint
from core.outbox import publish
from core.outbox.dispatching import dispatch_events
from inventory import services as inventory
from inventory.models import Stock
from inventory.strategies import BUILT_IN
from inventory.strategies.base import Strategy
from orders import services
from shop.testing.factories import counters, make_customer, make_variant
from shop.testing.racing import race, tally
from shop.testing.shopping import cancel, expire, pay, place, ship
from tests.support.database import statements

SOLD_OUT, AVAILABLE = "stock.sold_out", "stock.available"


class OwnStrategy(Strategy):
    def reserve(self, quantities):
        for pk, units in sorted(quantities.items()):
            Stock.objects.filter(pk=pk).update(reserved=F("reserved") + units)


def events():
    return Event.objects.filter(topic__startswith="stock.").order_by("created_at", "pk")


def told():
    return [(event.topic, event.payload["available"]) for event in events()]


def adjust(variant, delta):
    adjust_stock(variant_id=variant.pk, delta=delta, reason="Count", actor="a", request_id=delta)


@pytest.mark.parametrize("name", [*BUILT_IN, f"{__name__}.OwnStrategy"])
def test_only_the_crossings_are_announced(settings, name):
    settings.SHOP_STOCK_STRATEGY = name
    variant = make_variant(stock=4)
    first, second = place(variant), place((variant, 2))
    assert told() == []

    ship(pay(place(variant)))
    assert told() == [(SOLD_OUT, 0)]

    expire(second)
    cancel(first)
    assert told() == [(SOLD_OUT, 0), (AVAILABLE, 2)]


def test_a_crowd_sells_out_once(strategy, either_way):
    variant = make_variant(stock=5)
    assert tally(race([partial(place, variant)] * 12)) == {"ok": 5, "out_of_stock": 7}
    assert told() == [(SOLD_OUT, 0)]


def test_announcing_costs_an_order_no_statement():
    variant, costs = make_variant(stock=2), []
    for customer in [make_customer(), make_customer()]:
        with statements() as sql:
            place(variant, customer=customer)
        costs.append(len(sql))
    assert (told(), costs[1]) == ([(SOLD_OUT, 0)], costs[0])


def test_every_variant_of_a_shared_row_is_named():
    one = make_variant(stock=0, sku="A")
    other = make_variant(stock=one.stock, sku="B")

    adjust(one, 3)

    assert [event.payload for event in events()] == [
        {"variant": each.pk, "product": each.product_id, "sku": each.sku, "available": 3}
        for each in (one, other)
    ]


def test_an_order_that_is_undone_announces_nothing():
    variant = make_variant(stock=1)
    with transaction.atomic():
        place(variant)
        transaction.set_rollback(True)
    assert told() == []


@pytest.mark.parametrize("shared", [True, False])
def test_a_swap_announces_only_where_it_ends(shared):
    old = make_variant(stock=1)
    new = make_variant(product=old.product, stock=old.stock if shared else 1)
    order = pay(place(old))
    Event.objects.all().delete()

    services.swap_variant(
        order_id=order.pk, request_id="k", line_id=order.items[0].pk, variant_id=new.pk, actor="a"
    )

    assert sorted(told()) == ([] if shared else [(AVAILABLE, 1), (SOLD_OUT, 0)])
    assert counters(new) == (1, 0, 1, 0)


def test_units_kept_for_a_waitlist_are_not_announced():
    variant = make_variant(stock=0)
    with transaction.atomic():
        inventory.start_waiting(variant.stock_id)
    adjust(variant, 1)
    assert told() == []

    adjust(variant, 2)
    adjust(variant, -1)
    with transaction.atomic():
        inventory.reserve_kept({"order:1": {variant.stock_id: 1}}, actor="a")
    assert told() == [(AVAILABLE, 2)]


def test_an_endpoint_gets_only_the_topics_that_it_names(settings):
    plain = WebhookEndpoint.objects.create(url="https://plain.example/", topics=["order.paid"])
    asking = WebhookEndpoint.objects.create(url="https://erp.example/", topics=[SOLD_OUT])
    with transaction.atomic():
        for topic in settings.SHOP_EVENT_HANDLERS:
            publish(topic, {})

    dispatch_events()

    def topics_for(endpoint):
        return {each.event.topic for each in Delivery.objects.filter(endpoint=endpoint)}

    assert topics_for(plain) == {"order.paid"}
    assert topics_for(asking) == {SOLD_OUT}
