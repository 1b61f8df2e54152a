from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from catalog.models import EarlyAccess
from core.models import Event
from shop.testing.factories import make_staff
from tests.support.admin import form_on, said, submit
from tests.support.early_access import open_early, upcoming_variant

LIST = "/admin/catalog/earlyaccess/"
BOTH = ["kim@example.com", "lee@example.com"]


def workbook(*rows):
    book, saved = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def as_file(content):
    return SimpleUploadedFile("list", content.encode() if isinstance(content, str) else content)


@pytest.fixture
def upload(admin_client):
    terms = {"starts_at_0": "2020-01-01", "starts_at_1": "10:00"}
    terms["product"] = upcoming_variant().product_id
    return lambda content, **more: submit(
        admin_client, f"{LIST}add/", file=as_file(content), **{**terms, **more}
    )


@pytest.mark.parametrize(
    ("content", "reading"),
    [
        ('Email Address,Name\r\nKim@example.com,"Kim, J"\r\n,Phone\r\nlee@example.com,Lee', {}),
        ("\ufeffFans\n\n이름;이메일 주소\n김;kim@example.com\n이;lee@example.com\n", {}),
        ("Referrer,E-mail\nx@example.com,kim@example.com\n,lee@example.com", {}),
        ("kim@example.com\n\nlee@example.com; KIM@example.com\n", {}),
        (workbook(["Name", "EMAIL"], ["Kim", BOTH[0]], ["Lee", BOTH[1]]), {}),
        (workbook([BOTH[0]], [BOTH[1]]), {}),
        ("Nom,Courriel\nKim,kim@example.com\nLee,lee@example.com", {"column": "Courriel"}),
        ("Email\nkim@example.com\nlee@example.com".encode("utf-16"), {"encoding": "utf-16"}),
    ],
    ids=["export", "titled", "two-columns", "text", "workbook", "bare-workbook", "named", "utf-16"],
)
def test_a_list_is_read_as_it_was_saved(upload, content, reading):
    assert "The list now has 2 addresses." in said(upload(content, **reading))[0]
    assert EarlyAccess.objects.get().emails == BOTH


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Email\nkim@example.com\nlee at example", "Row 3, Email: &quot;lee at example"),
        ("Nom,Courriel\nKim,kim@example.com", "No column is headed Email, and row 1"),
        ("Email\n", "no email addresses"),
        ("Email,Name\nkim@example.com,Zoë".encode("cp1252"), "give its encoding"),
        ("\n".join(f"{n}@example.com" for n in range(10_001)), "the most is 10,000"),
        (b"x" * (10 * 2**20 + 1), "larger than 10 MB"),
    ],
    ids=["cell", "header", "empty", "encoding", "long", "large"],
)
def test_a_bad_file_saves_nothing_and_keeps_what_was_pasted(upload, content, words):
    page = upload(content, emails="pasted@example.com")
    assert words in page.text
    assert (form_on(page)["emails"], EarlyAccess.objects.count()) == ("pasted@example.com", 0)


@pytest.mark.parametrize("mistake", [{"units": "0"}, {"emails": "oops"}])
def test_a_mistake_elsewhere_does_not_lose_the_file(admin_client, upload, mistake):
    form = form_on(upload("\n".join(BOTH), **mistake))
    assert form["emails"].split() == [*mistake.get("emails", "").split(), *BOTH]
    submit(admin_client, f"{LIST}add/", form, units="1", emails=form["emails"].replace("oops", ""))
    assert EarlyAccess.objects.get().emails == BOTH


def test_a_file_adds_to_the_list_and_deleting_is_announced(admin_client):
    access = open_early(upcoming_variant(), emails=BOTH[:1])
    submit(admin_client, f"{LIST}{access.pk}/change/", file=as_file(BOTH[1]))
    assert EarlyAccess.objects.get().emails == BOTH
    chosen = {"action": "delete_selected", "_selected_action": access.pk, "post": "yes"}
    admin_client.post(LIST, chosen)
    assert (Event.objects.count(), Event.objects.latest("pk").payload["starts_at"]) == (3, None)


def test_staff_who_may_only_look_see_the_list_and_no_upload(client):
    access = open_early(upcoming_variant(), emails=BOTH)
    client.force_login(make_staff(["catalog.view_earlyaccess"]))
    page = client.get(f"{LIST}{access.pk}/change/").text
    assert (BOTH[1] in page, "from a file" in page) == (True, False)
