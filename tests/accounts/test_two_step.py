"""Two-step sign-in for staff, through every door."""

import re
from io import StringIO
from uuid import uuid4

import pytest
from allauth.mfa.models import Authenticator
from django.conf import settings as shop_settings
from django.core import mail
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.api_keys import issue_key
from accounts.models import ApiKey, User
from shop.testing.factories import api_client, make_staff
from tests.accounts.buyers import PASSWORD, AppBuyer, PageBuyer
from tests.api.test_every_route import ROUTES
from tests.support.admin import act
from tests.support.database import statements
from tests.support.guests import bearer
from tests.support.two_step import code_from

EMAIL = "owner@example.com"
ORDERS, STAFF_ORDERS, USERS = (
    "/admin/orders/order/",
    "/api/v1/staff/orders/",
    "/admin/accounts/user/",
)
ACTIVATE, ASK, ASK_AGAIN = (
    f"/accounts/2fa/{page}/" for page in ["totp/activate", "authenticate", "reauthenticate"]
)


@pytest.fixture
def owner():
    return User.objects.create_superuser(EMAIL, PASSWORD)


@pytest.fixture
def required(settings):
    settings.SHOP_REQUIRE_STAFF_TWO_STEP = True


def at_the_admins_form(next_url=ORDERS):
    client = Client()
    client.post("/admin/login/", {"username": EMAIL, "password": PASSWORD, "next": next_url})
    return client


def on_the_shops_page():
    client = Client()
    client.post("/accounts/login/", {"login": EMAIL, "password": PASSWORD, "next": ORDERS})
    return client


def set_up(client=None):
    """The app's secret, and the recovery codes."""
    client = client or at_the_admins_form()
    form = client.post(
        f"/accounts/reauthenticate/?next={ACTIVATE}", {"password": PASSWORD}, follow=True
    )
    secret = form.context["form"].secret
    shown = client.post(ACTIVATE, {"code": code_from(secret)}, follow=True)
    return secret, shown.context["unused_codes"]


def is_in(client):
    return client.get(ORDERS).status_code == 200


def test_it_is_offered_in_the_admin_and_not_required(owner):
    client = at_the_admins_form()
    assert 'href="/accounts/2fa/"' in client.get(ORDERS).text
    assert "requires it" not in client.get("/accounts/2fa/").text


@pytest.mark.parametrize("door", [at_the_admins_form, on_the_shops_page])
def test_once_it_is_set_up_a_password_signs_nobody_in(owner, door):
    secret, _ = set_up()
    client = door()
    assert "_auth_user_id" not in client.session
    assert "Incorrect code" in client.post(ASK, {"code": "wrong"}).text
    assert client.post(ASK, {}).status_code == 200
    assert not is_in(client)
    assert client.post(ASK, {"code": code_from(secret)}).url == ORDERS
    assert is_in(client)
    assert client.session.get_expiry_age() == shop_settings.SHOP_STAFF_SESSION_SECONDS


def test_the_secret_outlasts_a_reload_and_is_never_offered_again(owner):
    client = at_the_admins_form()
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    scanned = client.get(ACTIVATE).context["form"].secret
    assert re.search(f'href="otpauth://[^"]+secret={scanned}', client.get(ACTIVATE).text)
    client.post(ACTIVATE, {"code": code_from(scanned)})
    assert Authenticator.objects.exists()
    client.post("/accounts/2fa/totp/deactivate/")
    assert client.get(ACTIVATE).context["form"].secret != scanned


def test_the_admins_form_leads_to_no_other_site(owner):
    secret, _ = set_up()
    client = at_the_admins_form("https://example.org/")
    assert client.post(ASK, {"code": code_from(secret)}).url == "/admin/"


def test_each_code_works_once(owner, required):
    secret, recovery_codes = set_up()
    for code in [code_from(secret), recovery_codes[0]]:
        for works in [True, False]:
            (client := at_the_admins_form()).post(ASK, {"code": code})
            assert is_in(client) == works


