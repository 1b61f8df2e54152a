"""A browser shows the answer to the second tap, and may have dropped the first one's cookies."""

import threading

import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from accounts.models import User
from shop.testing.racing import race
from tests.accounts.buyers import PASSWORD, PageBuyer
from tests.support.database import other_connection

EMAIL = "buyer@example.com"


def test_a_second_tap_after_the_first_has_finished_signs_in(smtp):
    PageBuyer().sign_up(EMAIL)
    second = PageBuyer().post("signup/", email=EMAIL.upper(), password1=PASSWORD, next="/cart/")
    assert second.redirect_chain == [("/cart/", 302)]
    assert "Sign out" in second.text
    assert len(smtp.to(EMAIL)) == 1


def test_two_taps_at_once_both_sign_in(smtp, monkeypatch):
    both_checked, set_password = threading.Barrier(2), User.set_password

    def hash_together(user, password):
        both_checked.wait(20)
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", hash_together)
    pages = race([lambda: PageBuyer().sign_up(EMAIL)] * 2)
    assert ["Sign out" in page.text for page in pages] == [True, True]
    assert (User.objects.count(), len(smtp.to(EMAIL))) == (1, 1)


def test_another_password_does_not_sign_in(smtp):
    PageBuyer().sign_up(EMAIL)
    page = PageBuyer().sign_up(EMAIL, "another passphrase").text
    assert "already registered" in page
    assert "Sign out" not in page


@pytest.mark.parametrize("path", ["/accounts/signup/", "/accounts/login/"])
def test_a_second_tap_with_the_first_ones_cookies_is_not_out_of_date(path):
    if "login" in path:
        User.objects.create_user(EMAIL, PASSWORD)
    browser = Client(enforce_csrf_checks=True)
    form = {"email": EMAIL, "login": EMAIL, "password": PASSWORD, "password1": PASSWORD}
    token = str(browser.get(path).context["csrf_token"])
    assert browser.post(path, form).status_code == 403
    taps = [browser.post(path, {**form, "csrfmiddlewaretoken": token}) for _ in range(2)]
    assert [tap.status_code for tap in taps] == [302, 302]


def test_a_second_tap_cannot_find_half_an_account(monkeypatch):
    seen, save = [], EmailAddress.save

    def look_then_save(address):
        with other_connection() as second_tap:
            seen.extend(second_tap.execute("SELECT count(*) FROM accounts_user").fetchone())
        save(address)

    monkeypatch.setattr(EmailAddress, "save", look_then_save)
    PageBuyer().sign_up(EMAIL)
    assert (seen, User.objects.count()) == ([0], 1)
