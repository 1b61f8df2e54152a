"""A client may retry across an upgrade, so the same request must keep the same digest."""

from django.db import connection

from catalog.stock import adjust_stock
from inventory.models import LedgerEntry
from orders import services
from orders.models import ShippingMethod
from orders.services import Line, ReturnedUnits, Terms
from shop.testing.factories import make_coupon, make_customer, make_variant
from shop.testing.shopping import pay, ship

ADDRESS = {"name": "Zoë Buyer", "line1": "1 High Street", "city": "Berlin", "country": "DE"}


def take_digests():
    """Needs an empty database, because ids are part of a request."""
    _restart_ids("orders_order", "orders_orderline")
    customer = make_customer()
    first, second = make_variant(id=1, stock=99), make_variant(id=2, stock=99)
    lines, digests = [Line(second.pk, 2), Line(first.pk, 1)], {}

    def order_both_ways(name, terms, *, coupons=("", "")):
        placed = services.place_order(
            customer=customer, request_id=name, lines=lines, terms=terms(coupons[0])
        )
        for variant_id, quantity in lines:
            services.set_cart_line(customer=customer, variant_id=variant_id, quantity=quantity)
        bought = services.check_out(
            customer=customer, request_id=f"cart-{name}", terms=terms(coupons[1])
        )
        digests[f"place_order, {name}"] = placed.order.request_digest
        digests[f"check_out, {name}"] = bought.order.request_digest
        return placed.order

    order = order_both_ways("no terms", lambda _: None)
    order_both_ways("an address", lambda _: Terms(address=ADDRESS))
    ShippingMethod.objects.create(id=1, name="Post", price=400)
    codes = [make_coupon(code=code, claimed_by=[customer]).code for code in ["One", "Two"]]
    every = {"expected_total": 2900, "address": ADDRESS, "shipping_method": 1}
    order_both_ways("every term", lambda code: Terms(coupon=code, **every), coupons=codes)

    ship(pay(order))
    for name, reason in [("no reason", {}), ("a reason", {"reason": "Trop serré"})]:
        made, _ = services.request_return(
            customer=customer, order_id=1, request_id=name, lines=[ReturnedUnits(1, 1)], **reason
        )
        digests[f"request_return, {name}"] = made.request_digest

    adjust_stock(variant_id=1, delta=5, reason="Found", actor="ann@example.com", request_id="a-1")
    digests["adjust_stock"] = LedgerEntry.objects.get(reason="Found").cause
    return digests


def _restart_ids(*tables):
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), 1, false)", [table])
