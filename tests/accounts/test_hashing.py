import threading
from contextlib import contextmanager

import pytest
from django.contrib.auth import hashers
from django.contrib.auth.hashers import make_password
from django.db import connections
from django.test import Client

from accounts.hashers import HashQueue
from accounts.models import User
from accounts.passwords import RehashingUser
from core.errors import Crowded
from shop.settings import PASSWORD_HASHERS
from shop.testing.racing import in_background, race
from tests.accounts.buyers import PASSWORD, AppBuyer, PageBuyer

EMAIL, NEW_PASSWORD = "buyer@example.com", "another passphrase"


@pytest.fixture(autouse=True)
def real_hashers(settings, monkeypatch):
    monkeypatch.setattr(hashers.PBKDF2PasswordHasher, "iterations", 1000)
    settings.PASSWORD_HASHERS = PASSWORD_HASHERS


@pytest.fixture
def signed_in_before_argon2(settings):
    """A browser and an app of one customer, whose stored hash is PBKDF2."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    browser, app = PageBuyer.signed_up(EMAIL), AppBuyer()
    app.sign_in(EMAIL)
    settings.PASSWORD_HASHERS = PASSWORD_HASHERS
    return browser, app


@contextmanager
def argon2_kept_busy(monkeypatch):
    started, finish = threading.Event(), threading.Event()
    encode = hashers.Argon2PasswordHasher.encode

    def slowly(*args):
        started.set()
        finish.wait(20)
        return encode(*args)

    monkeypatch.setattr(hashers.Argon2PasswordHasher, "encode", slowly)
    blocker = in_background(lambda: make_password(PASSWORD))
    started.wait(20)
    try:
        yield
    finally:
        finish.set()
        blocker.result()


def stored_hash():
    return User.objects.get(email=EMAIL).password


def test_a_new_password_is_argon2id_at_owasps_minimum(visitor):
    visitor().sign_up(EMAIL)
    assert stored_hash().startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")


def test_an_old_hash_is_upgraded_and_nobody_is_signed_out(signed_in_before_argon2, visitor):
    visitor().sign_in(EMAIL, "a wrong guess")
    assert stored_hash().startswith("pbkdf2_sha256$")
    (newcomer := visitor()).sign_in(EMAIL)
    assert stored_hash().startswith("argon2$")
    assert all(each.is_signed_in for each in [*signed_in_before_argon2, newcomer])
    assert newcomer.can_sign_in(EMAIL)


def test_control_djangos_own_upgrade_signs_them_out(signed_in_before_argon2, monkeypatch):
    monkeypatch.delattr(RehashingUser, "check_password")
    PageBuyer().sign_in(EMAIL)
    assert not any(each.is_signed_in for each in signed_in_before_argon2)


@pytest.mark.parametrize(
    "change",
    [
        lambda buyer: buyer.change_password(NEW_PASSWORD),
        lambda buyer: User.objects.update(password=make_password(NEW_PASSWORD)),
    ],
    ids=["on the page", "in the table"],
)
def test_a_new_password_after_an_upgrade_signs_the_others_out(signed_in_before_argon2, change):
    (buyer := PageBuyer()).sign_in(EMAIL)
    change(buyer)
    assert not any(each.is_signed_in for each in signed_in_before_argon2)


def test_upgraded_sessions_outlast_a_change_of_secret_key(signed_in_before_argon2, settings):
    PageBuyer().sign_in(EMAIL)
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "y" * 50, [settings.SECRET_KEY]
    assert signed_in_before_argon2[0].is_signed_in


def test_two_upgrades_at_once_give_sessions_that_both_last(signed_in_before_argon2):
    readers = [User.objects.get() for _ in range(2)]
    assert race([lambda user=user: user.check_password(PASSWORD) for user in readers]) == [True] * 2
    assert len({user.get_session_auth_hash() for user in [*readers, User.objects.get()]}) == 1


def test_an_upgrade_does_not_undo_a_password_change(signed_in_before_argon2):
    read_before = User.objects.get()
    User.objects.update(password=(changed := make_password(NEW_PASSWORD)))
    assert read_before.check_password(PASSWORD)
    assert stored_hash() == changed


def test_a_crowd_puts_off_the_upgrade_and_not_the_sign_in(
    signed_in_before_argon2, settings, monkeypatch
):
    settings.SHOP_POOL_WAIT_SECONDS = 0.3
    with argon2_kept_busy(monkeypatch):
        assert AppBuyer().can_sign_in(EMAIL)
    assert stored_hash().startswith("pbkdf2_sha256$")


def test_a_long_wait_answers_503_and_is_no_wrong_password(visitor, settings, monkeypatch):
    User.objects.create_user(EMAIL, PASSWORD)
    with argon2_kept_busy(monkeypatch):
        settings.SHOP_POOL_WAIT_SECONDS = 0.01
        answers = [visitor().sign_in(EMAIL) for _ in range(6)]
        answers += [visitor().sign_in("nobody@example.com"), visitor().sign_up("new@example.com")]
    assert {(answer.status_code, answer["Retry-After"]) for answer in answers} == {(503, "2")}
    settings.SHOP_POOL_WAIT_SECONDS = 10
    assert visitor().can_sign_in(EMAIL)
    assert User.objects.count() == 1


def test_only_so_many_run_at_once_and_a_refused_hash_never_runs(settings):
    settings.SHOP_HASHES_AT_ONCE = 2
    queue, ran = HashQueue(), []
    both_running, finish = threading.Barrier(3), threading.Event()

    def slow_hash():
        both_running.wait(20)
        return finish.wait(20)

    running = [in_background(lambda: queue.run(slow_hash)) for _ in range(2)]
    both_running.wait(20)
    settings.SHOP_POOL_WAIT_SECONDS = 0.05
    with pytest.raises(Crowded):
        queue.run(lambda: ran.append("refused"))
    finish.set()
    assert [each.result() for each in running] == [True, True]
    settings.SHOP_POOL_WAIT_SECONDS = 10
    queue.run(lambda: ran.append("next"))
    assert ran == ["next"]


def test_no_connection_is_held_during_any_hash(visitor, signed_in_before_argon2, monkeypatch):
    held, run, requests_connection = [], HashQueue.run, connections["default"]

    def watched(queue, hash_):
        return run(queue, lambda: held.append(requests_connection.connection) or hash_())

    monkeypatch.setattr(HashQueue, "run", watched)
    buyer, admin_form = visitor(), {"username": EMAIL, "password": PASSWORD}
    for step in [
        lambda: buyer.sign_in(EMAIL),
        lambda: Client().post("/admin/login/", admin_form),
        lambda: visitor().sign_in("nobody@example.com"),
        lambda: visitor().sign_up("new@example.com"),
        buyer.give_password,
        lambda: buyer.change_password(NEW_PASSWORD),
        lambda: visitor().choose_password(EMAIL, NEW_PASSWORD),
    ]:
        held.clear()
        step()
        assert set(held) == {None}
