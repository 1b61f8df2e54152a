"""One order with a promotion, a price rule, a coupon, free shipping and a set."""

import pytest
from django.core import mail

from core.outbox.delivering import deliver_to_handlers
from core.outbox.dispatching import dispatch_events
from orders import services
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_coupon, make_set, make_variant
from shop.testing.shopping import audit, fresh, pay, place, ship
from spreadsheets.orders import export_orders
from tests.support import order_changes as changes
from tests.support.addresses import SEOUL
from tests.support.promotions import make_promotion


def a_cent_off(draft):
    for line in draft.lines:
        line.unit_price -= 1


@pytest.fixture
def order(customer, settings):
    """Three sets at 25.00 and a cap at 20.00. Only the sets are promoted and have the coupon."""
    settings.SHOP_PRICE_RULES = [f"{__name__}.a_cent_off"]
    TaxRate.objects.create(country="KR", percent=10, on_shipping=True)
    post = ShippingMethod.objects.create(name="Post", price=500)
    album, card, cap = (make_variant(price=price, stock=20) for price in (2000, 300, 2000))
    box = make_set((album, 2), (card, 3), price=2500)
    make_promotion(box)
    make_promotion(album, percent_off=50)
    terms = {"percent_off": 10, "free_shipping": True, "covers_everything": False}
    make_coupon(claimed_by=[customer], code="BOX", **terms).products.add(box.product)
    delivery = {"address": SEOUL, "shipping_method": post.pk}
    yield fresh(pay(place((box, 3), cap, customer=customer, coupon="box", **delivery)))
    assert audit() == []


def test_the_coupon_comes_off_what_the_promotion_and_the_rule_leave(order):
    box, cap = order.ordered_lines
    assert [(box.unit_price, box.discount), (cap.unit_price, cap.discount)] == [
        (1999, 600),
        (1999, 0),
    ]
    assert (order.subtotal, order.shipping, order.tax, order.total) == (7996, 0, 740, 8136)


def test_the_receipt_and_the_export_have_the_same_sums(order):
    dispatch_events()
    deliver_to_handlers()
    [receipt] = [each.body for each in mail.outbox if each.to == [order.email]]
    for row in ["Coupon BOX: -$6.00", "Post, free with coupon BOX: $0.00", "Total: $81.36"]:
        assert row in receipt
    header, *rows = export_orders()
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    names = ["line_discount", "discount", "shipping", "line_total", "total"]
    sums = [100 * sum(filter(None, columns[name])) for name in names]
    assert (sums, set(columns["coupon"])) == ([600, 600, 0, 8136, 8136], {"BOX"})


def test_giving_it_all_back_bit_by_bit_refunds_just_what_was_paid(order):
    def one_set(key):
        lines = [services.LineUnits(order.set_lines[0].pk, 1)]
        return {"order_id": order.pk, "request_id": key, "actor": "staff", "lines": lines}

    services.cancel_units(**one_set("cancel"))
    changes.cancel_some(order, 1)
    ship(order)
    changes.approve(services.open_return(**one_set("return"))[0])
    for index, line in enumerate(fresh(order).items):
        if left := line.shipped_quantity - line.returned_quantity:
            changes.send_back(order, left, line=index)
    assert sum(changes.refunds(order)) == order.total
