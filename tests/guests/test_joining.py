"""A guest's orders go to the account that has verified their address."""

import re

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.core import mail
from django.test import Client

from accounts.guests import create_guest, token_for
from accounts.models import User
from coupons.models import Claim
from coupons.services import claim_coupon
from orders import services
from orders.links import key_for
from orders.models import Order
from shop.testing.factories import api_client, make_coupon, make_variant
from shop.testing.shopping import audit, cancel, fresh, pay, place, post_order
from tests.accounts.buyers import PASSWORD, AppBuyer, PageBuyer
from tests.support.guests import EMAIL, bearer, guest_client, place_as_guest, verified_customer


def listed(account):
    account.refresh_from_db()  # A token is good only for the password that it was made with.
    return {order["id"] for order in api_client(account).get("/api/v1/orders/").json()["results"]}


@pytest.mark.parametrize("kind", [PageBuyer, AppBuyer])
def test_orders_join_when_the_address_is_verified_and_not_before(kind):
    variant = make_variant()
    paid, unpaid = pay(place_as_guest(variant)), place_as_guest(variant)
    elsewhere = place_as_guest(variant, guest=paid.customer, email="lee@example.com")
    buyer = kind.signed_up(EMAIL)
    assert listed(buyer.user) == set()
    buyer.confirm(EmailConfirmationHMAC(EmailAddress.objects.get()).key)
    assert set(buyer.user.orders.all()) == {paid, unpaid}
    assert (fresh(elsewhere).customer, audit()) == (paid.customer, [])
    assert bearer(key_for(paid)).get(f"/api/v1/orders/{paid.pk}/").status_code == 200


def test_a_typed_address_cannot_fill_a_verified_accounts_cap(settings):
    settings.SHOP_MAX_UNPAID_ORDERS, account, variant = 1, verified_customer(), make_variant()
    typed = place_as_guest(variant, email=account.email)
    assert listed(account) == set()
    own = place(variant, customer=account)
    pay(typed)
    assert listed(account) == {own.pk, typed.pk}


def test_request_ids_clash_neither_at_joining_nor_afterwards():
    account, variant = verified_customer(), make_variant()
    place(variant, customer=account, key="1")
    joined = [pay(place_as_guest(variant, email=account.email, key=key)) for key in "112"]
    assert len(listed(account)) == 4
    assert post_order(api_client(account), variant, key="2").status_code == 201
    retry = post_order(guest_client(joined[0].customer), variant, key="1", email=account.email)
    assert (retry.status_code, Order.objects.count()) == (422, 5)


def test_claims_follow_their_orders_unless_the_account_has_that_coupon():
    account, guest, variant = verified_customer(), create_guest(), make_variant()
    shared, new = make_coupon(claimed_by=[account, guest]), make_coupon()
    claim_coupon(customer_id=guest.pk, code=new.code)
    place(variant, customer=account, coupon=shared.code)
    for coupon in (shared, new):
        pay(place_as_guest(variant, guest=guest, email=account.email, coupon=coupon.code))
    assert len(listed(account)) == 3
    assert {claim.coupon for claim in account.claims.all()} == {shared, new}
    again = post_order(api_client(account), variant, coupon=new.code)
    assert (again.json()["code"], Claim.objects.count(), audit()) == ("coupon_not_usable", 3, [])
    assert claim_coupon(customer_id=guest.pk, code=new.code).customer == guest


def test_a_claim_stays_with_the_guests_other_order():
    account, guest, variant = verified_customer(), create_guest(), make_variant()
    code = make_coupon(claimed_by=[guest]).code
    cancel(place_as_guest(variant, guest=guest, email=account.email, coupon=code))
    place_as_guest(variant, guest=guest, coupon=code)
    assert (len(listed(account)), Claim.objects.get().customer, audit()) == (1, guest, [])


