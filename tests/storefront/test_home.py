"""The home page's sections, and the admin pages that build them."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from branding import cache
from branding.models import Branding, HomeSection
from catalog.cache import forget_on_commit
from catalog.collections import save_collection
from core.models import TrackedUpload
from drops.services import create_drop, end_drop, update_drop
from shop.testing.factories import make_product, make_staff, make_variant
from tests.support.admin import form_on, open_form, submit
from tests.support.database import statements
from tests.support.pictures import picture_file

LIST = "/admin/branding/homesection/"
ADD = f"{LIST}add/"
NEWS = "Get our news"


def in_days(days):
    return timezone.now() + timedelta(days=days)


def product(title="Tee", stock=5, **fields):
    return make_variant(product=make_product(title=title, **fields), stock=stock).product


def drop(title, opens_in_days, *products, **fields):
    ids = [each.pk for each in products or [product(f"{title} tee")]]
    return create_drop(title=title, products=ids, starts_at=in_days(opens_in_days), **fields)


def collection(title, *products, **fields):
    ids = [each.pk for each in products]
    return save_collection(title=title, slug=title.lower(), products=ids, **fields)


def section(kind, **fields):
    HomeSection.objects.create(kind=kind, **fields)
    forget_on_commit()


def page(address="/"):
    cache.forget()
    return Client().get(address).text


def headings(address="/"):
    return re.findall(r"<(h[12])[^>]*>(.*?)</h", page(address))


def test_without_sections_it_shows_the_next_drop_the_products_and_past_drops():
    product()
    assert headings() == [("h1", "Rushcart"), ("h2", "The shop"), ("h2", NEWS)]
    drop("Spring", -60, ends_at=in_days(-59))
    drop("Summer", 1)
    assert headings() == [("h1", "Summer"), ("h2", "The shop"), ("h2", "Past drops"), ("h2", NEWS)]
    assert re.findall(r'href="/drops/(\w+)/"', page()) == ["summer", "spring"]


def test_a_drop_is_past_once_it_has_ended_or_sold_out():
    running = drop("Running", -1)
    drop("Gone", -2, product(stock=0))
    drop("Coming", 5, product(stock=0))

    def past():
        return [each.drop.title for each in Client().get("/").context["home"].past_drops]

    assert past() == ["Gone"]
    end_drop(drop_id=running.pk)
    assert past() == ["Running", "Gone"]


@pytest.mark.parametrize(
    "address", ["/collections/all/", "/?search=tee", "/?ordering=price", "/?page=2"]
)
def test_lists_have_no_sections(address):
    section("campaign", heading="Autumn")
    for _ in range(25 if "page" in address else 1):
        product()
    assert "<h3>Tee</h3>" not in page()
    assert "<h3>Tee</h3>" in page(address)
    assert "Autumn" not in page(address)


def test_a_collection_named_all_keeps_its_address():
    product("Cap")
    collection("All", product())
    assert "Cap" not in page("/collections/all/")


def test_nothing_of_a_drop_shows_before_it_is_announced(settings):
    tee = product("Secret tee", handle="secret-tee")
    secret = drop("Secret", 2, tee, announced_at=in_days(1))
    brand = Branding.objects.create(announcement="Secret news", announcement_link="/drops/secret/")
    links = [
        "/drops/secret/",
        "/collections/secrets/",
        f"{settings.SHOP_URL}/products/secret-tee?a",
    ]
    for link in links:
        brand.menu.create(label="Secret link", url=link)
    for kind in ["next_drop", "products", "past_drops"]:
        section(kind)
    section("campaign", heading="Secret campaign", button="Go", link="/drops/secret/#top")
    section("collection", collection=collection("Secrets", tee))
    section("collection", collection=collection("Mixed", tee, product("Cap")))
    for address in ["/", "/collections/all/", "/collections/mixed/", "/?search=tee"]:
        assert "secret" not in page(address).lower()
    update_drop(drop_id=secret.pk, announced_at=None)
    home = page()
    assert home.count("Secret link") == 3
    for words in ["Secret news", "Secret campaign", "<h1>Secret</h1>", ">Secrets</h2>"]:
        assert words in home


def test_a_section_goes_with_its_collection_or_while_either_is_a_draft():
    section("text", heading="About")
    section("text", heading="Unfinished", is_published=False)
    section("collection", collection=collection("Hidden", product(), published=False))
    section("collection", collection=(tops := collection("Tops", product())))
    assert headings() == [("h1", "About"), ("h2", "Tops")]
    tops.delete()
    forget_on_commit()
    assert headings() == [("h1", "About")]


def test_a_collection_shows_its_first_eight_public_products_in_order():
    products = [product(f"P{number}") for number in range(9)]
    tops = collection("Tops", product(status="draft"), *reversed(products))
    section("collection", collection=tops)
    assert re.findall(r"<h3>P(\d)", page()) == list("87654321")


def test_more_sections_cost_no_more_queries_and_the_page_stays_shared():
    def queries_with(name):
        section("collection", collection=collection(name, product(), product()))
        section("campaign", heading=name, button="Go", link=f"/collections/{name.lower()}/")
        drop(name, -60, ends_at=in_days(-59))
        with statements() as sql:
            assert name in page()
        return len(sql)

    section("past_drops")
    queries_with("Warm")
    assert queries_with("One") == queries_with("Two")
    with statements() as sql:
        assert "public" in Client().get("/")["Cache-Control"]
    assert not [each for each in sql if "catalog_" in str(each) or "homesection" in str(each)]


def test_a_first_section_joins_the_default_ones_and_can_be_moved(admin_client):
    page()
    fields = {"kind": "campaign", "heading": "A <b>", "text": "<p onclick=x>Hi</p>", "button": "Go"}
    refused = submit(admin_client, ADD, **fields, **{"picture-file": picture_file()})
    assert "Say where the button leads." in refused.text
    assert submit(admin_client, ADD, form_on(refused), link="example.com").status_code == 302
    assert [words for _, words in headings()] == ["Rushcart", "The shop", NEWS, "A &lt;b&gt;"]
    assert submit(admin_client, LIST, _save="", **{"form-4-position": "1"}).status_code == 302
    assert headings() == [("h1", "A &lt;b&gt;"), ("h2", "The shop"), ("h2", NEWS)]
    home, path = page(), TrackedUpload.objects.get().path
    assert "<p>Hi</p>" in home
    assert 'href="https://example.com">Go' in home
    assert re.search(rf'og:image" content="http[^"]+{path}"', home)


@pytest.mark.parametrize(
    ("fields", "wrong"),
    [
        ({"kind": "collection"}, "collection"),
        ({"kind": "text"}, "heading"),
        ({"kind": "text", "heading": "A", "button": "Go", "link": "javascript:go()"}, "link"),
        ({"kind": "text", "heading": "A", "link": "/"}, "button"),
        ({"kind": "text", "heading": "A", "picture": "https://example.com/a.jpg"}, "picture"),
    ],
)
def test_a_section_that_could_not_be_shown_is_refused(admin_client, fields, wrong):
    assert list(submit(admin_client, ADD, **fields).context["adminform"].errors) == [wrong]


def test_a_section_whose_collection_is_gone_can_still_be_moved(admin_client):
    section("collection")
    submit(admin_client, LIST, _save="", **{"form-0-position": "7"})
    assert HomeSection.objects.get().position == 7


def test_staff_who_may_only_look_store_nothing(client):
    client.force_login(make_staff(["branding.view_homesection"]))
    open_form(client, LIST)
    assert client.get(ADD).status_code == 403
    assert not HomeSection.objects.exists()


def test_staff_can_preview_a_section_that_waits_for_an_announcement(client, staff, customer):
    drop("Secret", 2, product("Tee"), announced_at=in_days(1))
    section("campaign", heading="Secret campaign", button="Go", link="/drops/secret/")
    client.force_login(staff)
    assert "Secret campaign" in client.get("/preview/home/").text
    client.force_login(customer)
    assert client.get("/preview/home/").status_code == 404
    assert "Secret campaign" not in client.get("/").text
