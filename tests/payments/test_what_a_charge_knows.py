from urllib.parse import parse_qsl

import pytest

from orders import services
from orders.models import Order, ShippingMethod, TaxRate
from payments import calls
from payments.models import Payment
from privacy.erasing import erase_own_account
from privacy.open_business import OpenBusiness
from shop.testing.factories import make_coupon, make_set, make_variant
from shop.testing.shopping import ADDRESS, cancel, fresh, pay, place
from tests.support.gateways import toss_window_of

BERLIN = {**ADDRESS, "postal_code": "10115"}


def stored_charge():
    return calls.as_charge(Payment.objects.latest("created_at"))


def last_sent_to(fake_stripe):
    return dict(parse_qsl(fake_stripe.requests[-1].body.decode()))


def test_its_lines_and_the_shipping_come_to_its_amount(customer):
    TaxRate.objects.create(country="DE", percent=19)
    post = ShippingMethod.objects.create(name="Post", price=0)
    wanted = [(make_variant(price=999), 3), make_set(make_variant(), make_variant())]
    coupon = make_coupon(claimed_by=[customer]).code
    order = place(
        *wanted, customer=customer, address=BERLIN, shipping_method=post.pk, coupon=coupon
    )
    pay(order)
    charge = stored_charge()
    assert (charge.order_id, charge.customer_id) == (order.pk, customer.pk)
    assert (charge.email, charge.address, charge.language) == (customer.email, BERLIN, "en")
    assert [(line.quantity, line.unit_price) for line in charge.lines] == [(3, 999), (1, 3000)]
    assert sum(line.total for line in charge.lines) == charge.amount
    assert charge in {charge}
    assert customer.email not in repr(charge)


def test_a_new_address_does_not_change_it_and_an_erasure_empties_it(customer):
    order = pay(place(make_variant(), customer=customer, address=BERLIN))
    before = stored_charge()
    moved = {**BERLIN, "line1": "2 Low Street"}
    services.change_order_address(customer=customer, order_id=order.pk, address=moved)
    assert stored_charge() == before
    cancel(order)
    erase_own_account(customer)
    after = stored_charge()
    assert (after.customer_id, after.email, after.address) == (None, "", {})


def test_nobody_is_erased_while_a_charge_could_be_sent_again(fake_stripe, customer):
    pay(place(make_variant(), customer=customer))
    with pytest.raises(OpenBusiness):
        erase_own_account(customer)


@pytest.mark.parametrize(("language", "locale"), [("de", "de"), ("pt-br", "pt-BR"), ("uk", "auto")])
def test_stripe_asks_for_nothing_twice(fake_stripe, customer, language, locale):
    order = place((make_variant(), 2), customer=customer, address=BERLIN)
    Order.objects.update(language=language)
    assert pay(order).redirect_url
    sent = last_sent_to(fake_stripe)
    assert (sent["customer_email"], sent["locale"]) == (customer.email, locale)
    assert sent["payment_intent_data[shipping][address][postal_code]"] == "10115"
    assert order.items[0].name in sent["line_items[0][price_data][product_data][description]"]


def test_an_email_that_stripe_refuses_is_typed_there_instead(fake_stripe):
    order = place(make_variant())
    Order.objects.update(email="buyer@localhost")
    assert pay(fresh(order)).redirect_url
    assert "customer_email" not in last_sent_to(fake_stripe)


@pytest.mark.parametrize(
    ("phone", "mobile"), [("+82 10-1234-5678", "01012345678"), ("+49 30 123456", None)]
)
def test_toss_is_told_of_the_buyer_within_its_limits(fake_toss, client, customer, phone, mobile):
    order = place(make_variant(), customer=customer)
    Order.objects.update(address={**BERLIN, "name": "김" * 150, "phone": phone})
    request = toss_window_of(client.get(pay(order).redirect_url))["request"]
    assert (request["customerEmail"], request["customerName"]) == (customer.email, "김" * 100)
    assert request.get("customerMobilePhone") == mobile
