from orders.models import Order
from shop.testing.factories import make_variant
from tests.storefront.test_checkout import at_checkout
from tests.support.guests import EMAIL
from tests.support.hoards import HOLD, Buyer
from tests.support.hoards import wait as wait


def test_checkout_tells_a_guest_at_a_hoarders_address_how_to_buy(wait):
    variant = make_variant(stock=5, requires_shipping=False)
    Buyer("127.0.0.1").order((variant, 5))
    wait(HOLD + 1)
    tab = at_checkout(variant, quantity=5).press("Place order", email=EMAIL)
    assert "Sign in with a confirmed email address, or order it in 10 minutes." in tab.text
    assert (tab.fields["email"], Order.objects.count()) == (EMAIL, 1)
