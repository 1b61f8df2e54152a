"""Neighbours on a mobile carrier share one address."""

import threading
from contextlib import suppress

import pytest
from django.test import Client, RequestFactory
from django_redis import get_redis_connection

from accounts import limits
from accounts.models import User
from core.errors import Throttled
from core.rate_limits import RateLimit, address_limit
from shop.testing.racing import race
from tests.accounts.buyers import PASSWORD, AppBuyer

EMAIL, TOO_MANY = "buyer@example.com", "Too many failed login attempts"


@pytest.fixture(autouse=True)
def account():
    return User.objects.create_user(EMAIL, PASSWORD)


def lower(settings, **rates):
    settings.SHOP_ADDRESS_RATES = {**settings.SHOP_ADDRESS_RATES, **rates}


def test_neighbours_who_mistype_do_not_lock_out_the_next(visitor):
    for number in range(31):
        assert "not correct" in visitor().sign_in(f"neighbour{number}@example.com", "a typo").text
    assert visitor().can_sign_in(EMAIL)


def test_the_21st_neighbour_signs_up(visitor):
    for number in range(21):
        assert visitor().sign_up(f"neighbour{number}@example.com").status_code == 200
    assert User.objects.count() == 1 + 21


def test_an_account_takes_five_guesses_from_all_addresses_in_five_minutes(visitor):
    for number in range(5):
        assert visitor().can_sign_in(EMAIL)  # The owner's sign-ins give the guesser nothing.
        assert "not correct" in visitor(f"203.0.113.{number}").sign_in(EMAIL.title(), "guess").text
    assert TOO_MANY in visitor().sign_in(EMAIL).text
    redis = get_redis_connection()
    assert 200 < max(map(redis.ttl, redis.keys("rate:wrong_password:*"))) <= 300


@pytest.mark.parametrize(("guarded", "tried"), [(True, 5), (False, 12)])
def test_parallel_guesses_do_not_pass_the_accounts_limit(monkeypatch, guarded, tried):
    if not guarded:  # The control looks at the count, and leaves the counting for later.
        monkeypatch.setattr(RateLimit, "add", RateLimit.check)
    request, all_hashing, guesses = RequestFactory().post("/"), threading.Barrier(tried), []

    def guess():
        guesses.append(all_hashing.wait(20))

    race([lambda: limits.try_password(request, EMAIL, guess)] * 12)
    assert len(guesses) == tried


def test_a_password_reset_lets_the_owner_in_again(visitor):
    for _ in range(5):
        visitor().sign_in(EMAIL, "a guess")
    visitor().choose_password(EMAIL, "another passphrase")
    (owner := visitor()).sign_in(EMAIL, "another passphrase")
    assert owner.is_signed_in


def test_only_wrong_passwords_fill_an_addresss_limit(visitor, settings):
    lower(settings, wrong_password=2)
    for number in range(2):
        assert visitor().can_sign_in(EMAIL)
        visitor().sign_in(f"someone{number}@example.com")
    assert TOO_MANY in visitor().sign_in(EMAIL).text
    (elsewhere := visitor("203.0.113.1")).sign_in(EMAIL)
    assert elsewhere.is_signed_in


@pytest.mark.parametrize(
    ("scope", "paths"),
    [
        ("sign_in", ["/accounts/login/", "/admin/login/", "/_allauth/app/v1/auth/login"]),
        ("code", ["/accounts/login/code/", "/_allauth/app/v1/auth/code/request"]),
        ("sign_up", ["/accounts/signup/", "/_allauth/app/v1/auth/signup"]),
        ("password_reset", ["/accounts/password/reset/", "/_allauth/app/v1/auth/password/reset"]),
    ],
)
def test_pages_and_apps_share_each_limit_of_an_address(settings, scope, paths):
    lower(settings, **{scope: len(paths)})
    assert Client().get(paths[0]).status_code == 200
    assert 429 not in [Client().post(path).status_code for path in paths]
    for path in paths:
        refused = Client().post(path)
        assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 60) == (429, True)
        assert Client(REMOTE_ADDR="203.0.113.1").post(path).status_code != 429


def test_an_ipv6_subscriber_is_one_address(settings):
    lower(settings, guest=1)
    senders = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "10.0.0.1", "::ffff:10.0.0.1"]
    allowed = []
    for address in senders:
        with suppress(Throttled):
            address_limit(RequestFactory(REMOTE_ADDR=address).post("/"), "guest").add()
            allowed.append(address)
    assert allowed == ["2001:db8::1", "2001:db8:0:1::1", "10.0.0.1"]


def test_an_address_may_read_more_than_one_customer_may(settings, api):
    settings.SHOP_REQUEST_RATES = {"read": 1, "anonymous_read": 2}
    assert [api.get("/api/v1/orders/").status_code for _ in range(2)] == [200, 429]
    assert [Client().get("/api/v1/products/").status_code for _ in range(3)] == [200, 200, 429]


def test_the_switch_lifts_the_limits(settings):
    settings.SHOP_RATE_LIMITS = False
    lower(settings, sign_in=1)
    for _ in range(5):
        AppBuyer().sign_in(EMAIL, "a guess")
    assert AppBuyer().can_sign_in(EMAIL)
