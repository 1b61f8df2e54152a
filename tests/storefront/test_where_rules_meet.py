"""What pages say where two rules of a sale meet."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.services import update_product, update_variant
from orders.services import set_cart_line
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.shopping import cancel, pay, place
from tests.support.candidates import HOUR, open_raffle
from tests.support.early_access import invite, upcoming_variant
from tests.support.live_pages import polled, seen, tab_of
from tests.support.tabs import Tab
from waiting_room import tasks
from waiting_room.services import join


@pytest.fixture(autouse=True)
def _no_lag(settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 0


def page_of(variant):
    return f"/products/{variant.product.handle}/"


def queued(customer, variant):
    join(customer_id=customer.pk, product_id=variant.product_id)
    return tab_of(customer).open(f"/queue/{variant.product_id}/")


def test_an_open_early_access_page_follows_pause_resume_price_and_cap():
    variant = upcoming_variant()
    buyer, rival = invite(variant, 2, units=1)
    tab = tab_of(buyer).open(f"/early-access/{variant.product_id}/")
    assert "Buy now" in polled(tab)
    update_product(product_id=variant.product_id, paused=True)
    assert ("paused" in polled(tab), "Buy now" in polled(tab)) == (True, False)
    update_product(product_id=variant.product_id, paused=False)
    update_variant(variant_id=variant.pk, price=1200)
    assert ("$12.00" in polled(tab), "Buy now" in polled(tab)) == (True, True)
    order = place(variant, customer=rival)
    assert ("used up" in polled(tab), "Buy now" in polled(tab)) == (True, False)
    cancel(order)
    assert "Buy now" in polled(tab)


def test_invited_buyers_in_the_queue_hear_that_they_keep_their_places_for_the_opening():
    variant = upcoming_variant(admit_per_minute=1)
    first, second = invite(variant, 2, units=1)
    join(customer_id=first.pk, product_id=variant.product_id)
    tab = queued(second, variant)
    assert "used up" not in seen(tab)
    place(variant, customer=first)
    tasks.cache_rooms()
    assert "Early access is used up. You keep your place for the opening" in seen(tab.open(tab.url))


@pytest.mark.parametrize("waitlist", [False, True])
def test_held_units_are_promised_to_the_queue_only_without_a_waitlist(customer, waitlist):
    variant = make_variant(stock=1, product=make_product(admit_per_minute=1, waitlist=waitlist))
    join(customer_id=(rival := make_customer()).pk, product_id=variant.product_id)
    place(variant, customer=rival)
    tasks.cache_rooms()
    queue = seen(queued(customer, variant))
    assert "The queue stands still" in queue
    assert "Estimated wait" not in queue
    assert ("waitlist" in queue.partition("Raffles and waitlists")[0]) == waitlist
    for words in [queue, seen(Tab().open(page_of(variant))), seen(Tab().open("/"))]:
        assert bool(re.search("back on sale|on sale here|may come back", words)) != waitlist


def test_a_sale_that_is_paused_before_its_opening_counts_down_nowhere(customer):
    variant = upcoming_variant(admit_per_minute=1)
    tab, number = queued(customer, variant), variant.product_id
    paths = [page_of(variant), f"/queue/{number}/", f"/reminders/{number}/", "/"]
    for paused in [False, True]:
        update_product(product_id=number, paused=paused)
        for path in paths:
            words = seen(tab.open(path)).lower()
            counts_down = bool(re.search("opens (in|on)", words))
            assert (counts_down, "paused" in words) == (not paused, paused), path


def test_a_raffle_that_has_not_opened_is_not_dropping_now():
    variant = make_variant(product=make_product(sale_starts_at=timezone.now() + timedelta(days=1)))
    open_raffle(
        variant, entries_open_at=timezone.now() + HOUR, entries_close_at=timezone.now() + 2 * HOUR
    )
    words = seen(Tab().open("/"))
    assert ("Dropping now" in words, "Raffle opens soon" in words) == (False, True)


def test_a_pause_at_checkout_keeps_the_buyer_and_their_items(customer):
    variant = make_variant(requires_shipping=False)
    set_cart_line(customer=customer, variant_id=variant.pk, quantity=1)
    tab = tab_of(customer).open("/checkout/")
    update_product(product_id=variant.product_id, paused=True)
    tab.press("Place order")
    assert "remove the marked" not in tab.text
    assert (tab.path, "Your cart is kept" in tab.text) == ("/checkout/", True)
    cart = tab.another().open("/cart/").text
    assert ("remove the marked" in cart, "Your cart is kept" in cart) == (False, True)
    update_product(product_id=variant.product_id, paused=False)
    assert tab.press("Place order").path.startswith("/orders/")


def test_cart_and_checkout_show_the_turns_clock_and_follow_it(customer):
    variant = make_variant(product=make_product(admit_per_minute=1), requires_shipping=False)
    set_cart_line(customer=customer, variant_id=variant.pk, quantity=1)
    tab = tab_of(customer)
    assert "Join the queue" in tab.open("/cart/").text
    join(customer_id=customer.pk, product_id=variant.product_id)
    for path in ["/cart/", "/checkout/"]:
        assert "It is your turn. Order within" in tab.open(path).text
    update_product(product_id=variant.product_id, paused=True)
    assert ("You keep your turn" in polled(tab), "Order within" in polled(tab)) == (True, False)
    update_product(product_id=variant.product_id, paused=False)
    assert "Order within" in polled(tab)
    pay(place(variant, customer=customer))
    set_cart_line(customer=customer, variant_id=make_variant().pk, quantity=1)
    tab.open("/cart/").press("Remove")
    assert "data-follow=" not in tab.answer.text
