"""Forms that spend a code, a link or a password answer a second tap as they did the first."""

import re
import threading
from copy import deepcopy
from datetime import timedelta
from functools import partial

import pytest
import time_machine
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.core import mail
from django.utils import timezone

from accounts.models import User
from accounts.verification import is_verified, owns_address
from shop.testing.racing import in_background
from tests.accounts.buyers import PASSWORD, PageBuyer
from tests.accounts.test_two_step import EMAIL, set_up
from tests.support.tabs import Tab
from tests.support.two_step import code_from

NEW = {"password1": "another passphrase", "password2": "another passphrase"}


def signed_in():
    return Tab().open("/accounts/login/").press("Sign In", login=EMAIL, password=PASSWORD)


def mailed_code():
    User.objects.create_user(EMAIL, PASSWORD)
    tab = Tab().open("/accounts/login/code/").enter("email", email=EMAIL)
    code = re.search(r"[A-Z]{4}-[A-Z]{4}", mail.outbox[-1].body)[0]
    return tab, "Sign In", {"code": code}, ["Sign out", "You can set a new password"]


def authenticator_code():
    User.objects.create_superuser(EMAIL, PASSWORD)
    typed = {"code": code_from(set_up()[0])}
    return signed_in(), "Sign In", typed, ["Sign out"]


def confirmation():
    PageBuyer.signed_up(EMAIL)
    link = f"/accounts/confirm-email/{EmailConfirmationHMAC(EmailAddress.objects.get()).key}/"
    return Tab().open(link), "Confirm", {}, ["You have confirmed"]


def reset_link():
    PageBuyer.signed_up(EMAIL).reset_password(EMAIL)
    link = re.search(r"/accounts/password/reset/key/\S+", mail.outbox[-1].body)[0]
    return Tab().open(link), "Change Password", NEW, ["Your password is now changed"]


def changed_password():
    User.objects.create_user(EMAIL, PASSWORD)
    tab, typed = signed_in().open("/accounts/password/change/"), {"oldpassword": PASSWORD, **NEW}
    return tab, "Change Password", typed, ["Sign out", "Password successfully changed"]


def first_password():
    tab, label, typed, _ = mailed_code()
    tab.press(label, **typed).open("/accounts/password/set/")
    return tab, "Set Password", NEW, ["Sign out", "Password successfully set"]


def admins_password():
    User.objects.create_superuser(EMAIL, PASSWORD)
    typed = {"old_password": PASSWORD, **{f"new_{name}": text for name, text in NEW.items()}}
    tab = signed_in().open("/admin/password_change/")
    return tab, "Change password", typed, ["Your password was changed"]


def without_answers(tab):
    """The same tab, but the browser keeps no cookie that comes back to it."""
    other = Tab()
    vars(other).update(vars(tab), client=other.client)
    other.client.cookies = deepcopy(tab.client.cookies)
    return other


@pytest.mark.parametrize("keeps_cookies", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        mailed_code,
        authenticator_code,
        confirmation,
        reset_link,
        changed_password,
        first_password,
        admins_password,
    ],
)
def test_a_second_tap_reports_the_first_ones_success(form, keeps_cookies):
    tab, label, typed, success = form()
    assert (tab if keeps_cookies else without_answers(tab)).send(label, **typed).status_code == 302
    tab.press(label, **typed)
    assert [words for words in success if words not in tab.text] == []
    assert not re.search(r'class="[^"]*\berror(list)?\b', tab.answer.text)


def test_a_second_tap_waits_for_a_first_that_is_still_at_work(monkeypatch):
    tab, label, typed, success = changed_password()
    hashing, second_waits, set_password = threading.Event(), threading.Event(), User.set_password

    def hash_slowly(user, password):
        assert not hashing.is_set(), "The password was changed twice."
        hashing.set()
        assert second_waits.wait(20)
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", hash_slowly)
    monkeypatch.setattr("accounts.double_taps.release_connection", second_waits.set)
    first = in_background(partial(without_answers(tab).send, label, **typed))
    assert hashing.wait(20)
    tab.press(label, **typed)
    assert (first.result(20).status_code, success[1] in tab.text) == (302, True)


def test_the_same_form_from_another_browser_or_much_later_signs_nobody_in():
    tab, label, typed, _ = mailed_code()
    other, late = without_answers(tab), without_answers(tab)
    other.client.cookies = Tab().open("/accounts/login/").client.cookies
    tab.press(label, **typed)
    assert "Sign out" not in other.press(label, **typed).text
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        assert "Sign out" not in late.press(label, **typed).text


def test_a_second_tap_on_a_refused_form_shows_the_refusal():
    tab, label, typed, _ = changed_password()
    for _ in range(2):
        assert "current password" in tab.send(label, **typed | {"oldpassword": "a typo"}).text


def test_confirming_in_a_second_browser_keeps_what_the_first_tap_proved():
    tab, label, *_ = confirmation()
    without_answers(tab).send(label)
    tab.press(label).open("/accounts/login/").press("Sign In", login=EMAIL, password=PASSWORD)
    assert owns_address(User.objects.get())


def test_a_link_that_was_used_says_that_the_address_is_confirmed():
    tab, label, *_ = confirmation()
    link, stale = tab.url, Tab().open(tab.url)
    tab.press(label)
    assert is_verified(User.objects.get())
    for page in [stale.press(label), Tab().open(link)]:
        assert "is confirmed already" in page.text
    assert "expired or is invalid" in Tab().open(link.replace(":", ":x", 1)).text