def test_staff_without_an_authenticator_can_only_set_one_up_or_leave(owner, required):
    client = at_the_admins_form()
    for path in [
        "/admin/",
        ORDERS,
        "/admin/autocomplete/",
        "/admin/spreadsheets/fileimport/exports/",
    ]:
        assert client.get(path).url == "/accounts/2fa/"
    assert client.get("/metrics").status_code == 403
    refused = client.post("/admin/catalog/brand/add/", {"name": "Ember"}, follow=True)
    assert "Nothing was saved" in refused.text
    assert "requires it" in refused.text
    assert "Go to the admin" not in refused.text
    set_up(client)
    assert is_in(client)
    assert client.get("/metrics").status_code == 200


def test_someone_who_is_kept_out_can_still_sign_out(owner, required):
    (client := at_the_admins_form()).post("/admin/logout/")
    assert "_auth_user_id" not in client.session


def test_an_older_session_is_asked_for_a_code(owner, required):
    older = at_the_admins_form()
    secret, _ = set_up()
    asking = older.get(ORDERS).url
    assert asking == f"{ASK_AGAIN}?next={ORDERS}"
    assert older.post(asking, {"code": code_from(secret)}).url == ORDERS
    assert is_in(older)


def test_an_older_session_cannot_undo_it_with_the_password(owner):
    older, app = at_the_admins_form(), AppBuyer()
    app.sign_in(EMAIL)
    set_up()
    before = list(Authenticator.objects.order_by("pk").values())
    older.post("/accounts/reauthenticate/", {"password": PASSWORD})
    app.give_password()
    for page in ["recovery-codes", "recovery-codes/download"]:
        assert older.get(f"/accounts/2fa/{page}/").url.startswith(ASK_AGAIN)
    for page in ["totp/deactivate", "recovery-codes/generate"]:
        assert older.post(f"/accounts/2fa/{page}/").url.startswith(ASK_AGAIN)
    calls = [("delete", "totp"), ("get", "recovery-codes"), ("post", "recovery-codes")]
    for method, route in [*calls, ("post", "totp")]:
        answer = app.call(method, f"account/authenticators/{route}")
        assert answer.status_code == (403 if (method, route) in calls else 400)
    assert list(Authenticator.objects.order_by("pk").values()) == before


def test_an_app_gets_its_tokens_after_the_code(owner, required):
    secret, _ = set_up()
    app = AppBuyer()
    assert app.sign_in(EMAIL).status_code == 401
    assert app.token is None
    app.call("post", "auth/2fa/authenticate", code=code_from(secret))
    assert bearer(app.token).get(STAFF_ORDERS).status_code == 200
    body = {"refresh_token": app.refresh_token}
    renewed = Client().post("/_allauth/app/v1/tokens/refresh", body, "application/json")
    assert bearer(renewed.json()["data"]["access_token"]).get(STAFF_ORDERS).status_code == 200


def test_an_older_token_opens_no_staff_route_until_its_session_gives_a_code(owner, required):
    (app := AppBuyer()).sign_in(EMAIL)
    secret, _ = set_up()
    routes = [(method, path) for method, path in ROUTES if "/staff/" in path]
    for method, path in [*routes, ("GET", "/metrics")]:
        url = re.sub(r"\{\w+\}", "1", path.replace("{refund}", str(uuid4())))
        answer = bearer(app.token).generic(method, url)
        assert (answer.status_code, answer.json()["code"]) == (403, "second_step_required"), path
    app.call("post", "auth/2fa/reauthenticate", code=code_from(secret))
    assert bearer(app.token).get(STAFF_ORDERS).status_code == 200


def test_api_keys_work_and_test_tokens_do_not(owner, required):
    assert bearer(issue_key(ApiKey(user=owner, name="ERP"))).get(STAFF_ORDERS).status_code == 200
    assert api_client(owner).get(STAFF_ORDERS).status_code == 403
    with pytest.raises(CommandError, match="API key"):
        call_command("issue_tokens", "--staff")


