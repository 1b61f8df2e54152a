"""A copy of the database gives nobody a second step."""

import hmac
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.core.management import call_command

from accounts.models import User
from tests.accounts.buyers import PASSWORD, AppBuyer
from tests.accounts.test_two_step import ACTIVATE, ASK, EMAIL, at_the_admins_form, is_in, set_up
from tests.support.migrating import migrated_back_to
from tests.support.two_step import code_from

SECRET, SEED, NEW_KEY = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP", "5eed" * 20, "y" * 50
BEFORE = ("accounts", "0007_signed_out_at")


@pytest.fixture(autouse=True)
def owner():
    return User.objects.create_superuser(EMAIL, PASSWORD)


def stored():
    sessions = [each.get_decoded() for each in Session.objects.all()]
    return str([*Authenticator.objects.values_list("data"), *sessions])


def first_recovery_code(seed):
    return f"{int.from_bytes(hmac.digest(seed.encode(), b'  0,', 'sha1')[:4]) % 10**8:08}"


def gets_in_with(code):
    (client := at_the_admins_form()).post(ASK, {"code": code})
    return is_in(client)


def migrate():
    call_command("migrate", verbosity=0, stdout=StringIO())


def test_neither_the_secret_nor_the_recovery_codes_can_be_read_from_the_database():
    secret, codes = set_up()
    assert secret not in stored()
    seed = Authenticator.objects.get(type="recovery_codes").data["seed"]
    assert first_recovery_code(seed) not in codes
    assert (gets_in_with(code_from(secret)), gets_in_with(codes[0])) == (True, True)


def test_a_secret_that_is_being_set_up_cannot_be_read_either():
    client = at_the_admins_form()
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert client.get(ACTIVATE).context["form"].secret not in stored()


def test_stored_secrets_are_encrypted_by_the_upgrade_and_go_on_working(owner):
    with migrated_back_to(BEFORE):
        for kind, data in [
            ("totp", {"secret": SECRET}),
            ("recovery_codes", {"seed": SEED, "used_mask": 0}),
        ]:
            Authenticator.objects.create(user_id=owner.pk, type=kind, data=data)
    assert (SECRET in stored(), SEED in stored()) == (False, False)
    assert gets_in_with(code_from(SECRET))
    assert [gets_in_with(first_recovery_code(SEED)) for _ in range(2)] == [True, False]
    with migrated_back_to(BEFORE):
        assert (SECRET in stored(), SEED in stored()) == (True, True)


def test_migrate_moves_the_secrets_to_a_new_key(settings):
    secret, codes = set_up()
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = NEW_KEY, [settings.SECRET_KEY]
    assert gets_in_with(codes[0])
    migrate()
    settings.SECRET_KEY_FALLBACKS = []
    assert [gets_in_with(code) for code in [code_from(secret), *codes[:2]]] == [True, False, True]


def test_without_the_key_nobody_skips_the_step_and_all_are_told_the_way_out(settings, caplog):
    secret, _ = set_up()
    old_key, settings.SECRET_KEY = settings.SECRET_KEY, NEW_KEY
    migrate()
    assert f"reset_two_step {EMAIL}" in caplog.text
    client = at_the_admins_form()
    page = client.post(ASK, {"code": code_from(secret)}, follow=True)
    assert ("secret key has changed" in page.text, is_in(client)) == (True, False)
    (app := AppBuyer()).sign_in(EMAIL)
    refused = app.call("post", "auth/2fa/authenticate", code=code_from(secret))
    assert (refused.status_code, app.token) == (403, None)

    settings.SECRET_KEY_FALLBACKS = [old_key]
    assert gets_in_with(code_from(secret))
    settings.SECRET_KEY_FALLBACKS = []
    call_command("reset_two_step", EMAIL, stdout=StringIO())
    assert gets_in_with(code_from(set_up()[0]))
