import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from accounts.models import User
from audience.models import Contact
from privacy.erasing import erase_by_email
from shop.testing.factories import make_staff
from spreadsheets import jobs
from spreadsheets.models import FileImport
from spreadsheets.tasks import run_imports
from tests.backoffice.test_files import download, later, page_of_job, press, upload
from tests.spreadsheets.test_customers import MAILCHIMP, SHOPIFY, WOOCOMMERCE, bring, mailable
from tests.support.admin import form_on


def stored():
    return str([(bytes(job.content), job.result) for job in FileImport.objects.all()])


def test_the_preview_names_people_and_the_finished_import_does_not(admin_client):
    assert "New customer zoe@example.com" in upload(admin_client, SHOPIFY, "customers").text
    assert not Contact.objects.exists()
    Contact.objects.create(email="bo@example.com")  # The shop is open meanwhile.
    press(admin_client, "confirm")
    assert mailable() == {"zoe", "di"}
    assert "example.com" not in stored()
    assert b"zoe@example.com" in b"".join(download(admin_client, "customers").streaming_content)


def test_saying_that_all_agreed_gives_a_new_preview_first(admin_client):
    form = form_on(upload(admin_client, WOOCOMMERCE, "customers"))
    form = form_on(press(admin_client, "confirm", **form | {"all_agreed": "on"}))
    assert not Contact.objects.exists()
    press(admin_client, "confirm", **form)
    assert mailable() == {"wu"}


@pytest.mark.parametrize("is_long", [False, True])
def test_an_upload_keeps_the_name_that_mailchimp_gave_it(admin_client, monkeypatch, is_long):
    if is_long:
        monkeypatch.setattr(jobs, "AT_ONCE_UNPACKED_BYTES", 10)
    name, content = next(iter(MAILCHIMP.items()))
    for _click in range(2):
        form = {"kind": "customers", "file": SimpleUploadedFile(name, content.encode())}
        admin_client.post(reverse("admin:spreadsheets_fileimport_add"), form)
    assert bytes(FileImport.objects.get().content).startswith(b"PK") == is_long
    run_imports()
    press(admin_client, "confirm")
    run_imports()
    assert mailable() == {"in"}


@pytest.mark.parametrize("is_checked_later", [False, True])
def test_an_erasure_deletes_a_waiting_file(admin_client, monkeypatch, is_checked_later):
    User.objects.create(email="zoe@example.com")
    if is_checked_later:
        monkeypatch.setattr(jobs, "AT_ONCE_BYTES", 0)
    upload(admin_client, SHOPIFY, "customers")
    erase_by_email(email="zoe@example.com", actor="ann")
    run_imports()
    assert "example.com" not in stored()
    assert "The file has been deleted" in admin_client.get(page_of_job()).text


def test_an_unconfirmed_file_goes_after_a_day(admin_client):
    upload(admin_client, SHOPIFY, "customers")
    with later(hours=25):
        run_imports()
    assert "example.com" not in stored()


def test_other_staff_see_neither_the_preview_nor_the_export(admin_client, client):
    upload(admin_client, SHOPIFY, "customers")
    client.force_login(make_staff(["inventory.change_stock", "inventory.view_stock"]))
    assert client.get(page_of_job()).status_code == 404
    assert download(client, "customers").status_code == 403
    upload(client, SHOPIFY, "customers")
    assert FileImport.objects.count() == 1


@pytest.mark.parametrize("others", [[], ["orders.view_order"]])
def test_only_staff_who_may_see_amounts_export_them(client, others):
    bring(SHOPIFY)
    client.force_login(make_staff(["audience.view_contact", *others]))
    exported = b"".join(download(client, "customers").streaming_content)
    assert (b"zoe@example.com" in exported, b"1250.50" in exported) == (True, bool(others))