def test_an_app_that_signs_in_with_its_guest_token_keeps_the_cart_and_coupon():
    account, guest = User.objects.create_user(EMAIL, PASSWORD), create_guest()
    old, both, new = (make_variant() for _ in range(3))
    for customer, variant, quantity in [
        *[(account, old, 1), (account, both, 5)],
        *[(guest, both, 2), (guest, new, 3)],
    ]:
        services.set_cart_line(customer=customer, variant_id=variant.pk, quantity=quantity)
    coupon = make_coupon(claimed_by=[guest])
    answer = Client().post(
        "/_allauth/app/v1/auth/login",
        {"email": EMAIL, "password": PASSWORD},
        content_type="application/json",
        headers={"Authorization": f"Bearer {token_for(guest)}"},
    )
    assert answer.status_code == 200
    assert services.get_cart(customer=account).lines == [(old.pk, 1), (both.pk, 2), (new.pk, 3)]
    assert (services.get_cart(customer=guest).lines, account.claims.get().coupon) == ([], coupon)


def test_a_mailed_code_proves_the_address_too():
    order, buyer = pay(place_as_guest(make_variant())), PageBuyer()
    account = PageBuyer.signed_up(EMAIL).user
    buyer.ask_for_code(EMAIL)
    buyer.give_code(re.search(r"[A-Z]{4}-[A-Z]{4}", "".join(each.body for each in mail.outbox))[0])
    assert fresh(order).customer == account


def confirmed_elsewhere(kind):
    """A guest's order, whoever signed up with its address, and whoever opened the mailed link."""
    order, maker, reader = pay(place_as_guest(make_variant())), kind.signed_up(EMAIL), kind()
    reader.confirm(EmailConfirmationHMAC(EmailAddress.objects.get()).key)
    assert maker.addresses == {EMAIL: True}
    return order, maker, reader


def sign_in_by_code(buyer):
    buyer.ask_for_code(EMAIL)
    buyer.give_code(re.search(r"[A-Z]{4}-[A-Z]{4}", mail.outbox[-1].body)[0])


@pytest.mark.parametrize("kind", [PageBuyer, AppBuyer])
def test_a_link_opened_elsewhere_gives_whoever_signed_up_no_orders(kind):
    order, stranger, _ = confirmed_elsewhere(kind)
    again = PageBuyer()
    assert "Sign out" in again.sign_in(EMAIL).text
    assert "confirmed in another browser" in again.client.get("/orders/").text
    assert again.client.get(f"/orders/{order.pk}/").status_code == 404
    assert listed(stranger.user) == set()


@pytest.mark.parametrize("kind", [PageBuyer, AppBuyer])
def test_signing_in_where_the_link_was_opened_joins_them(kind):
    order, laptop, phone = confirmed_elsewhere(kind)
    phone.sign_in(EMAIL)
    assert (fresh(order).customer, laptop.is_signed_in) == (laptop.user, True)


@pytest.mark.parametrize("kind", [PageBuyer, AppBuyer])
@pytest.mark.parametrize(
    "prove", [sign_in_by_code, lambda owner: owner.choose_password(EMAIL, "another passphrase")]
)
def test_a_code_or_a_reset_joins_them_and_shuts_the_stranger_out(kind, prove):
    order, stranger, _ = confirmed_elsewhere(kind)
    prove(kind())
    assert listed(stranger.user) == {order.pk}
    assert (stranger.is_signed_in, stranger.can_sign_in(EMAIL)) == (False, False)


def test_a_pending_address_neither_proves_the_present_one_nor_outlives_a_code():
    order, stranger, _ = confirmed_elsewhere(PageBuyer)
    stranger.change_to("stranger@example.com")
    stranger.reset_password("stranger@example.com")
    assert "reset/key" not in mail.outbox[-1].body
    assert listed(stranger.user) == set()
    sign_in_by_code(PageBuyer())
    assert (listed(stranger.user), stranger.addresses) == ({order.pk}, {EMAIL: True})


def test_changing_to_somebodys_address_gives_no_orders_either():
    pay(place_as_guest(make_variant()))
    stranger = PageBuyer.signed_up("stranger@example.com")
    stranger.change_to(EMAIL)
    PageBuyer().confirm(EmailConfirmationHMAC(EmailAddress.objects.get(email=EMAIL)).key)
    assert (stranger.email, listed(stranger.user)) == (EMAIL, set())
