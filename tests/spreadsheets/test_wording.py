"""An import speaks the language of whoever sent it, and names what they have before them."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from inventory.models import LedgerEntry
from spreadsheets.models import FileImport
from spreadsheets.tasks import run_imports
from tests.backoffice.test_files import LONG, form_on, press, upload
from tests.spreadsheets.samples import SHOES, as_xlsx, refusal, run, send, variant


@pytest.fixture
def korean(admin_client, settings):
    settings.SHOP_LANGUAGES = ["en", "ko"]
    admin_client.cookies[settings.LANGUAGE_COOKIE_NAME] = "ko"
    return admin_client


def test_a_preview_and_its_report_are_in_the_uploaders_language(korean):
    send("Handle,Title,Price,Inventory quantity\n모자,모자,5,1\n")
    file = (
        "Handle,Price,Status,Paused,Buyers,Inventory quantity,Charge tax\n"
        "모자,6,draft,true,verified,2,false\n"
    )
    press(korean, "confirm", **form_on(upload(korean, file)))
    job = FileImport.objects.get()
    assert (job.status, len(job.result["changes"])) == ("done", 6)
    assert not re.search("[A-Za-z]", "".join(job.result["changes"]))
    assert LedgerEntry.objects.latest("pk").reason == "Product import"


def test_a_worker_keeps_the_language_and_anyone_can_confirm(korean, settings):
    upload(korean, LONG)
    run_imports()
    assert "New product" not in FileImport.objects.get().result["changes"][0]
    korean.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"
    press(korean, "confirm")
    run_imports()
    assert FileImport.objects.get().status == "done"


@pytest.mark.parametrize(
    ("content", "flag", "label"),
    [
        (SHOES.encode("cp1252"), "--encoding", "Encoding"),
        (b"Title;Price\nCap;1,234\n", "--decimal-mark", "Decimal mark"),
        (b"Title,Sale Starts At\nCap,2/3/2027\n", "--date-order", "Date order"),
        (as_xlsx(A=[["Title", "Price"]], B=[["Title", "Price"]]), "--sheet", "Sheet"),
        (b"Nom,Prix\nTee,5\n", "--column", "Columns"),
        (b"Type,Name,Regular price\nvariation,Tee,5\n", "--column", "Columns"),
        (b"Handle,Location\ncap,Shop\n", "--column", "Columns"),
        (b"title,expected,counted\nCap,1,1\n", "import_stock", "Kind"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_the_commands_flag_or_the_pages_field(
    admin_client, tmp_path, content, flag, label
):
    form = {"kind": "products", "file": SimpleUploadedFile("a.csv", content)}
    admin_client.post(reverse("admin:spreadsheets_fileimport_add"), form)
    errors = " ".join(FileImport.objects.get().result["errors"])
    assert (flag in errors, f"“{label}”" in errors) == (False, True)
    (path := tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(CommandError, match=flag):
        run("import_products", path)


@pytest.mark.parametrize("price", ["95,000", "95.000", "₩95,000", "95,000원", "95000"])
def test_a_price_in_won_has_no_decimals_to_be_mistaken_for(settings, price):
    settings.SHOP_CURRENCY = "KRW"
    send(f'Title,SKU,Price\nCap,CAP,"{price}"\n')
    send(f'Name,SKU,Regular price\nHat,HAT,"{price}"\n')
    assert (variant("CAP").price, variant("HAT").price) == (95_000, 95_000)


def test_a_price_in_won_settles_a_quantity_but_two_marks_settle_nothing(settings):
    settings.SHOP_CURRENCY = "KRW"
    send('Title,SKU,Price,Inventory quantity\nCap,CAP,"95,000","1,000"\n')
    assert variant("CAP").available == 1000
    assert "ambiguous" in refusal('Title,Price\nCap,"95,000"\nHat,95.000\n')
