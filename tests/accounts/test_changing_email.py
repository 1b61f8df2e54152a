from datetime import timedelta

import time_machine
from allauth.account.models import EmailAddress
from django.core.cache import cache
from django.utils import timezone

from accounts.models import User
from core.models import Delivery
from core.outbox.delivering import deliver_to_handlers
from core.outbox.dispatching import dispatch_events
from orders.models import Order
from orders.services import Line, pay_order, place_order
from shop.testing.factories import make_variant
from shop.testing.racing import in_background
from tests.accounts.buyers import AppBuyer, PageBuyer
from tests.support.database import other_connection
from tests.support.racing import wait_for_lock_waiters

OLD, NEW, OTHER = "old@example.com", "new@example.com", "other@example.com"
TAKEN = "already registered"


def order_for(customer):
    lines = [Line(make_variant().pk, 1)]
    return place_order(customer=customer, request_id="first", lines=lines)[0]


def pay_and_send_mail(order):
    pay_order(customer=order.customer, order_id=order.pk, details={"token": "ok"})
    dispatch_events()
    deliver_to_handlers()


def test_an_unconfirmed_address_stays_until_the_new_one_is_confirmed(sign_up, smtp):
    buyer, next_buyer = sign_up(OLD), sign_up(OTHER)
    assert buyer.change_to(NEW).status_code == 200
    assert next_buyer.change_to("another@example.com").status_code == 200
    assert (buyer.email, next_buyer.email) == (OLD, OTHER)
    assert buyer.can_sign_in(OLD)
    buyer.confirm(smtp.key_for(NEW))
    assert (buyer.email, buyer.addresses) == (NEW, {NEW: True})
    assert (buyer.can_sign_in(OLD), buyer.can_sign_in(NEW)) == (False, True)


def test_a_second_change_replaces_the_first(sign_up):
    buyer = sign_up(OLD)
    buyer.change_to(OTHER)
    buyer.change_to(NEW)
    assert (buyer.email, buyer.addresses) == (OLD, {OLD: False, NEW: False})


def test_a_change_can_be_cancelled(sign_up):
    buyer = sign_up(OLD)
    buyer.change_to(NEW)
    buyer.remove(NEW)
    assert (buyer.email, buyer.addresses) == (OLD, {OLD: False})


def test_nothing_but_confirming_moves_the_account(sign_up):
    buyer = sign_up(OLD)
    EmailAddress.objects.update(primary=False)  # As for an account that staff made.
    buyer.change_to(NEW)
    buyer.make_primary(NEW)
    buyer.remove(OLD)
    assert (buyer.email, buyer.addresses) == (OLD, {OLD: False, NEW: False})


def test_confirming_the_old_address_keeps_the_change_open(sign_up, smtp):
    buyer = sign_up(OLD)
    buyer.change_to(NEW)
    buyer.confirm(smtp.key_for(OLD))
    assert buyer.addresses == {OLD: True, NEW: False}
    buyer.confirm(smtp.key_for(NEW))
    assert buyer.email == NEW


def test_the_page_shows_both_addresses_and_asks_for_the_password(smtp):
    buyer = PageBuyer.signed_up(OLD)
    assert "Cancel Change" not in buyer.client.get("/accounts/email/").text
    assert 'type="password"' in buyer.ask_for(NEW).text
    assert "Incorrect password" in buyer.give_password("a guess").text
    assert (buyer.addresses, smtp.to(NEW)) == ({OLD: False}, [])
    page = buyer.give_password().text
    assert all(text in page for text in [f'value="{OLD}"', f'value="{NEW}"', "Cancel Change"])


def test_an_app_gives_the_password_again_unless_it_has_just_signed_in(smtp):
    buyer = AppBuyer.signed_up(OLD)
    buyer.change_to(OTHER)
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert buyer.can_sign_in(OLD)  # On another device, which does not count.
        assert buyer.remove(OTHER).status_code == 200
        refused = buyer.change_to(NEW)
        assert refused.status_code == 401
        assert {"id": "reauthenticate"} in refused.json()["data"]["flows"]
        assert buyer.give_password().status_code == 200
        assert buyer.change_to(NEW).status_code == 200


def test_another_accounts_address_is_refused_at_once(sign_up):
    buyer, _ = sign_up(OLD), sign_up(OTHER)
    assert TAKEN in buyer.change_to(OTHER.upper()).text
    assert buyer.addresses == {OLD: False}


def test_a_shop_that_hides_its_accounts_refuses_only_at_the_link(sign_up, smtp, settings):
    buyer, other = sign_up(OLD), sign_up(OTHER)
    buyer.confirm(smtp.key_for(OLD))
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    cache.clear()  # Forgets the mail just sent to that address, which would hold back another.
    assert TAKEN not in buyer.change_to(OTHER).text
    before = list(EmailAddress.objects.order_by("pk").values())
    refused = buyer.confirm(smtp.key_for(OTHER))
    assert refused.status_code < 500
    assert TAKEN in refused.text
    assert list(EmailAddress.objects.order_by("pk").values()) == before
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    assert (buyer.email, other.can_sign_in(OTHER)) == (OLD, True)


def test_an_address_taken_during_the_confirmation_changes_nothing(sign_up, smtp, customer):
    buyer = sign_up(OLD)
    order = order_for(buyer.user)
    buyer.change_to(NEW)
    with other_connection() as rival:
        rival.execute("UPDATE accounts_user SET email = %s WHERE id = %s", [NEW, customer.pk])
        confirming = in_background(lambda: buyer.confirm(smtp.key_for(NEW)))
        wait_for_lock_waiters()
    assert TAKEN in confirming.result().text
    assert (buyer.email, buyer.addresses) == (OLD, {OLD: False, NEW: False})
    assert Order.objects.get(pk=order.pk).email == OLD


def test_mail_about_orders_follows_a_confirmed_change(sign_up, smtp, customer):
    buyer = sign_up(OLD)
    buyer.confirm(smtp.key_for(OLD))
    order, strangers = order_for(buyer.user), order_for(customer)
    Order.objects.filter(pk=strangers.pk).update(email=OLD)
    buyer.change_to(NEW)
    assert Order.objects.get(pk=order.pk).email == OLD
    buyer.confirm(smtp.key_for(NEW))
    smtp.received.clear()
    pay_and_send_mail(order)
    assert [to for to, _ in smtp.received] == [NEW]
    assert OLD in order.timeline.first().text
    assert Order.objects.get(pk=strangers.pk).email == OLD


def test_mail_about_an_order_without_an_address_is_not_recorded_as_delivered(smtp):
    pay_and_send_mail(order_for(User.objects.create(email="")))
    delivery = Delivery.objects.get()
    assert delivery.status != Delivery.Status.DELIVERED
    assert "no e-mail address" in delivery.attempts.get().result
