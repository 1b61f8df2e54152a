"""What staff write is sanitised when it is saved, at a cost that no text can raise."""

import nh3
import pytest
from django.db.models import TextField, Value
from django.db.models.functions import Concat

from branding.models import Page, TermsVersion
from catalog import services
from catalog.collections import save_collection
from catalog.models import Collection, Product
from core.errors import Invalid
from shop.testing.factories import make_product, make_variant
from tests.spreadsheets.samples import as_csv, refusal, send
from tests.support.admin import submit
from tests.support.migrating import migrated_back_to

# A parser opens every unclosed tag again in each paragraph, with its attributes.
UNCLOSED = "<p>" + "".join(f"<b id={n}>" for n in range(300)) + "<p>word" * 1000
LONG_LINK = f'<p><a href="/{"x" * 5000}">' + "<p>word" * 1000
SCRIPTED = "<p>Wool</p><script>alert(1)</script>"


@pytest.mark.parametrize("html", [UNCLOSED, LONG_LINK, "<div>" * 101], ids=["b", "link", "div"])
def test_tangled_html_is_refused_wherever_it_is_saved(html, admin_client, staff_api):
    product = make_product(description="<p>Wool</p>")
    answer = staff_api.patch(f"/api/v1/staff/products/{product.pk}/", {"description": html})
    assert answer.status_code == 400
    assert "nested" in answer.json()["errors"]["description"][0]
    with pytest.raises(Invalid, match="nested"):
        save_collection(title="Summer", slug="summer", description=html)
    page = submit(admin_client, "/admin/branding/page/add/", title="A", slug="a", body=html)
    assert "nested" in page.context["adminform"].errors["body"][0]
    assert Product.objects.get().safe_description == "<p>Wool</p>"


@pytest.mark.parametrize(
    "html",
    ["<div>" * 100 + "x" + "</div>" * 100, "<p><b>우리</b> wool<br></p>" * 5000],
    ids=["deep", "long"],
)
def test_html_within_the_limits_is_kept_whole(html):
    product = services.update_product(product_id=make_product().pk, description=html)
    assert Product.objects.get(pk=product.pk).safe_description == html


@pytest.fixture
def forbid_parsing(monkeypatch):
    def forbid():
        for name in ["clean", "Cleaner"]:
            monkeypatch.delattr(nh3, name)
        monkeypatch.setattr("core.safe_html._cleaned", None, raising=False)

    return forbid


def test_showing_a_text_does_not_sanitise_it_again(client, admin_client, forbid_parsing):
    product = make_variant().product
    services.update_product(product_id=product.pk, description=SCRIPTED)
    save_collection(title="Summer", slug="summer", description=SCRIPTED)
    terms = {"title": "Terms", "slug": "terms", "role": "terms", "body": "<p>Draft</p>"}
    submit(admin_client, "/admin/branding/page/add/", **terms)
    submit(admin_client, f"/admin/branding/page/{Page.objects.get().pk}/change/", body=SCRIPTED)
    forbid_parsing()
    paths = [f"/products/{product.handle}/", f"/api/v1/products/{product.pk}/"]
    for path in [*paths, "/collections/summer/", "/pages/terms/", "/terms/2/"]:
        shown = client.get(path).text
        assert "<p>Wool</p>" in shown
        assert "alert(1)" not in shown


def test_a_text_written_past_the_model_is_never_shown_stale_or_unsanitised():
    make_product(description="<p>Silk</p>")
    Product.objects.update(description=SCRIPTED)
    assert Product.objects.get().safe_description == "<p>Wool</p>"


def test_a_stored_player_follows_the_hosts_that_are_named_now(settings):
    make_product(description='<p>Wool</p><iframe src="https://player.example/1">No</iframe>')
    assert Product.objects.get().safe_description == "<p>Wool</p>"
    settings.SHOP_CONTENT_HOSTS = ["player.example"]
    assert 'src="https://player.example/1"' in Product.objects.get().safe_description


def test_stored_texts_are_sanitised_by_the_upgrade(forbid_parsing):
    before = ("catalog", "0012_translated_names"), ("branding", "0002_pages")
    with migrated_back_to(*before) as apps:
        create = lambda model, **fields: apps.get_model(model).objects.create(**fields)  # noqa: E731
        create("catalog.Product", handle="tangled", description=UNCLOSED)
        create("catalog.Product", handle="wool", description=SCRIPTED)
        create("catalog.Collection", slug="wool", description=SCRIPTED)
        create("branding.Page", slug="wool", body=SCRIPTED)
        create("branding.TermsVersion", number=1, body=SCRIPTED)
    forbid_parsing()
    tangled, wool = Product.objects.order_by("handle")
    assert tangled.description == UNCLOSED
    assert tangled.safe_description.split() == ["word"] * 1000
    assert wool.safe_description == Collection.objects.get().safe_description == "<p>Wool</p>"
    assert Page.objects.get().safe_body == TermsVersion.objects.get().safe_body == "<p>Wool</p>"


def test_an_import_refuses_tangled_html_and_sanitises_the_rest_once(forbid_parsing):
    def sheet(html):
        return as_csv([{"Handle": "a", "Title": "A", "Body (HTML)": html, "Variant Price": "5"}])

    assert "nested" in str(refusal(sheet(UNCLOSED)))
    send(sheet("<p>Silk</p>"))
    send(sheet(SCRIPTED))
    forbid_parsing()
    assert Product.objects.get().safe_description == "<p>Wool</p>"


def test_the_database_may_work_a_description_out():
    product = make_product(description="<p>Silk</p>")
    longer = Concat("description", Value(SCRIPTED), output_field=TextField())
    services.update_product(product_id=product.pk, description=longer)
    assert Product.objects.get().safe_description == "<p>Silk</p><p>Wool</p>"
