"""A person's place in the audience: exported, erased, and not brought back."""

from importlib import import_module

import pytest
from django.db import connection
from django.utils import timezone

from audience.erased import erased_among, forget_erased
from audience.models import Contact, ErasedAddress
from audience.unsubscribing import unsubscribe
from catalog.early_access import set_early_access
from core.models import Bounce
from newsletter.invitations import feed_invitations, mail_invitations
from orders.customers import contacts
from privacy.after_restore import complete_journal, repeat_lost_erasures
from privacy.erasing import erase_by_email, erase_own_account
from privacy.exporting import export
from privacy.finishing import finish_erasures
from privacy.models import Erasure
from privacy.subjects import Subject
from shop.testing.factories import make_variant
from shop.testing.racing import in_background
from tests.privacy.people import EMAIL, OLD_EMAIL, STAFF, account, regular, shipped_order, traces
from tests.support.drops import days, drop_of
from tests.support.early_access import open_early, upcoming_variant
from tests.support.racing import lock_waiters, wait_until


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.SHOP_DATA_DIR = tmp_path


def subscriber(**facts):
    facts = {"status": "subscribed", "consented_at": days(-1), "tags": ["zqmark-tag"], **facts}
    return Contact.objects.create(email=EMAIL, name="Zqmark Name", **facts)


def test_someone_who_is_only_a_contact_is_exported_and_erased(admin_client):
    page = f"/admin/audience/contact/{subscriber().pk}/change/"
    admin_client.post(page, {"add": "vip"})
    mail_invitations(access_id=open_early(upcoming_variant(), tags=["vip"]).pk)
    feed_invitations()
    Bounce.objects.create(email=EMAIL, reason="550")
    found = export(Subject.of_email(EMAIL), for_staff=True)
    assert found["contact"]["tags"] == ["vip", "zqmark-tag"]
    assert (found["bounces"][0]["reason"], len(found["queued_mail"])) == ("550", 1)
    assert erase_by_email(email=EMAIL.upper(), actor=STAFF)
    assert (traces(), erased_among([EMAIL])) == (set(), {EMAIL})


def test_a_buyer_leaves_no_contact_under_any_address_and_no_sweep_brings_one_back():
    Contact.objects.create(email=OLD_EMAIL, source="order")
    user = regular()
    contacts.add_new_buyers()
    assert Contact.objects.filter(email=EMAIL).exists()
    erase_own_account(user)
    finish_erasures()
    contacts.add_new_buyers()
    assert traces() == set()


def test_an_account_neither_reads_nor_erases_an_address_that_it_has_not_proved():
    subscriber()
    Bounce.objects.create(email=EMAIL, reason="550")
    shipped_order(user := account(verified=False))
    found = export(Subject.of_accounts([user]), for_staff=False)
    assert (found["contact"], found["bounces"]) == (None, [])
    erase_own_account(user)
    assert (Contact.objects.count(), Bounce.objects.count(), erased_among([EMAIL])) == (1, 1, set())


def test_a_contact_that_only_an_erased_order_made_goes_with_it():
    shipped_order(user := account(verified=False))
    contacts.add_new_buyers()
    assert Contact.objects.exists()
    erase_own_account(user)
    assert (Contact.objects.count(), erased_among([EMAIL])) == (0, set())


def test_a_customers_export_does_not_name_a_secret_drop():
    for title, announced_at in [("Secret", days(1)), ("Public", None)]:
        drop = drop_of(make_variant(), title=title, starts_at=days(2), announced_at=announced_at)
        set_early_access(drop_id=drop.pk, starts_at=days(1), emails=[EMAIL])
    found = export(Subject.of_accounts([account()]), for_staff=False)
    assert [row["title"] for row in found["early_access_invitations"]] == ["Public"]


@pytest.mark.parametrize("is_guarded", [True, False])
def test_a_sweep_that_read_an_order_before_its_erasure(is_guarded, monkeypatch):
    shipped_order(user := account())
    create, erasures = Contact.objects.bulk_create, []

    def erase_and_then_create(*args, **kwargs):
        erasures.append(erasure := in_background(lambda: erase_own_account(user)))
        wait_until(lambda: erasure.done() or lock_waiters())
        return create(*args, **kwargs)

    monkeypatch.setattr(Contact.objects, "bulk_create", erase_and_then_create)
    if not is_guarded:
        monkeypatch.setattr(contacts, "lock_out_erasures", lambda: None)
    contacts.add_new_buyers()
    assert erasures[0].result()
    assert Contact.objects.exists() != is_guarded


@pytest.mark.parametrize("is_in_backup", [True, False])
def test_a_restore_erases_a_contact_again(is_in_backup):
    subscriber()
    erase_by_email(email=EMAIL, actor=STAFF)
    for model in [Erasure, ErasedAddress]:
        model.objects.all().delete()
    Contact.objects.create(email="other@example.com")
    if is_in_backup:
        subscriber()
        Bounce.objects.create(email=EMAIL, reason="550")
    repeat_lost_erasures()
    assert (traces(), erased_among([EMAIL]), Contact.objects.count()) == (set(), {EMAIL}, 1)
    forget_erased([EMAIL])
    assert erased_among([EMAIL]) == set()


@pytest.mark.parametrize("on_this_host", [True, False])
@pytest.mark.parametrize(("agreed", "status"), [(-1, "unsubscribed"), (1, "subscribed")])
def test_a_restore_subscribes_nobody_again(on_this_host, agreed, status, tmp_path):
    subscriber()
    if on_this_host:
        unsubscribe(email=EMAIL)
    else:
        Contact.objects.update(status="unsubscribed", unsubscribed_at=timezone.now())
        complete_journal()
    Contact.objects.update(status="subscribed", unsubscribed_at=None, consented_at=days(agreed))
    repeat_lost_erasures()
    assert Contact.objects.get().status == status
    assert "zqmark" not in (tmp_path / "unsubscribes.jsonl").read_text()


def test_no_import_subscribes_someone_whose_contact_a_restore_has_lost():
    unsubscribe(email=EMAIL)
    Contact.objects.all().delete()
    repeat_lost_erasures()
    assert erased_among([EMAIL]) == {EMAIL}


def test_an_erasure_from_an_earlier_release_is_remembered():
    erase_own_account(account())
    ErasedAddress.objects.all().delete()
    with connection.cursor() as cursor:
        cursor.execute(import_module("privacy.migrations.0004_earlier_erased_addresses").REMEMBER)
    assert erased_among([EMAIL, OLD_EMAIL]) == {EMAIL}


def test_an_address_that_is_erased_before_it_is_imported_stays_out():
    assert erase_by_email(email="early@example.com", actor="staff") is None
    assert erased_among(["early@example.com"]) == {"early@example.com"}
