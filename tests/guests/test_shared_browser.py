"""Whoever signs in after a guest gets neither the guest's orders nor what they typed."""

import pytest

from accounts.models import User
from orders import services
from orders.models import Order, ShippingMethod
from tests.accounts.buyers import PASSWORD
from tests.storefront.test_checkout import HOME, at_checkout
from tests.support.guests import EMAIL
from tests.support.tabs import ORIGIN

OTHER = "lee@example.com"
SAVED = {**HOME, "name": "Lee", "line1": "9 Saved Street"}


@pytest.fixture
def account():
    ShippingMethod.objects.create(name="Post", price=500)
    account = User.objects.create_user(OTHER, PASSWORD)
    services.save_address(customer=account, address=SAVED)
    return account


def sign_in(tab):
    return tab.open("/accounts/login/").press("Sign In", login=OTHER, password=PASSWORD)


@pytest.mark.parametrize(("token", "status"), [("ok", "paid"), ("decline", "pending")])
def test_the_guests_order_is_neither_listed_nor_opened_nor_cancelled(account, token, status):
    tab = at_checkout().press("Review order", **HOME, email=EMAIL).press("Place order", token=token)
    order, page = Order.objects.get(), tab.path
    sign_in(tab)
    for listing in ["/orders/", "/cart/"]:
        assert page not in tab.open(listing).answer.text
    assert tab.open(page).answer.status_code == 404
    tab.client.post(f"{page}cancel/", headers={"Origin": ORIGIN})
    order.refresh_from_db()
    assert order.status == status


@pytest.mark.parametrize(
    ("button", "email"), [("Review order", EMAIL), ("Review order", ""), ("Sign in", EMAIL)]
)
def test_checkout_shows_the_saved_address_and_nothing_that_the_guest_typed(account, button, email):
    tab = sign_in(at_checkout().press(button, **HOME, email=email, note="Ring Kim's bell"))
    fields = tab.open("/checkout/").fields
    assert (fields["name"], fields["line1"]) == ("Lee", "9 Saved Street")
    assert "Ring Kim" not in str(tab.client.session.items())


@pytest.mark.parametrize(("button", "email"), [("Review order", OTHER.upper()), ("Sign in", "")])
def test_what_the_accounts_owner_typed_as_a_guest_is_kept(account, button, email):
    tab = sign_in(at_checkout().press(button, **HOME, email=email))
    assert tab.open("/checkout/").fields["line1"] == HOME["line1"]
