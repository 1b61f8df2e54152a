from copy import deepcopy

import pytest
from django.template.loader import render_to_string
from django.test import Client

from catalog.services import update_product
from orders import services
from orders.models import CartLine, Order, ShippingMethod, TaxRate
from shop.testing.factories import make_coupon, make_product, make_variant
from shop.testing.racing import race
from shop.testing.shopping import ADDRESS, fresh, pay, place
from tests.support.admin import open_form, said
from tests.support.database import statements, statements_of
from waiting_room.services import join


@pytest.fixture
def shopper(client, customer):
    client.force_login(customer)
    return client


def fill_cart(customer, variant=None):
    variant = variant or make_variant(price=1000)
    services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=1)
    return variant


def test_imported_html_never_runs(client):
    hostile = '<b>Soft</b><script>alert(1)</script><img src=x onerror="alert(2)">'
    hostile += '<a href="javascript:alert(3)">x</a>'
    product = make_variant(product=make_product(title="<i>Tee", description=hostile)).product
    page = client.get(f"/products/{product.handle}/")
    assert ("<b>Soft</b>" in page.text, "alert" in page.text) == (True, False)
    assert "<i>Tee" not in page.text + client.get("/", {"search": "<i>Tee"}).text
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert "alert" not in client.get(f"/api/v1/products/{product.pk}/").text


@pytest.mark.parametrize("query", ["page=0", "page=x", "ordering=id", "search=%00", "page=9"])
def test_a_bad_query_still_shows_the_shop(client, query):
    assert client.get(f"/?{query}").status_code == 200


def test_a_draft_and_another_customers_order_are_not_found(shopper):
    assert shopper.get(f"/products/{make_product(status='draft').handle}/").status_code == 404
    assert shopper.get(f"/orders/{place(make_variant()).pk}/").status_code == 404


@pytest.mark.parametrize("path", ["/", "/cart/", "/orders/", "/likes/", "/coupons/"])
def test_a_page_costs_no_more_for_being_longer(shopper, customer, path):
    costs = set()
    for _ in range(3):
        variant = fill_cart(customer)
        pay(place(variant, customer=customer))
        shopper.post(f"/likes/product/{variant.product_id}/", {"liked": "yes"})
        shopper.post("/coupons/claim/", {"code": make_coupon().code})
        costs.add(statements_of(lambda: shopper.get(path)))
    assert len(costs) == 1


def test_a_double_click_and_a_reload_order_once(shopper, customer):
    fill_cart(customer)
    coupon = make_coupon(claimed_by=[customer])
    form = {**open_form(shopper, "/checkout/"), "coupon": coupon.code, "place": "500"}

    def click():
        tab = Client()
        tab.cookies = shopper.cookies
        return tab.post("/checkout/", form).url

    assert {*race([click] * 4), click()} == {f"/orders/{Order.objects.get().pk}/"}


def test_nobody_orders_at_a_total_that_they_have_not_seen(shopper, customer):
    fill_cart(customer)
    method = ShippingMethod.objects.create(name="Post", price=500)
    TaxRate.objects.create(country="DE", percent=10)
    assert "Place order" not in shopper.get("/checkout/").text
    address = {**ADDRESS, "postal_code": "10115"}
    form = {**open_form(shopper, "/checkout/"), **address, "shipping_method": method.pk}
    page = shopper.post("/checkout/", {**form, "place": "1000"}, follow=True)
    assert ("The total has changed" in page.text, "$16.50" in page.text) == (True, True)
    assert not Order.objects.exists()
    shopper.post("/checkout/", {**form, "place": "1650"})
    assert Order.objects.values_list("total", "address").get() == (1650, address)


@pytest.mark.parametrize("button", [{}, {"remove": ""}])
def test_a_form_without_a_press_is_refused_and_not_taken_for_an_addition(shopper, button):
    answer = shopper.post("/cart/line/", {"variant": make_variant().pk, "quantity": 1, **button})
    assert said(answer) == ["Nothing was done, because the shop's form lacks the field “press”."]
    assert not CartLine.objects.exists()


