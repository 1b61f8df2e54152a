from orders.models import Order
from shop.testing.factories import make_customer, make_product, make_variant
from tests.storefront.test_cart_faults import HOME
from tests.storefront.test_checkout import at_checkout, signed_in


def test_checkout_asks_for_the_phone_of_a_ticket_and_refuses_its_second_account():
    product = make_product(limit_per_customer=1, limit_by=["phone"])
    ticket = make_variant(product=product, taxable=False, requires_shipping=False)

    def buy():
        tab = at_checkout(ticket, signed_in(make_customer()))
        assert "This field is required" in tab.press("Review order", **HOME).text
        return tab.press("Review order", phone="030 1234567").press("Place order and pay $10.00")

    assert buy().path == f"/orders/{Order.objects.get().pk}/"
    assert "limited to 1 a person" in buy().text
    assert Order.objects.count() == 1
