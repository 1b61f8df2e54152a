"""Toss counts an eleventh of any amount as VAT, unless it is told what part is free of tax."""

import pytest

from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_variant
from shop.testing.shopping import ADDRESS, place, ship
from tests.payments.sales import Sale, owed
from tests.support.order_changes import cancel_some, send_back

pytestmark = pytest.mark.parametrize("gateway", ["toss"], indirect=True)


@pytest.fixture
def buy(gateway, api, customer):
    """Two tax-free books at 15,000 and two shirts at 10,000."""

    def buy(**terms):
        book, shirt = make_variant(price=15000, taxable=False), make_variant(price=10000)
        order = place((book, 2), (shirt, 2), customer=customer, address=ADDRESS, **terms)
        gateway.pay(api, order)
        return Sale(gateway, order)

    return buy


def at_toss(sale):
    return sale.gateway.fake.payment_of(sale.payment.pk)


def cancelled(sale):
    assert owed() == []
    return [(each["cancelAmount"], each["taxFreeAmount"]) for each in at_toss(sale)["cancels"]]


@pytest.mark.parametrize(
    ("rate", "tax_free"),
    [
        (None, 30000),
        ({"country": "DE", "on_shipping": True}, 30000),
        ({"country": "DE", "on_shipping": False}, 33000),
        ({"country": "KR"}, 53000),
    ],
    ids=["no rates", "taxed shipping", "untaxed shipping", "sent where no rate applies"],
)
def test_a_payment_names_its_tax_free_part(buy, rate, tax_free):
    method = ShippingMethod.objects.create(name="Post", price=3000)
    if rate:
        TaxRate.objects.create(percent=10, included=True, **rate)
    assert at_toss(buy(shipping_method=method.pk))["taxFreeAmount"] == tax_free


def test_each_cancellation_names_the_part_of_its_own_units(buy):
    sale = buy()
    cancel_some(sale.order, line=0)
    cancel_some(sale.order, line=1)
    ship(sale.order)
    send_back(sale.order, line=0)
    assert cancelled(sale) == [(15000, 15000), (10000, 0), (15000, 15000)]


def test_an_exchanged_unit_is_as_tax_free_as_the_one_that_was_paid_for(buy):
    sale = buy()
    taxable = make_variant(product=ship(sale.order).items[0].variant.product)
    send_back(ship(send_back(sale.order, exchange_for=taxable).exchange.new_order))
    assert cancelled(sale) == [(15000, 15000)]


def test_goodwill_takes_its_share_and_the_last_refund_what_is_left(buy):
    sale = buy()
    sale.goodwill(5000)
    sale.tell_of(sale.gateway.fake.refund_in_dashboard(sale.payment.pk, 7000, tax_free=7000))
    sale.cancel()
    assert cancelled(sale) == [(5000, 3000), (7000, 7000), (38000, 20000)]


def test_a_merchant_whose_sales_are_all_taxed_can_still_refund(gateway, buy):
    gateway.fake.takes_tax_free = False
    sale = buy()
    cancel_some(sale.order, line=0)
    assert cancelled(sale) == [(15000, 0)]
