import re
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from backoffice.files.downloads import DOWNLOADS
from catalog.models import Product
from core.errors import Busy
from inventory.models import LedgerEntry
from orders.services import pack_order, ship_order
from shop.testing.factories import make_staff, make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import fresh, pay, place, ship
from spreadsheets import jobs
from spreadsheets.catalog import saving
from spreadsheets.models import FileImport
from spreadsheets.tables import ReadOptions
from spreadsheets.tasks import run_imports
from tests.spreadsheets.samples import SHOES, as_xlsx, records, send, variant

LONG = SHOES + "".join(f"item-{n},Item {n},,,,ITEM-{n},shopify,1,1.00\n" for n in range(1000))


def upload(client, content, kind="products", **fields):
    file = SimpleUploadedFile("spring.csv", content.encode())
    form = {"kind": kind, "file": file, **fields}
    return client.post(reverse("admin:spreadsheets_fileimport_add"), form, follow=True)


def page_of_job():
    return reverse(
        "admin:spreadsheets_fileimport_change", args=[FileImport.objects.latest("pk").pk]
    )


def press(client, button, **fields):
    return client.post(page_of_job(), {button: "1", **fields}, follow=True)


def download(client, name, month="2027-06"):
    return client.post(
        reverse("admin:shop_exports"), {"download": name, "month": month, "form_token": uuid4()}
    )


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def test_nothing_is_written_until_the_preview_is_confirmed(admin_client, staff):
    page = upload(admin_client, SHOES.replace("Cap,", "<b>Cap</b>,"))
    assert "New product &lt;b&gt;Cap&lt;/b&gt;" in page.text
    assert not Product.objects.exists()
    assert "Imported" in press(admin_client, "confirm").text
    assert LedgerEntry.objects.get(stock=variant("42").stock).actor == staff.email
    assert "has moved on" in press(admin_client, "confirm").text
    assert bytes(FileImport.objects.get().content) == b""
    assert (
        "spring.csv" in admin_client.get(reverse("admin:spreadsheets_fileimport_changelist")).text
    )


def test_a_refused_file_can_be_read_again_with_its_columns_mapped(admin_client):
    assert "Missing for a WooCommerce" in upload(admin_client, "Nom;Prix\nTee;19,90\n").text
    assert "has moved on" in press(admin_client, "confirm").text
    assert "Map a column as" in press(admin_client, "check", columns="Nom").text
    press(admin_client, "check", columns="Name=Nom\r\nRegular price=Prix")
    press(admin_client, "confirm")
    assert Product.objects.get().lowest_price == 1990


def test_count_sheets_and_tracking_numbers_go_the_same_way(admin_client):
    order = pay(place(make_variant(sku="A")))
    upload(admin_client, "sku,expected,counted\nA,10,7\n", "stock")
    press(admin_client, "confirm")
    upload(admin_client, f"order,tracking_number\n{order.pk},JD1\n", "tracking")
    press(admin_client, "confirm")
    assert (variant("A").stock.on_shelf, fresh(order).tracking_number) == (6, "JD1")


def test_a_long_file_waits_for_the_worker_and_shows_its_progress(admin_client, monkeypatch):
    assert "Waiting for a worker" in upload(admin_client, LONG).text
    run_imports()
    press(admin_client, "confirm")
    assert not Product.objects.exists()
    seen, real = [], saving._update

    def look(plan):
        seen.append(in_background(lambda: admin_client.get(page_of_job()).text).result())
        in_background(jobs.run_waiting).result()  # A second worker leaves it alone.
        real(plan)

    monkeypatch.setattr(saving, "_update", look)
    run_imports()
    [page] = seen
    assert 'style="width: ' in page
    assert "%</strong>" in "".join(page.split())
    job = FileImport.objects.get()
    assert (job.status, job.attempts, Product.objects.count()) == ("done", 1, 1002)


@pytest.mark.parametrize("mishap", [SystemExit, Busy])
def test_an_interrupted_import_is_taken_up_again(admin_client, staff, monkeypatch, mishap):
    def fail(plan):
        raise mishap

    upload(admin_client, LONG)
    run_imports()
    press(admin_client, "confirm")
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(saving, "_update", fail)
        jobs.run_waiting()
    jobs.run_waiting()
    assert not Product.objects.exists()
    with later(hours=1):
        jobs.run_waiting()
    assert Product.objects.count() == 1002
    with later(days=31):
        jobs.run_waiting()
    assert not FileImport.objects.exists()


def test_a_small_file_needs_no_redis(admin_client, redis_down):
    upload(admin_client, SHOES)
    press(admin_client, "confirm")
    assert Product.objects.count() == 2


