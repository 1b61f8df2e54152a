import json
import re
import threading
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.core import mail
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import ApiKey, User
from shop.testing.factories import make_staff
from shop.testing.racing import race
from tests.support.admin import act, said, submit

AUTH = "/_allauth/app/v1/"
BUYER = {"email": "Buyer@Example.com", "password": "a long passphrase"}


def call(route, body=None, *, method="post", token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return getattr(Client(), method)(AUTH + route, body, "application/json", headers=headers)


def status_with(token, route="orders/"):
    return (
        Client().get(f"/api/v1/{route}", headers={"Authorization": f"Bearer {token}"}).status_code
    )


def test_refresh_tokens_rotate_and_signing_out_revokes_them():
    first = call("auth/signup", BUYER).json()["meta"]
    assert status_with(first["access_token"]) == 200
    assert status_with(first["refresh_token"]) == 401
    second = call("tokens/refresh", {"refresh_token": first["refresh_token"]}).json()["data"]
    assert call("tokens/refresh", {"refresh_token": first["refresh_token"]}).status_code == 400
    assert (
        call("auth/session", {}, method="delete", token=second["access_token"]).status_code == 401
    )
    assert call("tokens/refresh", {"refresh_token": second["refresh_token"]}).status_code == 400


def test_a_token_ends_with_its_time_or_its_account():
    token = call("auth/signup", BUYER).json()["meta"]["access_token"]
    assert (status_with(token), status_with(token[:-2] + "xx")) == (200, 401)
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert status_with(token) == 401
    User.objects.update(is_active=False)
    assert status_with(token) == 401


def test_an_address_in_another_case_is_the_same_account():
    call("auth/signup", BUYER)
    shouted = {**BUYER, "email": BUYER["email"].upper()}
    assert call("auth/signup", shouted).status_code == 400
    assert call("auth/login", shouted).status_code == 200


def test_a_password_is_reset_through_the_mailed_link():
    refresh_token = call("auth/signup", BUYER).json()["meta"]["refresh_token"]
    call("auth/password/request", {"email": BUYER["email"]})
    key = re.search(r"reset/key/([^/\s]+)", mail.outbox[-1].body)[1]
    call("auth/password/reset", {"key": key, "password": "another passphrase"})
    assert call("auth/login", BUYER).status_code == 400
    assert call("auth/login", {**BUYER, "password": "another passphrase"}).status_code == 200
    assert call("tokens/refresh", {"refresh_token": refresh_token}).status_code == 400


def test_signing_up_and_in_needs_neither_redis_nor_a_mail_server(redis_down, monkeypatch):
    def refuse(*args, **kwargs):
        raise ConnectionRefusedError

    monkeypatch.setattr(mail.EmailMessage, "send", refuse)
    assert [call(f"auth/{route}", BUYER).status_code for route in ["signup", "login"]] == [200, 200]


def test_issue_tokens_makes_fresh_accounts_for_the_sandbox_only(capsys, settings):
    call_command("issue_tokens", "--customers", "2", "--staff", "--json")
    tokens = json.loads(capsys.readouterr().out)
    everyone = [*tokens["customers"], tokens["staff"]]
    assert [status_with(token, "staff/orders/") for token in everyone] == [403, 403, 200]
    assert not any(user.has_usable_password() for user in User.objects.all())
    settings.SHOP_GATEWAY = "stripe"
    with pytest.raises(CommandError, match="sandbox"):
        call_command("issue_tokens")


def test_an_api_key_has_its_users_permissions_until_it_is_revoked(admin_client):
    warehouse = make_staff(["orders.view_order"])
    made = submit(admin_client, "/admin/accounts/apikey/add/", name="Warehouse", user=warehouse.pk)
    secret = re.search(r"rck_\S+", said(made)[0])[0]
    assert secret not in str(ApiKey.objects.values().get())
    assert [status_with(secret, f"staff/{what}/") for what in ["orders", "products"]] == [200, 403]
    act(admin_client, "/admin/accounts/apikey/", "revoke", ApiKey.objects.get())
    assert status_with(secret, "staff/orders/") == 401


def test_staff_cannot_raise_their_own_powers(client, staff):
    clerk = make_staff(["accounts.change_user", "accounts.add_apikey"])
    client.force_login(clerk)
    submit(client, "/admin/accounts/apikey/add/", name="Mine", user=staff.pk)
    assert not ApiKey.objects.exists()
    assert client.get(f"/admin/accounts/user/{staff.pk}/password/").status_code == 403
    assert client.post(f"/admin/accounts/user/{clerk.pk}/change/").status_code == 403


def test_only_a_superuser_edits_groups_or_deletes_staff(client, staff):
    clerk = make_staff(["auth.change_group", "accounts.delete_user"])
    group = Group.objects.create(name="Clerks")
    client.force_login(clerk)
    assert client.post(f"/admin/auth/group/{group.pk}/change/").status_code == 403
    deleted = client.post(f"/admin/accounts/user/{staff.pk}/delete/", {"post": "yes"})
    assert deleted.status_code == 403


def test_wrong_passwords_at_the_admin_are_limited():
    User.objects.create_superuser(**BUYER)

    def sign_in(password):
        return Client().post("/admin/login/", {"username": BUYER["email"], "password": password})

    assert sign_in(BUYER["password"]).status_code == 302
    for _ in range(5):
        assert "correct email and password" in sign_in("a guess").text
    assert "Too many failed" in sign_in(BUYER["password"]).text


def test_an_address_replaced_in_the_admin_can_no_longer_reset_the_password(admin_client):
    call("auth/signup", BUYER)
    user = User.objects.get(is_staff=False)
    submit(admin_client, f"/admin/accounts/user/{user.pk}/change/", email="new@example.com")
    mail.outbox.clear()
    for address in [BUYER["email"], "new@example.com"]:
        call("auth/password/request", {"email": address})
    assert [each.to for each in mail.outbox if "reset/key" in each.body] == [["new@example.com"]]


@pytest.mark.parametrize(
    ("sign_up", "statuses"),
    [
        (lambda: call("auth/signup", BUYER), [200, 400]),
        (
            lambda: Client().post("/accounts/signup/", {**BUYER, "password1": BUYER["password"]}),
            [302, 302],
        ),
    ],
)
def test_a_double_click_signs_up_once(monkeypatch, sign_up, statuses):
    both_checked, set_password = threading.Barrier(2), User.set_password

    def hash_together(user, password):
        both_checked.wait(20)
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", hash_together)
    assert sorted(each.status_code for each in race([sign_up] * 2)) == statuses
    assert User.objects.count() == 1


def test_mail_is_sent_without_holding_a_connection(monkeypatch):
    held = []
    monkeypatch.setattr(mail.EmailMessage, "send", lambda _: held.append(connection.connection))
    call("auth/signup", BUYER)
    assert held == [None]


@pytest.mark.parametrize("route", ["auth/signup", "auth/login", "tokens/refresh"])
def test_half_a_character_is_refused(route):
    half = "a long passphrase \ud800"
    assert call(route, {**BUYER, "password": half, "refresh_token": half}).status_code == 400
