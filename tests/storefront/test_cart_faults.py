"""What buyers do between the product page and the order, with no JavaScript to help."""

from datetime import timedelta

import pytest
from django.db.models import F

from orders.models import CartLine, Order, ShippingMethod
from shop.testing.factories import counters, make_coupon, make_product, make_variant
from shop.testing.racing import race
from shop.testing.shopping import expire, lapse, pay, place
from tests.support.tabs import Tab

HOME = {
    "name": "Kim Lee",
    "line1": "1 Hauptstraße",
    "postal_code": "10115",
    "city": "Berlin",
    "country": "DE",
}


@pytest.fixture
def tab(customer):
    tab = Tab()
    tab.client.force_login(customer)
    return tab


@pytest.fixture
def post():
    return ShippingMethod.objects.create(name="Post", price=500)


def sizes(stock=10, **rules):
    product = make_product(title="Tee", option_names=["Size"], **rules)
    return [make_variant(product=product, stock=stock, options={"Size": s}) for s in ["M", "XL"]]


def looking_at(tab, variant):
    return tab.open(f"/products/{variant.product.handle}/?variant={variant.pk}")


def in_cart():
    return list(CartLine.objects.values_list("variant", "quantity"))


def test_adding_again_adds_to_the_line(tab):
    medium, _ = sizes()
    for quantity in [2, 1, 1]:
        looking_at(tab, medium).press("Add to cart", quantity=quantity)
    assert in_cart() == [(medium.pk, 4)]


def test_a_double_tap_adds_once_even_when_the_first_took_the_last_units(tab):
    medium, _ = sizes(stock=3)
    looking_at(tab, medium).press("Add to cart", quantity=1)
    looking_at(tab, medium)
    race([lambda: tab.send("Add to cart", quantity=2)] * 4)
    tab.press("Add to cart", quantity=2)
    assert (in_cart(), tab.path, "only" in tab.text) == ([(medium.pk, 3)], "/cart/", False)


def test_a_shared_page_tells_a_double_tap_from_a_later_one_by_the_time():
    medium, _ = sizes()
    tab = looking_at(Tab(), medium)
    for _ in range(2):
        tab.send("Add to cart")
        CartLine.objects.update(added_at=F("added_at") + timedelta(minutes=1))  # A slow machine.
    assert in_cart() == [(medium.pk, 1)]
    CartLine.objects.update(added_at=F("added_at") - timedelta(minutes=3))
    tab.send("Add to cart")
    assert in_cart() == [(medium.pk, 2)]


def test_a_size_swapped_in_another_tab_is_shown_before_it_is_ordered(tab):
    medium, large = sizes()
    looking_at(tab, medium).press("Buy now")
    other = tab.another().open("/cart/").press("Remove")
    looking_at(other, large).press("Add to cart")
    tab.press("Place order")
    assert not Order.objects.exists()
    assert ("The cart changed" in tab.text, "Tee (XL)" in tab.text) == (True, True)
    tab.press("Place order")
    assert Order.objects.get().items[0].variant == large


@pytest.mark.parametrize("button", ["Buy now", "Add to cart"])
def test_with_a_limit_of_one_another_size_replaces_the_first(tab, button):
    medium, large = sizes(limit_per_customer=1)
    looking_at(tab, medium).press(button)
    looking_at(tab, large).press(button)
    assert (in_cart(), "We took Tee (M) out" in tab.text) == ([(large.pk, 1)], True)


def test_the_limit_still_counts_what_was_bought_and_says_what_is_only_in_the_cart(tab, customer):
    medium, large = sizes(limit_per_customer=2)
    looking_at(tab, medium).press("Add to cart", quantity=2)
    assert "Your cart has 2 already" in looking_at(tab, large).press("Add to cart").text
    place(medium, customer=customer)
    assert "limited to 2" in looking_at(tab, large).press("Buy now", quantity=2).text
    assert in_cart() == [(medium.pk, 2)]


def test_the_cart_names_the_size_that_is_gone_and_tells_held_from_sold(tab):
    medium, _ = sizes(stock=1)
    looking_at(tab, medium).press("Add to cart")
    rival = place(medium)
    assert "Tee (M) is held in unpaid orders" in tab.open("/cart/").text
    pay(rival)
    assert "Tee (M) is sold out" in tab.open("/cart/").text


