"""What the upgrade makes of replacements from the time when they stood for no paid line."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F

from orders.after_sale import Share
from orders.changes import cancel_units
from orders.models import Cancellation, Order, OrderLine, Return, ShippingMethod
from shop.testing.factories import make_coupon, make_variant
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.support import order_changes as changes
from tests.support.addresses import BERLIN

MIGRATION = import_module("orders.migrations.0020_tie_earlier_replacements").Migration


def forget_ties():
    """From here on replacements are worth nothing, and write nothing off."""
    OrderLine.objects.update(paid_line=None, replaced_line=None, lost_quantity=0)


def upgrade():
    forget_ties()
    for model in (Return, Cancellation):
        model.objects.update(paid_order=F("order"))
    for step in MIGRATION.operations:
        step.code(apps, None)
    assert audit() == []


def notes(order):
    return " ".join(order.staffnotes.values_list("text", flat=True))


def exchanged(order, size, units=1):
    return ship(changes.send_back(order, units, exchange_for=size).exchange.new_order)


def test_returns_that_wait_become_worth_what_was_paid_to_the_cent(customer):
    large, larger = changes.sizes(9, 9)
    code = make_coupon(claimed_by=[customer], amount_off=1000).code
    order = ship(pay(place((large, 3), customer=customer, coupon=code)))
    changes.send_back(order)
    new = exchanged(order, larger, 2)
    forget_ties()
    waiting = [changes.ask_return(new)[0] for _ in range(2)]
    assert [each.amount for each in waiting] == [0, 0]
    upgrade()
    for each in waiting:
        changes.approve(each)
    assert (changes.refunds(order), notes(order), audit()) == ([667, 667, 666], "", [])


def test_a_unit_that_came_back_for_nothing_is_listed_and_the_other_keeps_its_worth(capsys):
    large, larger = changes.sizes(9, 9)
    order = ship(pay(place((large, 2))))
    new = exchanged(order, larger, 2)
    forget_ties()
    changes.send_back(new)
    upgrade()
    assert f"Goods of order {new.pk} were returned or cancelled" in notes(order)
    assert f"Order {order.pk}: {notes(order)}" in capsys.readouterr().out
    changes.send_back(new)
    assert (changes.refunds(order), audit()) == ([1000], [])


@pytest.mark.parametrize("first_cancelled", [False, True])
def test_of_two_reships_of_one_unit_only_one_stands_for_it(first_cancelled):
    [large] = changes.sizes(9)
    order = ship(pay(place(large)))
    first, _ = changes.reship(order, large)
    forget_ties()
    if first_cancelled:
        changes.cancel_rest(first)
    second, _ = changes.reship(order, large)
    upgrade()
    tied, listed = (second, first) if first_cancelled else (first, second)
    assert f"rder {listed.pk} " in notes(order)
    changes.cancel_rest(listed)
    assert changes.refunds(order) == []
    changes.cancel_rest(tied)
    assert (changes.refunds(order), audit()) == ([1000], [])


def test_postage_that_was_kept_is_listed(monkeypatch):
    method = ShippingMethod.objects.create(name="Post", price=500)
    goods = make_variant(), make_variant(requires_shipping=False)
    order = pay(place(*goods, address=BERLIN, shipping_method=method.pk))
    monkeypatch.setattr(cancel_units, "_worth", lambda *_: Share(1000, 0))
    changes.cancel_some(order)
    upgrade()
    assert ("shipping was kept" in notes(order), changes.refunds(order)) == (True, [1000])


def test_what_waits_with_no_money_behind_it_is_flagged():
    [large] = changes.sizes(9)
    refunded, partly_refunded, disputed = (pay(place(large)) for _ in range(3))
    changes.refund(refunded, 1000)
    changes.refund(partly_refunded, 999)
    waiting, _ = changes.reship(ship(disputed), large)
    Order.objects.update(flag="")
    Order.objects.filter(pk=disputed.pk).update(flag="disputed")
    upgrade()
    flags = [fresh(each).flag for each in (refunded, partly_refunded, waiting)]
    assert flags == ["refunded", "", "disputed"]