def test_the_mailbox_is_no_way_round_it(owner, required):
    set_up()
    (visitor := PageBuyer()).ask_for_code(EMAIL)
    assert not re.search(r"[A-Z]{4}-[A-Z]{4}", mail.outbox[-1].body)
    visitor.choose_password(EMAIL, "another long passphrase")
    assert not is_in(visitor.client)
    assert visitor.sign_in(EMAIL, "another long passphrase").wsgi_request.path == ASK
    assert not is_in(visitor.client)


def test_a_customer_who_signed_in_by_code_and_is_then_appointed_is_kept_out(required, customer):
    (visitor := PageBuyer()).ask_for_code(customer.email)
    visitor.give_code(re.search(r"[A-Z]{4}-[A-Z]{4}", mail.outbox[-1].body)[0])
    User.objects.update(is_staff=True, is_superuser=True)
    assert visitor.client.get(ORDERS).url == "/accounts/2fa/"


def test_all_doors_share_one_limit_on_wrong_codes(owner, required):
    older, older_app, app = at_the_admins_form(), AppBuyer(), AppBuyer()
    older_app.sign_in(EMAIL)
    secret, _ = set_up()
    client = at_the_admins_form()
    app.sign_in(EMAIL)
    doors = [
        lambda code: client.post(ASK, {"code": code}),
        lambda code: app.call("post", "auth/2fa/authenticate", code=code),
        lambda code: older.post(ASK_AGAIN, {"code": code}),
        lambda code: older_app.call("post", "auth/2fa/reauthenticate", code=code),
    ]
    for door in (doors * 3)[:10]:
        assert "Incorrect code" in door("wrong").text
    for door in doors:
        assert "Too many" in door(code_from(secret)).text


def test_staff_get_in_while_redis_is_down(owner, required, redis_down):
    secret, _ = set_up()
    (client := at_the_admins_form()).post(ASK, {"code": code_from(secret)})
    assert is_in(client)


def test_an_operator_lets_someone_back_in_and_the_lost_device_stays_out(owner, required):
    set_up(lost := at_the_admins_form())
    for expected in ["a new device", "Nothing was changed"]:
        call_command("reset_two_step", EMAIL.upper(), stdout=(out := StringIO()))
        assert expected in out.getvalue()
    set_up(client := at_the_admins_form())
    assert (is_in(client), is_in(lost)) == (True, False)
    with pytest.raises(CommandError, match="No account"):
        call_command("reset_two_step", "nobody@example.com")


def test_only_a_superuser_resets_a_colleague(owner, admin_client):
    set_up()
    (clerk := Client()).force_login(make_staff(["accounts.view_user", "accounts.change_user"]))
    act(clerk, USERS, "reset_two_step_sign_in", owner)
    assert Authenticator.objects.count() == 2
    assert "removed: 1" in act(admin_client, USERS, "reset_two_step_sign_in", owner)[-1]
    assert "has not set up" in act(admin_client, USERS, "reset_two_step_sign_in", owner)[-1]
    assert admin_client.get("/admin/mfa/authenticator/").status_code == 404


def test_customers_are_not_asked_and_pay_no_query(required, visitor):
    User.objects.create_user(EMAIL, PASSWORD)
    with statements() as sql:
        (buyer := visitor()).sign_in(EMAIL)
    assert buyer.is_signed_in
    assert not [each for each in sql if "mfa_" in each]


def test_customers_cannot_set_it_up():
    page, app = PageBuyer.signed_up("a@example.com"), AppBuyer.signed_up("b@example.com")
    assert "staff accounts only" in page.client.get(ACTIVATE, follow=True).text
    secret = app.call("get", "account/authenticators/totp").json()["meta"]["secret"]
    refused = app.call("post", "account/authenticators/totp", code=code_from(secret))
    assert (refused.status_code, Authenticator.objects.count()) == (403, 0)


def test_activating_twice_does_not_offer_to_deactivate(owner):
    client = at_the_admins_form()
    secret, _codes = set_up(client)

    again = client.post(ACTIVATE, {"code": code_from(secret)}, follow=True)
    assert again.redirect_chain == [("/accounts/2fa/", 302)]
    assert "has an authenticator app already" in again.text
