from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from accounts.guests import create_guest, token_for
from accounts.models import User
from operations.tasks import prune
from orders import services
from orders.links import key_for
from orders.models import CartLine, Order
from shop.testing.factories import api_client, make_coupon, make_product, make_variant
from shop.testing.shopping import audit, cancel, lapse, pay, place, post, post_order, ship
from tests.support.guests import (
    EMAIL,
    bearer,
    guest_client,
    mailed_link,
    place_as_guest,
    verified_customer,
)


def test_a_guest_fills_a_cart_orders_pays_and_is_mailed():
    made = post(api_client(), "guests/")
    guest, variant = bearer(made.json()["token"]), make_variant()
    guest.put(f"/api/v1/cart/lines/{variant.pk}/", {"quantity": 2})
    placed, retry = (
        post(guest, "cart/checkout/", {"email": " Kim@Example.com"}, key="k") for _ in range(2)
    )
    assert (made.status_code, placed.status_code, retry.status_code) == (201, 201, 200)
    assert post(guest, "cart/checkout/", {"email": "b@example.com"}, key="k").status_code == 422
    order_id = placed.json()["id"]
    assert post(guest, f"orders/{order_id}/pay/", {"token": "ok"}).json()["status"] == "paid"
    assert mailed_link().startswith(f"/orders/{order_id}/?key=")
    assert (User.objects.get().email, User.objects.get().has_usable_password()) == (None, False)
    assert audit() == []


@pytest.mark.parametrize("email", [None, "", "kim", "a@b.c\nBcc: d@example.com", 5, "k" * 300])
def test_a_guest_needs_a_usable_address(email):
    body = {} if email is None else {"email": email}
    answer = post_order(guest_client(), make_variant(), **body)
    assert (answer.status_code, list(answer.json()["errors"])) == (400, ["email"])


def test_an_accounts_order_ignores_a_typed_address_and_mails_no_key(api, customer):
    variant = make_variant()
    assert post_order(api, variant, key="k", email="nonsense").status_code == 201
    assert post_order(api, variant, key="k").status_code == 200
    order = pay(Order.objects.get())
    assert mailed_link(customer.email) == f"/orders/{order.pk}/"
    assert "Keep this link" not in mail.outbox[0].body


@pytest.mark.parametrize(
    ("rules", "buyers", "statuses"),
    [
        ({}, "anyone", [201, 201, 201]),
        ({"limit_per_customer": 1}, "account", [403, 201, 201]),
        ({"limit_per_customer": 1, "buyers": "anyone"}, "anyone", [201, 201, 201]),
        ({"buyers": "account"}, "account", [403, 201, 201]),
        ({"buyers": "verified"}, "verified", [403, 403, 201]),
    ],
)
def test_who_may_buy(api, staff_api, rules, buyers, statuses):
    variant = make_variant()
    changed = staff_api.patch(f"/api/v1/staff/products/{variant.product_id}/", rules)
    assert changed.json()["buyers"] == buyers
    clients = [guest_client(), api, api_client(verified_customer())]
    line = f"/api/v1/cart/lines/{variant.pk}/"
    in_cart = [client.put(line, {"quantity": 1}).status_code for client in clients]
    answers = [post_order(client, variant, email=EMAIL) for client in clients]
    assert [answer.status_code for answer in answers] == statuses
    assert in_cart == [200 if status == 201 else 403 for status in statuses]
    assert {each.json().get("code") for each in answers} <= {None, "account_required"}


def test_the_default_follows_the_shops_setting_and_comes_back_with_null(staff_api, settings):
    url = f"/api/v1/staff/products/{make_product(buyers='anyone').pk}/"
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    assert staff_api.get(url).json()["buyers"] == "anyone"
    assert staff_api.patch(url, {"buyers": None}).json()["buyers"] == "verified"
    assert staff_api.patch(url, {"buyers": "friends"}).status_code == 400


def test_likes_capped_coupons_and_waiting_rooms_need_an_account():
    guest, queued = guest_client(), make_variant(product=make_product(admit_per_minute=60))
    answers = [
        guest.put(f"/api/v1/likes/product/{queued.product_id}/"),
        post(guest, f"coupons/{make_coupon(quantity=5).code}/claim/"),
        post(guest, f"waiting-room/{queued.product_id}/"),
        post_order(guest, queued, email=EMAIL),
    ]
    assert [(a.status_code, a.json()["code"]) for a in answers] == [(403, "account_required")] * 4


