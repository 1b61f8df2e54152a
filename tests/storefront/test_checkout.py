import pytest

from accounts.models import User
from orders import services
from orders.models import Order, ShippingMethod, TaxRate
from shop.testing.factories import api_client, make_coupon, make_variant
from shop.testing.shopping import audit, pay, post
from tests.accounts.buyers import PASSWORD
from tests.storefront.test_cart_faults import HOME, in_cart, looking_at, sizes
from tests.support.database import statements
from tests.support.guests import EMAIL, place_as_guest, verified_customer
from tests.support.tabs import Tab

NEW_YORK = {
    "country": "US",
    "name": "Kim Lee",
    "line1": "1 Main St",
    "city": "New York",
    "region": "NY",
    "postal_code": "10001",
}


def signed_in(user):
    tab = Tab()
    tab.client.force_login(user)
    return tab


def at_checkout(variant=None, tab=None, **typed):
    return looking_at(tab or Tab(), variant or make_variant()).press("Buy now", **typed)


def test_no_page_view_and_no_refused_button_makes_a_guest():
    tab, variant = Tab(), make_variant(stock=1)
    for path in ["/", "/cart/", "/checkout/", "/orders/", "/orders/1/"]:
        assert tab.open(path).answer.status_code == 200
    assert "only 1 left" in at_checkout(variant, tab, quantity=2).text
    assert not User.objects.exists()


def test_a_guest_pays_on_the_second_page_and_is_asked_only_for_an_email():
    ShippingMethod.objects.create(name="Post", price=500)
    TaxRate.objects.create(country="DE", percent=10)
    tab = at_checkout(make_variant(price=5000, taxable=False, requires_shipping=False))
    assert not tab.fields.keys() & {*HOME, "note", "shipping_method"}
    assert "This field is required" in tab.press("Place order").text
    tab.press("Place order and pay $50.00", email=EMAIL)
    order = Order.objects.get(email=EMAIL, status="paid", total=5000, address__isnull=True)
    assert (tab.path, audit()) == (f"/orders/{order.pk}/", [])
    assert f"Order {order.pk}" in tab.open("/orders/").text


def test_methods_that_apply_are_offered_with_prices_and_the_total_has_tax(staff_api):
    TaxRate.objects.create(country="US", region="NY", percent="8.875")
    for method in [
        {"name": "Courier", "price": 1500},
        {"name": "Ground", "price": 500, "countries": ["US"]},
        {"name": "Europe", "price": 100, "countries": ["DE"]},
        {"name": "Letter", "price": 0, "weight_bands": [{"up_to_grams": 50, "price": 50}]},
    ]:
        assert post(staff_api, "staff/shipping-methods/", method).status_code == 201
    tab = at_checkout(make_variant(price=3500, weight_grams=280))
    assert "Place order" not in tab.text
    tab.press("Review order", **{**NEW_YORK, "region": "", "postal_code": ""}, email=EMAIL)
    assert ("ZIP code" in tab.text, tab.text.count("This field is required")) == (True, 2)
    tab.press("Review order", **NEW_YORK)
    assert "Delivery Ground $5.00 Courier $15.00 Your order" in tab.text
    courier = ShippingMethod.objects.get(name="Courier").pk
    tab.press("Place order and pay $43.55", shipping_method=courier, note="Ring twice")
    assert ("The total has changed" in tab.text, Order.objects.count()) == (True, 0)
    assert "Ring twice" in tab.press("Place order and pay $54.44").text
    assert Order.objects.get(address=NEW_YORK).payments[0].amount == 5444


def test_an_order_that_nothing_can_carry_has_no_button_to_place_it(staff_api):
    bands = [{"up_to_grams": 50, "price": 50}]
    method = {"name": "Letter", "price": 0, "weight_bands": bands, "countries": ["DE"]}
    post(staff_api, "staff/shipping-methods/", method)
    tab = at_checkout(make_variant(weight_grams=280))
    assert tab.fields["country"] == "DE"
    tab.press("Review order", **HOME, email=EMAIL)
    assert ("We cannot send this order" in tab.text, "Place order" in tab.text) == (True, False)


def test_a_checkout_that_does_not_say_that_it_pays_orders_and_charges_nothing(customer):
    tab = signed_in(customer)
    at_checkout(make_variant(price=1000), tab)
    form = {**tab.fields, **HOME, "place": "1000"}
    refused = tab.client.post("/checkout/", {**form, "pay": []}, follow=True)
    assert ("lacks the field “pay”" in refused.text, Order.objects.count()) == (True, 0)
    tab.client.post("/checkout/", form)
    assert Order.objects.get().status == "paid"