def test_a_refusal_is_shown_on_the_page_it_came_from(shopper):
    variant = make_variant(stock=1)
    line = {"variant": variant.pk, "quantity": 2, "press": ""}
    answer = shopper.post("/cart/line/", line, headers={"Referer": "http://testserver/here/"})
    assert answer.url == "http://testserver/here/"
    assert said(answer) == [f"{variant.product.title}: only 1 left."]
    assert shopper.post("/cart/line/", line, headers={"Referer": "//other.example/"}).url == "/"
    itself = {"Referer": "http://testserver/cart/line/"}
    assert shopper.post("/cart/line/", line, headers=itself).url == "/"


def test_the_order_page_pays_through_each_gateway(gateway, shopper, customer):
    order = place(make_variant(price=5000), customer=customer)
    form = open_form(shopper, f"/orders/{order.pk}/")
    token = {"token": "ok"} if gateway.name == "sandbox" else {}
    answer = shopper.post(f"/orders/{order.pk}/pay/", {**form, **token})
    if token:
        assert fresh(order).status == "paid"
    else:
        assert answer.url == fresh(order).redirect_url


def test_an_unknown_outcome_asks_the_buyer_to_wait(shopper, customer):
    order = pay(place(make_variant(), customer=customer), "lost")
    assert "no need to pay again" in shopper.get(f"/orders/{order.pk}/").text
    assert shopper.get(f"/orders/{order.pk}/progress/").json() == {"done": False}
    services.reconcile_payments()
    assert shopper.get(f"/orders/{order.pk}/progress/").json() == {"done": True}


@pytest.mark.parametrize(("former", "struck"), [(1500, True), (1000, False), (None, False)])
def test_a_former_price_is_shown_only_for_a_reduction(client, former, struck):
    product = make_variant(price=1000, compare_at_price=former).product
    make_variant(product=product, price=2000, compare_at_price=3000)
    for path in ["/", f"/products/{product.handle}/"]:
        shown = client.get(path).text
        assert ('class="was"' in shown, "$15.00</s>" in shown) == (struck, struck)


def test_a_paused_drop_invites_nobody_to_order(shopper, customer):
    product = make_variant(product=make_product(admit_per_minute=60)).product
    join(customer_id=customer.pk, product_id=product.pk)
    assert "It is your turn" in shopper.get(f"/products/{product.handle}/").text
    update_product(product_id=product.pk, paused=True)
    assert "It is your turn" not in shopper.get(f"/products/{product.handle}/").text
    assert "Dropping now" not in shopper.get("/").text


def test_checkout_offers_only_the_buyers_own_last_address(shopper, customer):
    method = ShippingMethod.objects.create(name="Post", price=500)
    delivery = {"address": ADDRESS, "shipping_method": method.pk}
    variant = fill_cart(customer)
    place(variant, **delivery)
    assert open_form(shopper, "/checkout/")["name"] == ""
    place(variant, customer=customer, **delivery)
    assert open_form(shopper, "/checkout/").items() >= ADDRESS.items()


def test_a_stale_form_is_explained_in_a_buyers_words():
    answer = Client(enforce_csrf_checks=True).post("/cart/line/")
    assert (answer.status_code, "This page is out of date" in answer.text) == (403, True)


@pytest.mark.parametrize("name", ["429.html", "500.html"])
def test_an_error_page_needs_no_database(name):
    with statements() as sql:
        assert "try again" in render_to_string(name)
    assert sql == []


def test_a_merchants_template_extends_the_one_it_replaces(client, settings, tmp_path):
    (tmp_path / "storefront").mkdir()
    (tmp_path / "storefront" / "base.html").write_text(
        '{% extends "storefront/base.html" %}{% block extra_body %}Our terms{% endblock %}'
    )
    [engine] = deepcopy(settings.TEMPLATES)
    settings.TEMPLATES = [{**engine, "DIRS": [tmp_path]}]
    for path in ["/", "/accounts/login/"]:
        shown = client.get(path).text
        assert ("Our terms" in shown, "Skip to content" in shown) == (True, True)
