"""Planted damage in an order that has been through every change."""

import pytest
from django.db import connection

from operations.audit import find_differences
from shop.testing.shopping import audit, cancel, pay, place
from tests.support import order_changes as changes
from tests.support.addresses import BERLIN
from tests.support.held_offers import charge_for_delivery

DAMAGE = {
    "order_units": [
        "UPDATE orders_shipmentline SET quantity = 1",
        "DELETE FROM orders_shipmentline",
        "UPDATE orders_cancellationline SET quantity = 2",
        "UPDATE orders_orderline SET returned_quantity = 0",
        "UPDATE orders_orderline SET cancelled_quantity = 0 WHERE quantity = 1",
        "UPDATE orders_order SET status = 'shipped' WHERE status = 'packing'",
        "UPDATE orders_order SET status = 'paid' WHERE status = 'packing'",
        "UPDATE orders_order SET status = 'paid' WHERE status = 'cancelled'",
    ],
    "stock_orders": [
        "UPDATE orders_orderline SET stock_id = (SELECT min(id) FROM inventory_stock)",
        "UPDATE orders_orderline SET cancelled_quantity = 0 WHERE quantity > 1",
        "UPDATE orders_return SET restocked = false",
    ],
    "order_money": [
        "UPDATE orders_goodwillrefund SET amount = amount + 1",
        "DELETE FROM orders_goodwillrefund",
        "UPDATE orders_cancellationline SET amount = amount - 1",
        "UPDATE payments_refund SET amount = 9000 WHERE cause LIKE 'goodwill%'",
        "UPDATE orders_order SET total = 1 WHERE origin = 'reship'",
    ],
    "order_tax": ["UPDATE payments_refund SET tax = 900 WHERE cause LIKE 'goodwill%'"],
    "order_returns": [
        "DELETE FROM orders_replacement",
        "UPDATE orders_returnline SET exchange_for_id = NULL",
    ],
}


@pytest.mark.parametrize(
    ("check", "damage"), [(check, each) for check in DAMAGE for each in DAMAGE[check]]
)
def test_planted_damage_is_named(check, damage):
    large, larger = changes.sizes(20, 20)
    cancel(pay(place(large)))
    post, _courier = charge_for_delivery()
    order = pay(place((large, 6), address=BERLIN, shipping_method=post.pk))
    changes.swap(order, larger)
    changes.refund(order, 700)
    changes.cancel_some(order)
    changes.ship_some(order, 3)
    changes.send_back(order)
    changes.send_back(order, exchange_for=large)
    changes.reship(order, larger)
    assert audit() == []
    with connection.cursor() as cursor:
        cursor.execute(damage)
    found = find_differences()
    assert check in {difference.check for difference in found}
    assert sorted(audit()) == sorted(map(str, found))  # The tests' quicker audit misses nothing.
