import pytest

from core.errors import Invalid
from coupons.errors import CouponNotUsable
from coupons.services import create_coupon, update_coupon
from orders import services
from orders.models import Order, ShippingMethod, Surcharge, TaxRate
from orders.selectors import claims_of
from payments.models import Refund
from shop.testing.factories import make_coupon, make_variant
from shop.testing.shopping import audit, fresh, pay, place, ship
from tests.support.addresses import JEJU, SEOUL
from tests.support.order_changes import cancel_rest, redirect, send_back


@pytest.fixture(autouse=True)
def post_():
    TaxRate.objects.create(country="KR", percent=10, on_shipping=True)
    method = ShippingMethod.objects.create(name="Post", price=500)
    Surcharge.objects.create(
        method=method, country="KR", postal_from="63000", postal_to="63644", amount=300
    )
    return method


@pytest.fixture
def coupon(customer):
    return make_coupon(claimed_by=[customer], code="SHIP", amount_off=None, free_shipping=True)


@pytest.fixture
def buy(customer, coupon, post_):
    def buy(variant=None, address=SEOUL):
        terms = {"address": address, "shipping_method": post_.pk, "coupon": "ship"}
        return place(variant or make_variant(), customer=customer, **terms)

    return buy


def by_postal_code(basket, methods):
    return {each.pk: int(basket.address["postal_code"]) for each in methods if each.name == "Post"}


@pytest.fixture(params=["rates", "calculator"])
def priced_either_way(request, settings):
    if request.param == "calculator":
        settings.SHOP_SHIPPING_CALCULATOR = f"{__name__}.by_postal_code"


def test_shipping_its_surcharge_and_its_tax_are_waived(priced_either_way, customer, buy):
    lines = [services.Line(make_variant().pk, 1)]
    options = services.shipping_options(lines=lines, address=JEJU, customer=customer, coupon="SHIP")
    assert [option.price for option in options] == [0]
    order = fresh(buy(address=JEJU))
    assert (order.shipping, order.tax, order.total) == (0, 100, 1100)
    assert ("Post, free with coupon SHIP", 0) in order.breakdown
    assert (claims_of(customer).get().status, audit()) == ("used", [])


def test_it_goes_with_a_discount(coupon, buy):
    update_coupon(coupon_id=coupon.pk, percent_off=10)
    order = buy()
    assert (order.discount, order.shipping, order.total) == (100, 0, 990)


@pytest.mark.parametrize("is_paid", [False, True])
def test_a_new_address_keeps_it_whatever_became_of_the_coupon(
    priced_either_way, coupon, buy, is_paid
):
    order = pay(buy()) if is_paid else buy()
    update_coupon(coupon_id=coupon.pk, free_shipping=False, amount_off=1)
    redirect(order, JEJU)
    assert (fresh(order).address, fresh(order).total, audit()) == (JEJU, 1100, [])


@pytest.mark.parametrize("undo", [cancel_rest, lambda order: send_back(ship(order))])
def test_no_shipping_is_refunded(buy, undo):
    undo(pay(buy()))
    assert (Refund.objects.get().amount, audit()) == (1100, [])


def test_it_is_not_spent_where_nothing_is_shipped(customer, coupon, buy):
    ticket = make_variant(requires_shipping=False)
    with pytest.raises(CouponNotUsable, match="nothing here is shipped"):
        buy(ticket)
    assert claims_of(customer).get().status == "available"
    update_coupon(coupon_id=coupon.pk, percent_off=10)
    order = buy(ticket)
    assert (order.discount, order.free_shipping) == (100, False)


def test_it_is_not_spent_where_shipping_is_free_anyway(customer, buy):
    ShippingMethod.objects.update(free_above=1000)
    assert (buy().coupon_code, claims_of(customer).get().status) == ("", "available")


def test_a_coupon_must_give_something():
    with pytest.raises(Invalid):
        create_coupon(code="NOTHING", free_shipping=False)


def test_the_audit_finds_free_shipping_that_no_coupon_gave(buy):
    buy()
    Order.objects.update(coupon_claim=None, coupon_code="")
    assert ["free shipping" in each for each in audit()] == [True]
