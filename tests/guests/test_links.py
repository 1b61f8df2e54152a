"""The private link opens one order, for whoever has it, and for nobody else."""

import logging

import pytest
from django.test import Client

from orders.links import key_for, private_url
from orders.models import CartLine, Order
from shop.logs import RequestContext
from shop.testing.factories import make_variant
from shop.testing.shopping import expire, fresh, pay, ship
from tests.support.guests import EMAIL, mailed_link, place_as_guest
from tests.support.tabs import Tab


def link_to(order):
    return f"/orders/{order.pk}/?key={key_for(order)}"


def test_the_link_pays_and_cancels_and_starts_no_session():
    order = place_as_guest(make_variant())
    tab = Tab().open(link_to(order))
    assert {"private", "no-store"} <= set(tab.answer["Cache-Control"].split(", "))
    assert tab.answer["Referrer-Policy"] == "strict-origin"
    assert "Thank you" in tab.press("Pay").text
    assert "This order is cancelled" in tab.open(mailed_link()).press("Yes, cancel").text
    assert (fresh(order).refunded, dict(tab.client.cookies)) == (1000, {})
    assert tab.open(f"/orders/{order.pk}/").path == "/accounts/login/"


def test_the_link_follows_a_payment_and_returns_a_parcel():
    unsure = pay(place_as_guest(make_variant()), "lost")
    progress = f"/orders/{unsure.pk}/progress/?key={key_for(unsure)}"
    assert progress in Tab().open(link_to(unsure)).answer.text
    assert Client().get(progress).json() == {"done": False}
    order = ship(pay(place_as_guest(make_variant())), "TRACK-1")
    tab = Tab().open(mailed_link()).press("Request return", **{f"line{order.items[0].pk}": 1})
    assert ("TRACK-1" in tab.text, order.returns.count()) == (True, 1)


def test_a_refused_return_keeps_its_reason():
    order = ship(pay(place_as_guest(make_variant())), "TRACK-1")
    tab = Tab().open(link_to(order)).press("Request return", reason='Too "big"')
    assert "Say how many" in tab.text
    tab.press("Request return", **{f"line{order.items[0].pk}": 1})
    assert order.returns.get().reason == 'Too "big"'


def test_nothing_else_opens_the_order(customer):
    order = pay(place_as_guest(make_variant(), email=customer.email))
    sibling = place_as_guest(make_variant(), guest=order.customer, email=customer.email)
    account, guest = Tab(), Tab()
    account.client.force_login(customer)
    guest.open(f"/products/{make_variant().product.handle}/").press("Buy now")
    guest.press("Place order", email=customer.email)
    for tab in (account, guest, Tab()):
        for key in ["", key_for(sibling), key_for(order)[:-1], f"x:{key_for(order)}", "é\0"]:
            assert "Thank you" not in tab.open(f"/orders/{order.pk}/?key={key}").text
            headers = {"Origin": "http://testserver"}
            tab.client.post(f"/orders/{order.pk}/cancel/?key={key}", headers=headers)
    assert fresh(order).status == "paid"


def test_a_link_ends_with_the_address_that_it_was_sent_to():
    order = place_as_guest(make_variant())
    Order.objects.update(email="other@example.com")
    assert Client().get(link_to(order)).url == f"/accounts/login/?next=/orders/{order.pk}/"


@pytest.mark.parametrize("gateway", ["stripe", "toss"], indirect=True)  # The sandbox has no page.
def test_the_buyer_comes_back_from_a_gateway_that_never_learns_the_key(gateway):
    order = place_as_guest(make_variant(price=5000))
    tab = Tab().open(link_to(order))
    away = tab.send("Pay")
    back = Client().get(fresh(order).payments[0].return_url).url
    assert (away["Referrer-Policy"], "key" in away.url + back) == ("strict-origin", False)
    assert tab.open(back).url == link_to(order)
    assert Tab().open(back).path == "/accounts/login/"


def test_ordering_again_by_the_link_makes_a_new_guest_who_has_no_other_order():
    order = place_as_guest(make_variant())
    other = pay(place_as_guest(make_variant(), guest=order.customer))
    expire(order)
    forged = Client().post(
        link_to(order).replace("/?", "/again/?"), headers={"Sec-Fetch-Site": "cross-site"}
    )
    assert (forged.status_code, CartLine.objects.count()) == (403, 0)
    tab = Tab().open(link_to(order)).press("Order again")
    assert (tab.path, tab.fields["email"]) == ("/checkout/", EMAIL)
    assert tab.open(f"/orders/{other.pk}/").path == "/accounts/login/"


def test_the_key_stays_out_of_logs_and_of_links_to_other_pages(caplog):
    order = place_as_guest(make_variant())
    caplog.handler.addFilter(RequestContext())
    with caplog.at_level(logging.INFO, "shop.requests"):
        page = Client().get(link_to(order)).text
        logging.getLogger("shop.requests").info("GET %s HTTP/1.1", link_to(order))
    caplog.handler.filters.clear()
    assert (caplog.text.count(f"/orders/{order.pk}/"), key_for(order) in caplog.text) == (2, False)
    assert "key%3D" not in page


def test_a_headless_shops_page_gets_the_key_in_its_query(settings):
    order = place_as_guest(make_variant())
    settings.SHOP_ORDER_URL = "https://shop.example/track?id={order}#top"
    assert (
        private_url(order) == f"https://shop.example/track?id={order.pk}&key={key_for(order)}#top"
    )
    settings.SHOP_ORDER_URL = ""
    assert private_url(order) == ""
