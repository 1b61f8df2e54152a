"""Guessing stays limited while Redis is down."""

from datetime import timedelta

import pytest
import time_machine
from django.core import mail
from django.test import Client
from django.utils import timezone

from accounts.models import User
from core.models import ExpiringValue
from core.rate_limits import RateLimit
from operations.tasks import prune
from shop.testing.racing import race, tally
from tests.accounts.buyers import PASSWORD, PageBuyer
from tests.accounts.test_two_step import ASK, EMAIL, at_the_admins_form, is_in, set_up
from tests.support.early_access import open_early, upcoming_variant
from tests.support.two_step import code_from

pytestmark = pytest.mark.usefixtures("redis_down")

TOO_MANY = "Too many"


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def test_an_account_takes_five_wrong_passwords_in_five_minutes(visitor):
    User.objects.create_user(EMAIL, PASSWORD)
    for number in range(5):
        assert visitor().can_sign_in(EMAIL)
        assert "not correct" in visitor(f"203.0.113.{number}").sign_in(EMAIL, "a guess").text
    assert TOO_MANY in visitor().sign_in(EMAIL).text
    with later(minutes=6):
        assert visitor().can_sign_in(EMAIL)


def test_the_admins_form_is_limited_and_a_reset_clears_the_count():
    User.objects.create_superuser(EMAIL, PASSWORD)
    for _ in range(5):
        Client().post("/admin/login/", {"username": EMAIL, "password": "a guess"})
    assert not is_in(at_the_admins_form())
    PageBuyer().choose_password(EMAIL, PASSWORD)
    assert is_in(at_the_admins_form())


def test_one_address_cannot_try_a_password_on_every_account(visitor, settings):
    settings.SHOP_ADDRESS_RATES = {**settings.SHOP_ADDRESS_RATES, "wrong_password": 2}
    answers = [visitor().sign_in(f"someone{number}@example.com") for number in range(3)]
    assert [TOO_MANY in each.text for each in answers] == [False, False, True]


def test_the_form_that_changes_a_password_takes_five_guesses():
    buyer = PageBuyer.signed_up(EMAIL)
    answers = [buyer.post("password/change/", oldpassword="a guess") for _ in range(6)]
    assert [each.status_code for each in answers] == [200] * 5 + [429]


def test_staff_get_ten_wrong_codes():
    User.objects.create_superuser(EMAIL, PASSWORD)
    secret, _ = set_up()
    client = at_the_admins_form()
    for _ in range(10):
        assert "Incorrect code" in client.post(ASK, {"code": "wrong"}).text
    assert TOO_MANY in client.post(ASK, {"code": code_from(secret)}).text


def test_an_authenticators_code_works_once():
    User.objects.create_superuser(EMAIL, PASSWORD)
    code, clients = code_from(set_up()[0]), [at_the_admins_form(), at_the_admins_form()]
    for client in clients:
        client.post(ASK, {"code": code})
    assert [is_in(client) for client in clients] == [True, False]


@pytest.mark.parametrize("ask", ["ask_for_code", "reset_password"])
def test_a_mailbox_gets_five_mails_a_minute(visitor, ask):
    User.objects.create_user(EMAIL, PASSWORD)
    for number in range(6):
        getattr(visitor(f"203.0.113.{number}"), ask)(EMAIL)
    assert len(mail.outbox) == 5
    with later(seconds=61):
        getattr(visitor(), ask)(EMAIL)
    assert len(mail.outbox) == 6


def test_an_account_gets_five_wrong_early_access_codes(api):
    open_early(variant := upcoming_variant(), code="right")
    route = f"/api/v1/early-access/{variant.product_id}/"
    answers = [api.post(route, {"code": code}) for code in ["wrong"] * 5 + ["right"]]
    assert [each.status_code for each in answers] == [403] * 5 + [429]


def test_guesses_sent_at_once_share_no_count():
    assert tally(race([RateLimit("guess", "one", 5).add] * 12)) == {"ok": 5, "throttled": 7}


def test_counts_that_have_ended_are_pruned():
    RateLimit("guess", "brief", 5, seconds=60).add()
    RateLimit("guess", "long", 5, seconds=600).add()
    with later(minutes=2):
        prune()
    assert ExpiringValue.objects.count() == 1
