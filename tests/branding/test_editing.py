import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client

from branding import cache
from branding.models import Branding, MenuLink
from branding.selectors import current_brand, read_brand
from catalog.models import Collection
from shop.testing.factories import make_staff
from shop.testing.racing import race
from storefront.assets import asset
from tests.branding.conftest import URL
from tests.support.admin import form_on, in_two_tabs, open_form, submit
from tests.support.database import statements
from tests.support.pictures import picture_file

LOOKBOOK = {"menu-0-label": "Lookbook", "menu-0-url": "example.com/look"}


def home():
    return Client().get("/").text


def test_a_shop_without_branding_asks_for_nothing_more(settings):
    settings.SHOP_NAME = "Salt"
    page = home()
    assert "· Salt</title>" in page
    linked = re.findall(r'<link [^>]*href="(/.*?)"', page)
    assert linked == ["/static/storefront/icon.svg", asset("css").url]


def test_saving_the_untouched_form_sets_nothing(save):
    save()
    assert not current_brand().is_set


def test_an_edit_shows_on_a_page_that_is_still_shared(save, admin_client):
    home()
    save(
        name="Salt <b>& Co",
        colour="#FFEE00",
        announcement="Free <i>post",
        announcement_link="/coupons/",
        social_links="instagram.com/salt\r\n\r\nhttps://blog.example.com/",
        representative="김하늘",
        other_details="Hosting: <us>",
        **LOOKBOOK,
    )
    page = Client().get("/")
    assert "public" in page["Cache-Control"]
    for expected in [
        "· Salt &lt;b&gt;&amp; Co</title>",
        '<a href="/coupons/">Free &lt;i&gt;post</a>',
        '<a href="https://example.com/look">Lookbook</a>',
        '<a href="https://instagram.com/salt" rel="me noreferrer">Instagram</a>',
        ">blog.example.com</a>",
        "<li>Representative: 김하늘</li><li>Hosting: &lt;us&gt;</li>",
        'href="/colours/ffee00.css"',
    ]:
        assert expected in page.text
    assert "storefront/icon.svg" not in page.text
    sheet = Client().get("/colours/ffee00.css")
    assert "--accent: #ffee00; --on-accent: #000000;" in sheet.text
    assert "public" in sheet["Cache-Control"]
    assert "| Salt &lt;b&gt;&amp; Co" in admin_client.get("/admin/").text


def test_another_process_reads_it_once_a_second(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(cache, "SECONDS", 1)
    monkeypatch.setattr(cache, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    home()
    Branding.objects.create(name="Salt")
    with statements() as sql:
        assert "Salt" not in Client().get("/accounts/login/").text
    assert sql == []
    now[0] = 1
    assert "Salt" in home()


def test_the_last_reading_serves_while_the_database_is_away():
    answers = iter([OperationalError(), "Salt", OperationalError(), "Pepper"])

    def read():
        if isinstance(answer := next(answers), Exception):
            raise answer
        return answer

    kept, seen = cache.Kept(read, otherwise=lambda: "Default"), []
    for _ in range(4):
        seen.append(kept())
        kept.forget()
    assert seen == ["Default", "Salt", "Salt", "Pepper"]


@pytest.mark.parametrize("field", ["announcement_link", "menu-0-url", "social_links"])
def test_a_link_that_could_run_or_mislead_is_refused(admin_client, field):
    form = open_form(admin_client, URL) | LOOKBOOK | {"name": "Salt"}
    for link in ["JavaScript:alert(1)", "data:text/html,x", "//example.com", "/\\example.com"]:
        assert form_on(submit(admin_client, URL, form, **{field: link}))[field] == link
    assert (Branding.objects.get().name, MenuLink.objects.count()) == ("", 0)


def test_a_bad_link_that_code_stored_is_not_shown():
    bad = "javascript:alert(1)"
    row = Branding.objects.create(announcement="Hi", announcement_link=bad, social_links=bad)
    row.menu.create(label="Hi", url=bad)
    assert bad not in home()


def test_a_logo_outlives_an_error_in_the_form_and_can_be_removed(admin_client, save):
    files = {"logo-file": picture_file(), "icon-file": SimpleUploadedFile("icon.svg", b"<svg/>")}
    refused = submit(admin_client, URL, name="Salt", **files)
    assert "This is not a JPEG" in refused.text
    assert not current_brand().is_set
    assert submit(admin_client, URL, form_on(refused)).status_code == 302
    [logo] = re.findall(r'<img src="(.*?)" alt="Salt" width="33" height="44">', home())
    assert Client().get(logo)["Content-Type"] == "image/webp"
    save(**{"logo-remove": "on"})
    assert (current_brand().logo, current_brand().name) == (None, "Salt")


def test_a_stale_tab_keeps_what_a_colleague_saved(admin_client, save):
    form = open_form(admin_client, URL)
    save(colour="#14532d", social_links="x.com/salt", **LOOKBOOK)
    Branding.objects.update(logo=(logo := f"/uploads/{'a' * 32}-9x9.png"))
    submit(admin_client, URL, form, name="Salt")
    row = Branding.objects.get()
    assert (row.name, row.colour, row.logo, row.menu.count()) == ("Salt", "#14532d", logo, 1)
    assert row.social_links == "https://x.com/salt"


def test_a_form_sent_twice_adds_its_links_once(admin_client, staff):
    answers = race(in_two_tabs(staff, URL, open_form(admin_client, URL) | LOOKBOOK), at_once=2)
    assert ([each.status_code for each in answers], MenuLink.objects.count()) == ([302, 302], 1)


@pytest.mark.parametrize(("permission", "status"), [("view", 403), ("change", 302)])
def test_one_permission_covers_the_menu_too(admin_client, permission, status):
    form, clerk = open_form(admin_client, URL), Client()
    clerk.force_login(make_staff([f"branding.{permission}_branding"]))
    assert clerk.get(URL).status_code == 200
    assert submit(clerk, URL, form, **LOOKBOOK).status_code == status
    assert MenuLink.objects.count() == (permission == "change")


def test_the_menu_leaves_out_collections_that_buyers_cannot_open():
    Collection.objects.create(title="Open", slug="open", published=True)
    Collection.objects.create(title="Hidden", slug="hidden", published=False)
    menu = Branding.objects.create().menu
    for url in ["/collections/open/", "/collections/hidden/?sort=new", "/collections/gone", "/"]:
        menu.create(label="Link", url=url)
    assert [link.url for link in read_brand().menu] == ["/collections/open/", "/"]