def test_a_saved_address_makes_a_turn_two_taps_and_few_statements(customer, monkeypatch):
    monkeypatch.setattr("storefront.views.checkout.start_paying", lambda *_: None)  # Not counted.
    ShippingMethod.objects.create(name="Post", price=500)
    TaxRate.objects.create(country="DE", percent=10)
    tab = signed_in(customer).open("/address/")
    assert "Enter a code like" in tab.press("Save address", **{**HOME, "postal_code": "1"}).text
    assert "Your address is saved" in tab.press("Save address", postal_code="10115").text
    at_checkout(sizes(limit_per_customer=1)[0], tab)
    with statements() as showing:
        tab.open("/checkout/")
    with statements() as placing:
        tab.client.post("/checkout/", {**tab.fields, "place": "1650"})
    assert Order.objects.get().address == HOME
    assert (len(showing), len(placing)) == (9, 18)
    tab.open("/address/").press("Delete")
    assert services.get_saved_address(customer=customer) is None


def test_an_address_that_came_with_a_guests_order_is_never_filled_in():
    method, account = ShippingMethod.objects.create(name="Post", price=5), verified_customer()
    delivery = {"address": HOME, "shipping_method": method.pk}
    joined = pay(place_as_guest(make_variant(), email=account.email, **delivery))
    tab = signed_in(account)
    assert f"Order {joined.pk}" in tab.open("/orders/").text
    assert at_checkout(tab=tab).fields["line1"] == ""


@pytest.mark.parametrize("has_account", [True, False])
def test_signing_in_or_up_keeps_the_cart_the_page_and_what_was_typed(has_account):
    ShippingMethod.objects.create(name="Post", price=500)
    variant, code = make_variant(), make_coupon(quantity=5).code
    tab = at_checkout(variant, quantity=2).press("Apply", coupon=code)
    assert "Sign in or sign up to use this coupon" in tab.text
    tab.press("Sign in", **HOME)
    if has_account:
        User.objects.create_user(EMAIL, PASSWORD)
        tab.press("Sign In", login=EMAIL, password=PASSWORD)
    else:
        tab.open(tab.url.replace("login", "signup")).press(
            "Sign Up", email=EMAIL, password1=PASSWORD
        )
    assert (tab.path, in_cart()) == ("/checkout/", [(variant.pk, 2)])
    tab.press("Apply").press("Place order and pay $20.00")
    assert Order.objects.get(address=HOME).customer.email == EMAIL


def test_a_guests_order_stays_in_their_browser_after_signing_in_but_not_after_signing_out():
    tab = at_checkout().press("Place order", email=EMAIL)
    order_page, account = tab.path, User.objects.create_user(EMAIL, PASSWORD)
    tab.open("/accounts/login/").press("Sign In", login=EMAIL, password=PASSWORD)
    assert "Thank you" in tab.open(order_page).text
    assert signed_in(account).open(order_page).answer.status_code == 404
    assert api_client(account).get("/api/v1/orders/").json()["results"] == []
    assert tab.press("Sign out").open(order_page).path == "/accounts/login/"


def test_a_product_for_accounts_leads_to_signing_in_and_back_to_the_chosen_size(customer):
    _, large = sizes(buyers="verified")
    tab = at_checkout(large)
    assert ("Sign in or sign up to buy Tee" in tab.text, tab.path) == (True, "/accounts/login/")
    assert tab.fields["next"] == f"/products/{large.product.handle}/?variant={large.pk}"
    tab = at_checkout(large, signed_in(customer))
    assert ("Confirm your email address" in tab.text, tab.path) == (True, "/accounts/email/")
    assert User.objects.count() == 1


def test_a_guest_goes_through_a_waiting_room_only_if_the_merchant_allows_it():
    closed, _ = sizes(admit_per_minute=60)
    assert looking_at(Tab(), closed).press("Join the queue").path == "/accounts/login/"
    assert not User.objects.exists()
    tab = looking_at(Tab(), sizes(admit_per_minute=60, buyers="anyone")[0]).press("Join the queue")
    assert "Thank you" in tab.press("Buy now").press("Place order", email=EMAIL).text


def test_too_many_new_guests_from_one_address_are_told_to_wait(settings):
    settings.SHOP_ADDRESS_RATES = {**settings.SHOP_ADDRESS_RATES, "guest": 1}
    assert [at_checkout().path == "/checkout/" for _ in range(2)] == [True, False]
    assert User.objects.count() == 1


def test_checkout_goes_straight_on_to_each_gateway(gateway):
    answer = at_checkout(make_variant(price=5000)).send("Place order", email=EMAIL)
    order = Order.objects.get()
    paid_here = ("paid", f"/orders/{order.pk}/")
    expected = paid_here if gateway.name == "sandbox" else ("pending", order.redirect_url)
    assert (order.status, answer.url) == expected


