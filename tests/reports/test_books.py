"""Units, times and money, which come from the books."""

from datetime import timedelta

import pytest
from django.utils import timezone

from drops.services import update_drop
from orders import services
from orders.models import ShippingMethod, TaxRate
from reports.sales import Sale
from reports.selectors import earlier_drops
from shop.testing.factories import make_variant
from shop.testing.shopping import ADDRESS, cancel, expire, fresh, pay, place, ship
from tests.reports.support import be_refused, column, drop_again, report
from tests.support.database import statements
from tests.support.drops import drop_of
from tests.support.guests import place_as_guest
from tests.support.order_changes import (
    ask_return,
    cancel_rest,
    cancel_some,
    refund,
    reship,
    send_back,
    sizes,
)
from tests.support.reversals import close_dispute, dispute, refund_at_the_gateway


@pytest.fixture
def mixed():
    """Two units of the drop at 20.00, other goods at 50.00, and 10.00 of shipping."""
    tee, other_size = sizes(5, 5, price=2000)
    drop, method = drop_of(tee), ShippingMethod.objects.create(name="Post", price=1000)
    other_goods = make_variant(price=5000)
    order = pay(place((tee, 2), other_goods, address=ADDRESS, shipping_method=method.pk))
    assert order.total == 10_000
    return drop, order, tee, other_size


def lose_dispute(order, amount=None):
    dispute(order, amount)
    close_dispute(order, "lost")


def return_refunded_outside(order):
    return_, _created = ask_return(ship(order))
    refund_at_the_gateway(order, 2000)
    services.approve_return(
        return_id=return_.pk, restock=True, actor="staff", already_refunded=True
    )


CHANGES = {
    "nothing": (lambda order: None, 2, 4000),
    "a unit is cancelled": (cancel_some, 1, 2000),
    "the other goods are cancelled": (lambda order: cancel_some(order, line=1), 2, 4000),
    "all is cancelled": (cancel_rest, 0, 0),
    "a unit is returned": (lambda order: send_back(ship(order)), 1, 2000),
    "a return waits": (lambda order: ask_return(ship(order)), 2, 4000),
    "the other goods are returned": (lambda order: send_back(ship(order), line=1), 2, 4000),
    "a return was refunded at the gateway": (return_refunded_outside, 1, 2000),
    "a tenth goes back as goodwill": (lambda order: refund(order, 1000), 2, 3600),
    "a dispute is open": (dispute, 2, 4000),
    "a dispute is won": (lambda order: (dispute(order), close_dispute(order, "won")), 2, 4000),
    "a dispute is lost": (lose_dispute, 2, 0),
    "half of what was kept is disputed": (
        lambda order: (cancel_some(order), lose_dispute(order, 4000)),
        1,
        1000,
    ),
}


@pytest.mark.parametrize(("change", "sold", "revenue"), CHANGES.values(), ids=CHANGES)
def test_net_revenue_is_that_of_the_drops_own_goods(mixed, change, sold, revenue):
    drop, order, tee, _other_size = mixed
    change(order)
    for figures in (report(drop), report(tee)):
        assert (figures.sold, figures.net_revenue) == (sold, revenue)


def test_replacements_belong_to_the_drop_that_was_paid(mixed):
    drop, order, tee, other_size = mixed
    ship(order)
    second = drop_again(drop, tee)
    reship(order, tee)
    exchange = send_back(fresh(order), exchange_for=other_size).exchange.new_order
    assert (column(drop, "sold"), report(drop).net_revenue) == ([1, 1], 4000)
    send_back(ship(exchange))
    assert (column(drop, "sold"), report(drop).net_revenue) == ([1, 0], 2000)
    assert report(drop).funnel.ordered == 1
    assert (report(second).sold, report(second).funnel.ordered) == (0, 0)


def test_revenue_is_what_was_charged_with_tax_and_only_once_paid():
    TaxRate.objects.create(country="DE", percent=10)
    variant = make_variant(price=1000, requires_shipping=False)
    paid, _unpaid = pay(place(variant, address=ADDRESS)), place(variant, address=ADDRESS)
    assert report(variant).net_revenue == paid.total == 1100


def test_a_product_taken_out_of_a_drop_keeps_what_it_sold_there():
    leaving, staying = make_variant(), make_variant()
    drop = drop_of(leaving, staying)
    pay(place(leaving))
    update_drop(drop_id=drop.pk, products=[staying.product_id])
    assert (column(drop, "variant"), column(drop, "sold")) == ([staying.pk, leaving.pk], [0, 1])


def test_a_size_sells_out_when_its_last_unit_is_taken_for_good(time_machine):
    time_machine.move_to(opening := timezone.now(), tick=False)
    variant, uncounted = sizes(2, None)
    drop = drop_of(variant)
    first = pay(place(variant, uncounted))
    assert column(drop, "sold_out_at") == [None, None]
    time_machine.shift(30)
    hold = place(variant)
    assert column(drop, "seconds_to_sell_out") == [30, None]
    expire(hold)
    assert column(drop, "sold_out_at") == [None, None]
    time_machine.shift(60)
    last = place(variant)
    time_machine.shift(60)
    pay(last)
    cancel(first)
    assert column(drop, "sold_out_at") == [opening + timedelta(seconds=90), None]


def test_buyers_are_new_or_returning_and_have_a_country_and_a_source(customer):
    before, variant = make_variant(), make_variant()
    pay(place(before, customer=customer))
    pay(place_as_guest(before))
    drop = drop_of(variant)
    for _ in range(2):
        pay(place(variant, customer=customer, address=ADDRESS, metadata={"utm_source": "Mail"}))
    pay(place_as_guest(variant))
    pay(place(before, customer=pay(place(variant, address=ADDRESS)).customer))
    place(variant, address=ADDRESS)
    figures = report(drop)
    assert (figures.funnel.ordered, figures.new_buyers, figures.returning_buyers) == (4, 1, 2)
    assert figures.countries == [("DE", 2), ("", 1)]
    assert figures.sources == [("mail", 1), ("", 2)]


def test_made_up_sources_are_put_together(monkeypatch):
    monkeypatch.setattr("reports.selectors.MOST_SOURCES", 1)
    variant = make_variant()
    for source in ("a", "b", "b", {"odd": 1}):
        pay(place(variant, metadata={"utm_source": source}))
    assert report(variant).sources == [("b", 2), (None, 2)]


def test_earlier_drops_stand_beside_it_and_are_worked_out_once():
    variant = make_variant(stock=1)
    first = drop_of(variant)
    pay(place(variant))
    be_refused(variant)
    second = drop_again(first, variant)
    sale = Sale.of_drop(second)
    assert earlier_drops(sale) == [(first.pk, "Summer", first.starts_at, 1, 1, 0, 1, 1000)]
    with statements() as sql:
        earlier_drops(sale)
    assert len(sql) == 1
    assert earlier_drops(Sale.of_drop(first)) == []