def test_staff_import_only_what_they_may_change(admin_client):
    upload(admin_client, SHOES)
    admin_client.force_login(make_staff(["orders.change_order"]))
    assert press(admin_client, "confirm").status_code == 404
    assert "Select a valid choice" in upload(admin_client, SHOES).text
    admin_client.force_login(make_staff([]))
    assert upload(admin_client, SHOES).status_code == 403
    assert (FileImport.objects.count(), Product.objects.count()) == (1, 0)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_each_download_needs_its_own_permission(client, name):
    pack_order(order_id=pay(place(make_variant())).pk, actor="ann")
    pay(place(make_variant()))
    needed = DOWNLOADS[name].permission
    client.force_login(make_staff({d.permission for d in DOWNLOADS.values()} - {needed}))
    assert download(client, name).status_code == 403
    client.force_login(make_staff([needed]))
    assert f'value="{name}"' in client.get(reverse("admin:shop_exports")).text
    response = download(client, name)
    assert response["Content-Disposition"].startswith(f'attachment; filename="{name}-')
    starts = {"packing-slips": b"%PDF", "invoices": b"PK"}
    assert response.getvalue().startswith(starts.get(name, "\ufeff".encode()))


def test_the_pick_list_download_starts_the_packing(admin_client):
    send(SHOES)
    order = pay(place(variant("42")))
    [row] = records(download(admin_client, "pick-list").getvalue().decode())
    assert (row["title"], fresh(order).status) == ("Café Runner", "packing")


def test_a_bad_month_is_a_message(admin_client):
    response = download(admin_client, "money", month="June")
    assert "is not a month" in admin_client.get(response.url).text


def form_on(page):
    """What a browser would send from a preview that was left as it was shown."""
    return {"preview": re.search(r'name="preview" value="(\w+)"', page.text)[1]}


def moved_count_sheet():
    ship(pay(place((make_variant(sku="A", stock=54), 4))))
    return "sku,expected,counted\nA,54,50\n"


def test_the_page_asks_when_the_shelf_was_counted(admin_client):
    page = upload(admin_client, moved_count_sheet(), "stock")
    assert "its shelf moved during the counting" in page.text
    assert 'name="when_counted"' in page.text
    page = press(admin_client, "check", **form_on(page), when_counted="after")
    ship(pay(place(variant("A"))))  # After the upload, and so after the count.
    press(admin_client, "confirm", **form_on(page), when_counted="after")
    assert (FileImport.objects.get().status, variant("A").stock.on_shelf) == ("done", 49)


def test_a_choice_made_just_before_confirming_is_previewed_and_not_dropped(admin_client):
    page = upload(admin_client, moved_count_sheet(), "stock")
    page = press(admin_client, "confirm", **form_on(page), when_counted="after")
    job = FileImport.objects.get()
    assert (job.status, job.options["when_counted"]) == ("previewed", "after")
    assert "Nothing was imported" in page.text


def test_a_stale_tab_cannot_confirm_a_preview_that_it_never_showed(admin_client):
    stale = form_on(upload(admin_client, moved_count_sheet(), "stock"))
    press(admin_client, "check", **stale, when_counted="after")
    assert "has moved on" in press(admin_client, "confirm", **stale).text
    assert FileImport.objects.get().status == "previewed"


def test_a_preview_that_the_shop_has_outdated_is_shown_afresh(admin_client):
    order = pay(place(make_variant()))
    page = upload(admin_client, f"order,tracking_number\n{order.pk},OLD\n", "tracking")
    ship_order(order_id=order.pk, actor="staff", tracking_number="NEW")
    page = press(admin_client, "confirm", **form_on(page))
    assert "The shop has changed" in page.text
    assert fresh(order).tracking_number == "NEW"
    press(admin_client, "confirm", **form_on(page))
    assert fresh(order).tracking_number == "OLD"


def test_an_upload_and_a_confirmation_sent_twice_happen_once(admin_client):
    upload(admin_client, SHOES)
    form = form_on(upload(admin_client, SHOES))
    pages = [press(admin_client, "confirm", **form) for _ in range(2)]
    assert "Imported" in pages[1].text
    assert (FileImport.objects.count(), variant("0042").available) == (1, 50)


def test_a_small_workbook_that_unpacks_to_a_long_one_waits_for_the_worker(staff):
    content = as_xlsx(A=[["Title"], *[["x" * 30_000 + str(n)] for n in range(50)]])
    assert len(content) < jobs.AT_ONCE_BYTES
    file = {"kind": "products", "name": "a.xlsx", "content": content}
    jobs.upload(**file, options=ReadOptions(), user=staff)
    assert FileImport.objects.get().status == "checking"


def test_a_preview_shows_options_as_they_are_typed(admin_client):
    header = "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price\n"
    send(f"{header}cap,Cap,Colour,Grey,C-1,10\n")
    page = upload(admin_client, f"{header}cap,Cap,Colour,Charcoal,C-1,10\n")
    changes = " ".join(page.context["job"].result["changes"])
    assert 'options "Colour: Grey" to "Colour: Charcoal"' in changes


def test_an_export_that_breaks_off_is_an_error_and_not_a_shorter_file(admin_client, monkeypatch):
    def rows(request):
        yield from [["a long row", number] for number in range(20_000)]
        raise OperationalError("The server closed the connection.")

    monkeypatch.setitem(DOWNLOADS, "money", DOWNLOADS["money"]._replace(rows=rows))
    assert download(admin_client, "money").status_code == 503


def test_an_export_says_its_length_so_that_a_browser_notices_a_cut(admin_client):
    pay(place(make_variant()))
    response = download(admin_client, "orders", month=f"{timezone.localdate():%Y-%m}")
    assert int(response["Content-Length"]) == len(response.getvalue()) > 100