@pytest.mark.parametrize(
    "typed",
    [{"lines": "1:x"}, {"shipping_method": "9" * 30}, {"coupon": "a\0"}, {"note": "x" * 9999}],
)
def test_bad_input_orders_nothing_and_leaves_a_working_page(typed):
    ShippingMethod.objects.create(name="Post", price=500)
    tab = at_checkout().press("Review order", **HOME, email=EMAIL).press("Place order", **typed)
    assert (tab.answer.status_code, tab.path, Order.objects.count()) == (200, "/checkout/", 0)


def test_the_api_can_name_the_lines_that_were_shown(api):
    medium, large = sizes()
    api.put(f"/api/v1/cart/lines/{large.pk}/", {"quantity": 1})
    answers = [
        post(api, "cart/checkout/", {"expected_lines": [{"variant": pk, "quantity": 1}]}, key="k")
        for pk in [medium.pk, large.pk, large.pk]
    ]
    assert [answer.status_code for answer in answers] == [409, 201, 200]


def test_review_leads_to_the_total_only_when_no_field_is_marked():
    ShippingMethod.objects.create(name="Post", price=500)
    tab = at_checkout()
    for postal_code, target in [("12", "/checkout/"), ("10001", "/checkout/#summary")]:
        typed = {**tab.fields, **NEW_YORK, "email": EMAIL, "postal_code": postal_code}
        assert tab.client.post("/checkout/", typed)["Location"] == target


def test_a_stale_tab_leaves_no_spent_coupon_for_the_next_order():
    variant, code = make_variant(), make_coupon().code
    tab = at_checkout(variant).press("Apply", email=EMAIL, coupon=code)
    assert f"Use {code}" not in tab.text
    stale = tab.another().open("/checkout/")
    tab.press("Place order")
    assert "Your cart is empty" in stale.press("Place order").text
    assert "Thank you" in at_checkout(variant, tab).press("Place order", email=EMAIL).text
    assert Order.objects.count() == 2


def test_the_chosen_delivery_outlives_a_mistake_in_the_address():
    ShippingMethod.objects.create(name="Post", price=500)
    courier = ShippingMethod.objects.create(name="Courier", price=1500)
    tab = at_checkout().press("Review order", **NEW_YORK, email=EMAIL)
    tab.press("Update the total", shipping_method=courier.pk, postal_code="1000")
    tab.press("Review order", postal_code="10002").press("Place order")
    assert Order.objects.get().shipping_method_id == courier.pk


def test_a_change_to_the_shipping_methods_is_explained_to_a_page_left_open():
    tab = at_checkout()
    parcel = ShippingMethod.objects.create(name="Post", price=500, countries=["US", "GB"])
    ShippingMethod.objects.create(name="Europe", price=500, countries=["DE"])
    changed = "Nothing was ordered, because the choices for delivery have changed."
    assert changed in tab.press("Place order", email=EMAIL).text
    tab.press("Review order", **HOME)
    ShippingMethod.objects.exclude(pk=parcel.pk).delete()
    text = tab.press("Place order").text
    assert (changed in text, "We do not deliver to this country." in text) == (True, True)
    assert not Order.objects.exists()


def test_placing_an_order_after_signing_out_elsewhere_says_that_nothing_was_ordered(customer):
    tab = at_checkout(tab=signed_in(customer))
    tab.another().open("/cart/").press("Sign out")
    assert "Nothing was ordered, because your session has ended" in tab.press("Place order").text
    assert not Order.objects.exists()


def test_a_refused_address_is_shown_on_a_page_that_back_can_fetch_again(customer):
    tab = signed_in(customer).open("/address/")
    tab.press("Save address", **{**HOME, "postal_code": "1"})
    assert (tab.answer.wsgi_request.method, "Enter a code like" in tab.text) == ("GET", True)
    assert (tab.fields["line1"], tab.fields["postal_code"]) == (HOME["line1"], "1")
    tab.press("Save address", postal_code="10115")
    assert ("Enter a code like" in tab.text, tab.fields["postal_code"]) == (False, "10115")


def test_an_address_sent_after_signing_out_elsewhere_is_said_not_to_be_saved(customer):
    tab = signed_in(customer).open("/address/")
    tab.another().open("/cart/").press("Sign out")
    assert "Nothing was saved, because your session" in tab.press("Save address", **HOME).text
    assert services.get_saved_address(customer=customer) is None


def test_checkout_shows_the_vat_that_an_export_is_spared():
    TaxRate.objects.create(country="DE", percent=19, included=True, deducted_for_exports=True)
    tab = at_checkout(make_variant(price=3900))
    tab.press("Review order", email=EMAIL, **NEW_YORK)
    assert ("VAT taken off for export" in tab.text, "$6.23" in tab.text) == (True, True)
    tab.press("Place order and pay $32.77")
    assert (Order.objects.get().total, audit()) == (3277, [])
