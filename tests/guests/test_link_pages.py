"""The rest of the shop, as the holder of an order's link meets it."""

import pytest

from accounts.models import User
from accounts.services import change_email
from orders import services
from orders.cart.guest_accounts import join_guest_orders
from shop.testing.factories import make_variant
from shop.testing.shopping import expire, pay, place
from tests.accounts.buyers import PASSWORD
from tests.guests.test_links import link_to
from tests.support.guests import place_as_guest, verified_customer
from tests.support.languages import offer_languages
from tests.support.tabs import Tab


def test_the_language_switch_works_and_keeps_the_link(settings):
    offer_languages(settings, "en", "ko")
    link = link_to(place_as_guest(make_variant()))
    tab = Tab().open(link).press("한국어")
    assert (tab.answer.status_code, tab.url, tab.answer["Content-Language"]) == (200, link, "ko")


def test_signing_out_works(customer):
    (tab := Tab()).client.force_login(customer)
    tab.open(link_to(place_as_guest(make_variant()))).press("Sign out")
    assert (tab.answer.status_code, "Sign out" in tab.text) == (200, False)


def test_after_a_change_of_address_an_old_link_opens_for_the_owner_alone():
    account, new = verified_customer(), "new@example.com"
    account.set_password(PASSWORD)
    account.save()
    order = place_as_guest(make_variant(price=5000), email=account.email)
    link = link_to(pay(order))
    join_guest_orders(account=account)
    change_email(user=account, email=new)

    tab = Tab().open(link)
    assert tab.path == "/accounts/login/"
    assert "Thank you" in tab.press("Sign In", login=new, password=PASSWORD).text
    assert "Thank you" in tab.open(link).text
    (stranger := Tab()).client.force_login(User.objects.create_user("lee@example.com"))
    assert stranger.open(link).answer.status_code == 404


def test_an_ended_key_that_the_browser_remembers_leads_to_signing_in():
    order = place_as_guest(make_variant())
    (tab := Tab()).client.cookies["order_key"] = "rco_ended"
    answer = tab.client.get(f"/orders/{order.pk}/", follow=True)
    assert answer.wsgi_request.path == "/accounts/login/"


@pytest.mark.parametrize(("in_cart", "afterwards"), [(5, 5), (1, 2)])
def test_ordering_again_never_lowers_a_quantity_nor_adds_twice(customer, in_cart, afterwards):
    variant = make_variant()
    expire(order := place((variant, 2), customer=customer))
    services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=in_cart)
    (tab := Tab()).client.force_login(customer)
    tab.open(f"/orders/{order.pk}/").send("Order again")
    tab.press("Order again")
    assert services.get_cart(customer=customer).lines == [(variant.pk, afterwards)]
