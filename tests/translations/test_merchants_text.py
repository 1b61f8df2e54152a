"""The merchant's own text, in a shop with English first and German second."""

from datetime import date, timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone, translation

from addresses import address_lines
from branding.models import Branding, HomeSection, MenuLink, Page, SizeGuide, TermsVersion
from branding.pages import publish_edit, terms_as_shown
from catalog.collections import save_collection
from catalog.copies import duplicate_product
from catalog.models import Product
from catalog.services import update_product
from core.dates import format_day
from core.money import format_money
from drops.services import create_drop
from orders.emails.small_print import small_print
from orders.models import Order
from orders.pricing.rates import save_shipping_method
from shop.testing.factories import (
    api_client,
    make_customer,
    make_product,
    make_set,
    make_staff,
    make_variant,
)
from spreadsheets.catalog import export_products
from spreadsheets.tables import csv_chunks
from tests.spreadsheets.samples import as_csv, records, send
from tests.support.admin import open_form, submit
from tests.support.languages import offer_languages

GERMAN = {"Accept-Language": "de"}
TEXTS = {
    "title": {"de": "Hemd"},
    "description": {"de": "<p>Baumwolle</p><script>steal()</script>"},
    "options": {"de": {"Colour": "Farbe", "Crimson": "Purpur"}},
}
BERLIN = {
    "name": "A Buyer",
    "line1": "Torstraße 1",
    "city": "Berlin",
    "postal_code": "10119",
    "country": "DE",
}


def de(**texts):
    return {name: {"de": text} for name, text in texts.items()}


@pytest.fixture(autouse=True)
def two_languages(settings, db):
    offer_languages(settings, "en", "de")
    settings.SHOP_CATALOG_CACHE_SECONDS = 60


@pytest.fixture
def shirt(two_languages):
    product = make_product(title="Blouse", description="<p>Cotton</p>", option_names=["Colour"])
    variant = make_variant(product=product, options={"Colour": "Crimson"})
    update_product(product_id=product.pk, translations=TEXTS)
    return variant


@pytest.fixture
def merchant():
    client = Client(headers=GERMAN)
    client.force_login(make_staff())
    return client


def stored(variant):
    return Product.objects.get(pk=variant.product_id)


def assert_each_gets_their_own(url, english, german):
    for language, wanted, unwanted in [("de", german, english), ("en", english, german)] * 2:
        text = Client().get(url, headers={"Accept-Language": language}).text
        assert [each for each in wanted if each not in text] == []
        assert [each for each in unwanted if each in text] == []
        assert "steal()" not in text


@pytest.mark.parametrize("url", ["/products/{handle}/", "/api/v1/products/{pk}/"])
def test_a_product_is_shown_in_the_readers_language(shirt, url):
    url = url.format(handle=shirt.product.handle, pk=shirt.product_id)
    english, german = ["Blouse", "Cotton", "Crimson"], ["Hemd", "Baumwolle", "Farbe", "Purpur"]
    assert_each_gets_their_own(url, english, german)


def test_the_home_page_and_its_frame_are_translated(shirt):
    row = Branding.objects.create(announcement="Hurry", translations=de(announcement="Schnell"))
    MenuLink.objects.create(branding=row, label="Story", url="/", translations=de(label="Chronik"))
    Page.objects.create(title="Imprint", slug="i", body="x", translations=de(title="Impressum"))
    HomeSection.objects.create(
        kind="text", heading="Greeting", text="Ours", translations=de(heading="Gruß", text="Unser")
    )
    HomeSection.objects.create(kind="products")
    save_collection(
        title="Summer", slug="s", products=[shirt.product_id], translations=de(title="Sommer")
    )
    english = ["Hurry", "Story", "Imprint", "Greeting", "Blouse", "Summer"]
    german = ["Schnell", "Chronik", "Impressum", "Gruß", "Unser", "Hemd", "Sommer"]
    assert_each_gets_their_own("/", english, german)
    for url in ["/collections/s/", "/api/v1/collections/s/"]:
        assert_each_gets_their_own(url, ["Summer"], ["Sommer"])
    for url in ["/pages/i/", "/api/v1/pages/i/"]:
        assert_each_gets_their_own(url, ["Imprint"], ["Impressum"])