def test_the_typed_address_outlives_a_size_that_sells_out(tab, post):
    medium, large = sizes(stock=1)
    looking_at(tab, medium).press("Buy now").press("Review order", **HOME)
    place(medium, address=HOME, shipping_method=post.pk)
    assert tab.press("Place order", line2="Flat 4").path == "/cart/"
    looking_at(tab.press("Remove"), large).press("Buy now")
    assert tab.fields.items() >= {**HOME, "line2": "Flat 4"}.items()


def test_check_out_saves_a_typed_quantity_or_says_why_not(tab):
    medium, _ = sizes()
    looking_at(tab, medium).press("Add to cart")
    tab.press("Check out", **{f"quantity-{medium.pk}": 11})
    assert (tab.path, "only 10 left" in tab.text) == ("/cart/", True)
    tab.press("Check out", **{f"quantity-{medium.pk}": 3})
    assert (tab.path, in_cart()) == ("/checkout/", [(medium.pk, 3)])


def test_a_stale_cart_page_changes_only_what_was_typed_on_it(tab):
    medium, large = sizes()
    for size in (medium, large):
        looking_at(tab, size).press("Add to cart")
    tab.another().open("/cart/").press("Remove")
    tab.enter(f"quantity-{large.pk}", **{f"quantity-{large.pk}": 2})
    assert in_cart() == [(large.pk, 2)]


def test_back_from_a_new_order_leads_to_a_page_that_can_be_fetched_again(tab, post):
    looking_at(tab, sizes()[0]).press("Buy now").press("Review order", **HOME)
    assert tab.answer.wsgi_request.method == "GET"
    before = tab.url
    tab.press("Place order", token="decline")
    assert f"Order {Order.objects.get().pk} is held for you" in tab.open(before).text


def test_enter_in_an_address_field_orders_nothing_and_keeps_what_was_typed(tab, post):
    looking_at(tab, sizes()[0]).press("Buy now").press("Review order", **HOME)
    tab.enter("line1", line1="2 Neue")
    assert (Order.objects.count(), tab.fields["line1"]) == (0, "2 Neue")


def test_a_coupon_is_typed_at_checkout(tab):
    coupon = make_coupon(code="TEN", amount_off=100, quantity=1)
    looking_at(tab, sizes()[0]).press("Buy now")
    assert "no such coupon" in tab.press("Place order", coupon="TENN").text
    assert (Order.objects.count(), tab.fields["coupon"]) == (0, "TENN")
    tab.press("Apply", coupon=" ten").press("Apply").press("Place order and pay $9.00")
    coupon.refresh_from_db()
    assert (Order.objects.get().coupon_code, coupon.issued) == ("TEN", 1)


@pytest.mark.parametrize("end", [expire, lapse])
def test_an_order_that_ran_out_of_time_is_ordered_again(tab, customer, post, end):
    medium, _ = sizes(stock=1, limit_per_customer=1)
    code = make_coupon(claimed_by=[customer]).code
    old = place(medium, customer=customer, address=HOME, shipping_method=post.pk, coupon=code)
    end(old)
    tab.open(f"/orders/{old.pk}/").send("Order again")
    tab.press("Order again").press("Place order")
    new = Order.objects.get(status="paid")
    assert (new.address, new.total, counters(medium)) == (HOME, old.total, (1, 0, 1, 0))


@pytest.mark.parametrize(("token", "answer"), [("lost", "still checking"), ("ok", "still stands")])
def test_an_order_that_may_be_paid_is_not_ordered_again(tab, customer, token, answer):
    order = place(make_variant(), customer=customer)
    lapse(order)
    tab.open(f"/orders/{order.pk}/")
    lapse(order, seconds_ago=-60)
    lapse(pay(order, token))
    assert (answer in tab.press("Order again").text, in_cart()) == (True, [])


@pytest.mark.parametrize("typed", ["", "-1", "9" * 12])
def test_a_quantity_that_cannot_be_read_leaves_the_carts_other_changes_standing(tab, typed):
    medium, large, other = *sizes(), make_variant()
    for variant in (medium, large, other):
        looking_at(tab, variant).press("Add to cart")
    tab.press("Remove", **{f"quantity-{large.pk}": typed, f"quantity-{other.pk}": 2})
    assert sorted(in_cart()) == [(large.pk, 1), (other.pk, 2)]
    assert "was left as it was" in tab.text
    assert tab.press("Check out", **{f"quantity-{large.pk}": typed}).path == "/cart/"
