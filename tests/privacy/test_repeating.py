"""Erasures that a restored database lacks. tests/processes has the restore itself."""

import pytest

from accounts.models import User
from catalog.models import EarlyAccess
from privacy import journal
from privacy.after_restore import repeat_lost_erasures
from privacy.erasing import erase_by_email, erase_own_account
from privacy.models import Erasure
from tests.privacy.people import EMAIL, STAFF, account
from tests.support.early_access import open_early, upcoming_variant


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.SHOP_DATA_DIR = tmp_path


@pytest.mark.parametrize(("is_in_backup", "left"), [(True, [EMAIL]), (False, [])])
def test_an_invitation_stays_only_if_it_is_newer_than_the_erasure(is_in_backup, left):
    open_early(upcoming_variant(), emails=[EMAIL])
    erase_by_email(email=EMAIL, actor=STAFF)
    EarlyAccess.objects.update(emails=[EMAIL])
    if not is_in_backup:
        Erasure.objects.all().delete()
    repeat_lost_erasures()
    assert (EarlyAccess.objects.get().emails, Erasure.objects.count()) == (left, 1)


def test_a_newcomer_who_was_given_an_erased_number_stays():
    number = (user := account()).pk
    erase_own_account(user)
    Erasure.objects.all().delete()
    User.objects.create(pk=number, email="newcomer@example.com")
    repeat_lost_erasures()
    assert User.objects.get().pk == number


def test_a_line_that_a_crash_cut_short_spoils_no_other(tmp_path):
    (tmp_path / "erasures.jsonl").write_text('{"at": "20')
    erasure = erase_own_account(account())
    assert list(journal.read()) == [erasure.created_at]


def test_a_full_disk_stops_no_erasure(tmp_path):
    (tmp_path / "erasures.jsonl").mkdir()
    assert erase_own_account(account())
    assert not User.objects.exists()


def test_an_invitation_is_found_after_a_change_of_the_secret_key(settings):
    open_early(upcoming_variant(), emails=[EMAIL])
    erase_by_email(email=EMAIL, actor=STAFF)
    EarlyAccess.objects.update(emails=[EMAIL])
    Erasure.objects.all().delete()
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    repeat_lost_erasures()
    assert EarlyAccess.objects.get().emails == []
