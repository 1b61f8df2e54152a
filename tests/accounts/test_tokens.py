"""An access token ends with the sign-in that it came from, on every path that takes one."""

import pytest
from django.contrib.auth.hashers import make_password
from django_redis import get_redis_connection

from accounts.models import User
from accounts.tokens import access_token_for
from orders.models import Order
from privacy.erasing import erase_own_account
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import pay, post_order
from tests.accounts.buyers import PASSWORD, AppBuyer, PageBuyer
from tests.guests.test_joining import sign_in_by_code
from tests.support.database import statements
from tests.support.guests import EMAIL, bearer, place_as_guest

NEW = "another passphrase"


def set_password(app):
    app.user.set_password(NEW)
    app.user.save()


def change_elsewhere(app):
    (page := PageBuyer()).sign_in(EMAIL)
    page.change_password(NEW)


ENDINGS = {
    "code": lambda app: sign_in_by_code(PageBuyer()),
    "reset": lambda app: PageBuyer().choose_password(EMAIL, NEW),
    "change": change_elsewhere,
    "own change": lambda app: app.change_password(NEW),
    "set by staff": set_password,
    "erasure": lambda app: erase_own_account(app.user),
    "sign-out": lambda app: app.call("delete", "auth/session"),
}


@pytest.fixture
def app():
    return AppBuyer.signed_up(EMAIL)


@pytest.fixture
def refusals():
    """Which of a read, a poll, an order and its retry answer a token with 401."""
    variant, queued = make_variant(), make_variant(product=make_product(admit_per_minute=60))

    def ask(token, key="new"):
        api = bearer(token)
        reads = ["orders/", f"waiting-room/{queued.product_id}/"]
        assert api.get("/api/v1/products/").status_code == 200  # It needs no token at all.
        answers = [api.get(f"/api/v1/{route}") for route in reads]
        answers += [post_order(api, variant, key=each) for each in [key, "first"]]
        return [answer.status_code == 401 for answer in answers]

    return ask


def test_whoever_signed_up_with_anothers_address_cannot_list_their_orders(app):
    order = pay(place_as_guest(make_variant()))
    sign_in_by_code(owner := AppBuyer())
    assert bearer(owner.token).get("/api/v1/orders/").json()["results"][0]["id"] == order.pk
    for route in ["orders/", f"orders/{order.pk}/"]:
        assert bearer(app.token).get(f"/api/v1/{route}").status_code == 401


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("redis", ["up", "emptied", "down"])
def test_a_token_ends_everywhere(app, refusals, request, ending, redis):
    token = app.token
    assert refusals(token, key="first") == [False] * 4
    if redis == "down":
        request.getfixturevalue("redis_down")
    ENDINGS[ending](app)
    if redis == "emptied":
        get_redis_connection().flushdb()
    assert refusals(token) == [True] * 4
    assert Order.objects.count() == 1


def test_a_change_that_redis_missed_ends_orders_at_once_and_polls_in_a_minute(app, refusals):
    assert refusals(app.token, key="first") == [False] * 4
    User.objects.update(password=make_password(NEW))
    assert refusals(app.token) == [True, False, True, True]
    redis = get_redis_connection()
    assert 0 < redis.ttl(f"token_stamp:{app.user.pk}") <= 60


def test_a_token_that_has_no_session_ends_at_a_new_password(app, refusals):
    token = access_token_for(app.user)
    set_password(app)
    assert refusals(token) == [True] * 4


def test_signing_out_leaves_the_accounts_other_apps_signed_in(app, refusals):
    (other := AppBuyer()).sign_in(EMAIL)
    app.call("delete", "auth/session")
    assert refusals(other.token) == [False] * 4


def test_the_app_that_changes_the_password_gets_new_tokens(app, refusals):
    old = app.token
    assert app.change_password(NEW).status_code == 200
    assert (app.token != old, app.is_signed_in) == (True, True)
    assert refusals(app.token) == [False] * 4
    assert app.call("get", "auth/session").status_code == 200


def test_an_upgraded_hash_ends_no_token(app, refusals, settings):
    settings.PASSWORD_HASHERS = [
        "accounts.hashers.Argon2PasswordHasher",
        *settings.PASSWORD_HASHERS,
    ]
    assert User.objects.get().check_password(PASSWORD)
    assert User.objects.get().password.startswith("argon2")
    assert refusals(app.token) == [False] * 4


def test_checking_the_token_adds_no_statement_to_an_order(app):
    api, variant = bearer(app.token), make_variant()
    with statements() as sql:
        assert post_order(api, variant).status_code == 201
    [about_the_user] = [each for each in sql if "accounts_user" in each or "django_session" in each]
    assert "FOR NO KEY UPDATE" in about_the_user