def test_drops_and_size_guides_are_translated(shirt):
    drop = create_drop(
        title="Autumn",
        story="Leaves",
        products=[shirt.product_id],
        starts_at=timezone.now() + timedelta(days=1),
        translations=de(title="Herbst", story="Laub"),
    )
    guide = SizeGuide.objects.create(title="Fit", table="Chest", translations=de(table="Brust"))
    guide.products.add(shirt.product)
    for url in [f"/drops/{drop.slug}/", f"/api/v1/drops/{drop.pk}/"]:
        assert_each_gets_their_own(url, ["Autumn", "Leaves"], ["Herbst", "Laub"])
    url = f"/products/{shirt.product.handle}/"
    assert_each_gets_their_own(url, ["Autumn", "Chest"], ["Herbst", "Brust"])


def test_search_finds_a_translation(shirt):
    make_variant()
    found = api_client().get("/api/v1/products/?search=hemd+baumwolle", headers=GERMAN).json()
    assert [each["title"] for each in found["results"]] == ["Hemd"]


def test_a_translation_costs_no_statement(shirt, settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 0
    url, counts = f"/products/{shirt.product.handle}/", []
    for language in ["en", "en", "de"]:
        with CaptureQueriesContext(connection) as statements:
            Client().get(url, headers={"Accept-Language": language})
        counts.append(sum("catalog_" in each["sql"] for each in statements))
    assert counts[1] == counts[2] > 0


def test_an_order_keeps_its_names_and_staff_read_the_main_ones(shirt):
    box = make_set(shirt)
    update_product(product_id=box.product_id, title="Box", translations=de(title="Kiste"))
    post = save_shipping_method(name="Parcel", price=500, translations=de(name="Päckchen"))
    buyer = make_customer()
    body = {
        "lines": [{"variant": shirt.pk, "quantity": 1}, {"variant": box.pk, "quantity": 1}],
        "address": BERLIN,
        "shipping_method": post.pk,
    }
    headers = {**GERMAN, "Idempotency-Key": "one"}
    placed = api_client(buyer).post("/api/v1/orders/", body, format="json", headers=headers).json()
    assert [(e["title"], e["options"]) for e in placed["lines"]] == [
        ("Hemd", "Purpur"),
        ("Kiste", ""),
    ]
    assert placed["shipping_method_name"] == "Päckchen"

    update_product(product_id=shirt.product_id, translations=de(title="Bluse"))
    client = Client(headers=GERMAN)
    client.force_login(buyer)
    page = client.get(f"/orders/{placed['id']}/").text
    assert all(each in page for each in ["Hemd (Purpur)", "Kiste", "Päckchen"])
    assert "Blouse" not in page
    with translation.override("de"):
        part = Order.objects.get().items[1]
        assert str(part.translated).startswith("Kiste")
        assert str(part).startswith("Box")

    staff = api_client(make_staff())
    seen = staff.get(f"/api/v1/staff/orders/{placed['id']}/", headers=GERMAN).json()
    [listed] = staff.get("/api/v1/staff/orders/", headers=GERMAN).json()["results"]
    for each in (seen, listed):
        assert (each["lines"][0]["title"], each["shipping_method_name"]) == ("Blouse", "Parcel")


def test_the_staff_api_changes_only_the_texts_that_it_names(shirt):
    staff, url = api_client(make_staff()), f"/api/v1/staff/products/{shirt.product_id}/"
    before = staff.get(url, headers=GERMAN).json()
    assert (before["title"], before["translations"]) == ("Blouse", TEXTS)
    assert before["variants"][0]["options"] == {"Colour": "Crimson"}
    change = {"translations": de(title="Bluse", description="")}
    after = staff.patch(url, change, format="json", headers=GERMAN).json()
    assert after["translations"] == {"title": {"de": "Bluse"}, "options": TEXTS["options"]}
    assert after["title"] == "Blouse"


@pytest.mark.parametrize(
    "texts",
    [
        {"title": {"fr": "Chemise"}},
        {"title": {"en": "Shirt"}},
        {"title": "Hemd"},
        de(title="x" * 256),
        de(title="a\0b"),
        de(title=7),
        de(status="draft"),
        de(sanitised_description={"html": "<script>"}),
        de(options=["Rot"]),
        de(options={"Red": 1}),
    ],
)
def test_unusable_translations_are_refused(shirt, texts):
    url = f"/api/v1/staff/products/{shirt.product_id}/"
    answer = api_client(make_staff()).patch(url, {"translations": texts}, format="json")
    assert answer.status_code in {400, 422}
    assert stored(shirt).written_translations == TEXTS


def test_a_stale_tab_in_german_saves_only_what_was_edited(shirt, merchant):
    url = f"/admin/catalog/product/{shirt.product_id}/change/"
    form = open_form(merchant, url)
    assert submit(merchant, url, title_in_de="Bluse").status_code == 302
    assert submit(merchant, url, form, options_in_de="Crimson = Rot").status_code == 302
    product = stored(shirt)
    assert (product.title, product.description) == ("Blouse", "<p>Cotton</p>")
    assert product.written_translations == TEXTS | de(title="Bluse", options={"Crimson": "Rot"})


def test_two_edits_of_one_translation_clash(shirt, merchant):
    url = f"/admin/catalog/product/{shirt.product_id}/change/"
    form = open_form(merchant, url)
    submit(merchant, url, title_in_de="Bluse")
    assert "Somebody changed this" in submit(merchant, url, form, title_in_de="Kittel").text
    assert stored(shirt).translations["title"] == {"de": "Bluse"}


def test_a_menu_link_is_translated_in_its_row(merchant):
    row = {"menu-0-label": "Story", "menu-0-url": "/", "menu-0-label_in_de": "Chronik"}
    url = "/admin/branding/branding/1/change/"
    assert "menu-0-label_in_de" in open_form(merchant, url)
    assert submit(merchant, url, **row).status_code == 302
    assert MenuLink.objects.get().translations == de(label="Chronik")


@pytest.mark.parametrize(
    "model",
    [
        *("catalog/product", "catalog/drop", "catalog/collection", "orders/shippingmethod"),
        *("branding/page", "branding/homesection", "branding/sizeguide"),
    ],
)
def test_forms_show_further_languages_only_if_the_shop_has_them(merchant, settings, model):
    assert '_in_de"' in merchant.get(f"/admin/{model}/add/").text
    offer_languages(settings, "en")
    assert '_in_de"' not in merchant.get(f"/admin/{model}/add/").text


def test_a_version_of_the_terms_freezes_every_language(merchant, settings):
    terms = {"title": "Terms", "slug": "terms", "role": "terms", "body": "<p>Pay.</p>"}
    submit(merchant, "/admin/branding/page/add/", **terms, body_in_de="<p>Zahlen.</p>")
    page = Page.objects.get()
    assert publish_edit(page.pk) is None
    submit(merchant, f"/admin/branding/page/{page.pk}/change/", body_in_de="<p>Sofort.</p>")
    assert "Sofort" in api_client().get("/api/v1/terms/", headers=GERMAN).json()["body"]
    with translation.override("de"):
        assert "Zahlen." in small_print(Order(terms_version=1))
    assert "Pay." in small_print(Order(terms_version=1))

    offer_languages(settings, "en")
    assert terms_as_shown(1, "de").safe_body == "<p>Zahlen.</p>"
    assert terms_as_shown(2, "en").safe_body == "<p>Pay.</p>"
    first = TermsVersion.objects.get(number=1).get_absolute_url()
    assert "Zahlen." in Client().get(f"{first}?language=de").text


def test_a_copy_keeps_the_translations_of_what_it_copies(shirt):
    copy = duplicate_product(product_id=shirt.product_id, title="Tunic", actor="test")
    assert copy.written_translations == {name: TEXTS[name] for name in ["description", "options"]}


def test_a_translated_record_cannot_be_saved(shirt):
    with pytest.raises(TypeError, match="overwrite"):
        stored(shirt).in_language("de").save()


def test_german_formats():
    with translation.override("de"):
        assert format_day(date(2027, 5, 3)) == "3. Mai 2027"
        assert format_money(123_450, "EUR") == "1.234,50\N{NO-BREAK SPACE}€"
        assert address_lines(BERLIN)[1:] == ["Torstraße 1", "10119 Berlin", "Deutschland"]


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_product_file_holds_the_main_text_and_its_import_keeps_translations(shirt, language):
    before = stored(shirt).translations
    with translation.override(language):
        [row] = records("".join(csv_chunks(export_products())))
        assert (row["Title"], row["Option1 Value"]) == ("Blouse", "Crimson")
        send(as_csv([row | {"Title": "Shirt", "Body (HTML)": "<p>Linen</p>"}]))
    product = stored(shirt)
    assert (product.title, product.safe_description) == ("Shirt", "<p>Linen</p>")
    assert product.translations == before
    assert_each_gets_their_own(f"/products/{product.handle}/", ["Linen"], ["Hemd", "Baumwolle"])
    assert "Hemd" in Client(headers=GERMAN).get("/api/v1/products/?search=hemd").text