def test_a_merchant_may_open_a_waiting_room_to_guests():
    guest = guest_client()
    variant = make_variant(product=make_product(admit_per_minute=60, buyers="anyone"))
    assert post(guest, f"waiting-room/{variant.product_id}/").json()["admitted"]
    assert post_order(guest, variant, email=EMAIL).status_code == 201


def test_a_guest_uses_a_coupon_that_has_no_cap():
    guest, code = guest_client(), make_coupon().code
    assert post(guest, f"coupons/{code}/claim/").status_code == 201
    assert post_order(guest, make_variant(), email=EMAIL, coupon=code).json()["total"] == 500


def test_the_cap_on_unpaid_orders_follows_a_guests_address_and_spares_accounts(settings, customer):
    settings.SHOP_MAX_UNPAID_ORDERS, variant = 2, make_variant(stock=20)

    def as_new_guest(email=customer.email):
        return post_order(guest_client(), variant, email=email).status_code

    place(variant, customer=customer)
    first, second = (place_as_guest(variant, email=customer.email) for _ in range(2))
    assert (as_new_guest(customer.email.upper()), as_new_guest(EMAIL)) == (429, 201)
    assert place(variant, customer=customer).status == "pending"
    cancel(first)
    lapse(second)
    assert [as_new_guest() for _ in range(3)] == [201, 201, 429]


def test_making_guests_is_limited(settings):
    settings.SHOP_ADDRESS_RATES = {**settings.SHOP_ADDRESS_RATES, "guest": 2}
    assert [post(api_client(), "guests/").status_code for _ in range(3)] == [201, 201, 429]
    assert User.objects.count() == 2


def test_no_other_token_reaches_a_guests_order(customer):
    order = place_as_guest(make_variant(), email=customer.email)
    twin = place_as_guest(make_variant(), email=customer.email)
    own = token_for(order.customer)
    forged = token_for(twin.customer).replace(f"_{twin.customer_id}.", f"_{order.customer_id}.")
    clients = [bearer(own), guest_client(twin.customer), api_client(customer), bearer(forged)]
    statuses = [client.get(f"/api/v1/orders/{order.pk}/").status_code for client in clients]
    assert statuses == [200, 404, 404, 401]


def test_an_orders_key_is_a_token_for_that_order_alone():
    order = place_as_guest(make_variant())
    other = place_as_guest(make_variant(), guest=order.customer)
    holder = bearer(key_for(order))
    assert post(holder, f"orders/{order.pk}/pay/", {"token": "ok"}).status_code == 200
    lines = [{"line": ship(order).items[0].pk, "quantity": 1}]
    assert post(holder, f"orders/{order.pk}/returns/", {"lines": lines}, key="r").status_code == 201
    routes = [f"orders/{order.pk}/", f"orders/{other.pk}/", "orders/", "cart/"]
    assert [holder.get(f"/api/v1/{each}").status_code for each in routes] == [200, 404, 401, 401]


def test_idle_guests_are_pruned_unless_they_have_ordered(customer):
    idle, buyer, returning = guests = [create_guest() for _ in range(3)]
    variant = make_variant()
    services.set_cart_line(customer=idle, variant_id=variant.pk, quantity=1)
    make_coupon(claimed_by=[idle])
    cancel(place_as_guest(variant, guest=buyer))
    User.objects.update(last_login=timezone.now() - timedelta(days=29))
    guest_client(returning).get("/api/v1/cart/")
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(last_login=user.last_login - timedelta(days=2))
    prune()
    assert set(User.objects.all()) == {customer, buyer, returning}
    assert (CartLine.objects.count(), audit()) == (0, [])
    assert [guest_client(g).get("/api/v1/cart/").status_code for g in guests] == [401, 401, 200]


def test_staff_find_a_guests_order_but_no_guest_among_the_customers(admin_client, staff):
    order = place_as_guest(make_variant())
    assert list(admin_client.get("/admin/accounts/user/").context["cl"].result_list) == [staff]
    found = admin_client.get("/admin/orders/order/", {"q": EMAIL}).context["cl"].result_list
    assert list(found) == [order]
    assert EMAIL in admin_client.get(f"/admin/orders/order/{order.pk}/change/").text
