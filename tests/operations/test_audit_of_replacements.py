"""Planted damage in a chain of replacements, and in postage that was not used."""

import pytest
from django.db import connection

from operations.audit import find_differences
from orders.after_sale import Share
from orders.changes import cancel_units, return_requests
from orders.models import ShippingMethod
from shop.testing.factories import make_variant
from shop.testing.shopping import audit, pay, place, ship
from tests.support import order_changes as changes
from tests.support.addresses import BERLIN

RESHIPPED = "order_id IN (SELECT id FROM orders_order WHERE origin = 'reship')"
DAMAGE = {
    "a reship of nothing": f"DELETE FROM orders_orderline WHERE {RESHIPPED}",
    "a reship of too many": f"UPDATE orders_orderline SET quantity = 2 WHERE {RESHIPPED}",
    "a reship of no order": "DELETE FROM orders_replacement WHERE for_return_id IS NULL",
    "a reship of another order": "UPDATE orders_replacement SET order_id = paid_order_id",
    "nothing written off": "UPDATE orders_orderline SET lost_quantity = 0",
    "no paid line": "UPDATE orders_orderline SET paid_line_id = NULL",
    "a free paid line": "UPDATE orders_orderline SET paid_line_id = replaced_line_id",
    "a free paid order": "UPDATE orders_replacement SET paid_order_id = order_id",
    "an exchange called a reship": "UPDATE orders_order SET origin = 'reship' WHERE origin <> ''",
    "a flag left behind": "UPDATE orders_order SET flag = 'disputed' WHERE origin = ''",
}


def exchanged():
    large, larger = changes.sizes(9, 9)
    order = ship(pay(place((large, 2))))
    return ship(changes.send_back(order, 2, exchange_for=larger).exchange.new_order), larger


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_replacement_that_stands_for_no_paid_unit_is_named(damage):
    changes.reship(*exchanged())
    assert audit() == []
    with connection.cursor() as cursor:
        cursor.execute(DAMAGE[damage])
    assert "order_replacements" in {difference.check for difference in find_differences()}


@pytest.mark.parametrize("amount", [0, 1002])
@pytest.mark.parametrize("way", ["returned", "cancelled"])
def test_a_replacement_that_went_back_for_another_price_is_named(monkeypatch, way, amount):
    order, larger = exchanged()
    for module in (return_requests, cancel_units):
        monkeypatch.setattr(
            module, "shares_of", lambda _, units: dict.fromkeys(units, Share(amount, 0))
        )
    if way == "returned":
        changes.send_back(order)
    else:
        changes.cancel_rest(changes.reship(order, larger)[0])
    [found] = audit()
    assert f"amount is {amount}, which is not what was paid" in found


def test_shares_that_are_each_a_cent_too_large_are_named(monkeypatch):
    order, _larger = exchanged()
    monkeypatch.setattr(
        return_requests, "shares_of", lambda _, units: dict.fromkeys(units, Share(1001, 0))
    )
    for _ in range(2):
        changes.ask_return(order)
    [found] = audit()
    assert "has a total of 2000, but 2 units took 2002" in found


@pytest.mark.parametrize(("shirts", "refunded"), [(1, 1000), (2, 1500)], ids=["kept", "given"])
def test_postage_that_was_wrongly_kept_or_given_back_is_named(monkeypatch, shirts, refunded):
    method = ShippingMethod.objects.create(name="Post", price=500)
    goods = (make_variant(), shirts), make_variant(requires_shipping=False)
    order = pay(place(*goods, address=BERLIN, shipping_method=method.pk))
    monkeypatch.setattr(cancel_units, "_worth", lambda *_: Share(refunded, 0))
    changes.cancel_some(order)
    [found] = audit()
    assert "unused shipping" in found
