import json
import re
from pathlib import Path

from branding.models import Branding, Page, TermsVersion
from branding.selectors import read_brand
from catalog.models import Collection, Drop, Product, Variant
from operations.demo import load_demo
from shop.testing.shopping import post

README = Path(__file__).parents[2] / "README.md"


def test_the_demo_has_a_brand_and_none_of_its_links_is_dead(client):
    load_demo()
    home = client.get("/").text
    assert "Ember &amp; Tide" in home
    assert "<h1>First Light</h1>" in home
    links = set(re.findall(r'href="(/(?:pages|collections|products|drops)/[^"]+)"', home))
    assert {"/pages/terms/", "/pages/privacy/", "/pages/returns/", "/collections/everyday/"} < links
    assert {client.get(link).status_code for link in links} == {200}
    assert Drop.objects.get(slug="first-light").products.count() == 3
    assert Product.objects.get(handle="bolt-tee").sale_ends_at is None
    assert Product.objects.get(handle="market-tote").pre_order_date


def test_the_readmes_order_is_paid(api):
    load_demo()
    body = json.loads(re.search(r"""-d '({"lines".*})'""", README.read_text())[1])
    [line] = body["lines"]
    # Ids start from 1 in a new shop, but not in a test.
    line["variant"] = Variant.objects.order_by("pk")[line["variant"] - 1].pk
    placed = post(api, "orders/", body, key="first")
    assert placed.status_code == 201, placed.json()
    paid = post(api, f"orders/{placed.json()['id']}/pay/", {"token": "ok"})
    assert paid.json()["status"] == "paid"


def test_loading_it_again_adds_nothing():
    load_demo()
    load_demo()
    counts = [model.objects.count() for model in (Product, Collection, Page, TermsVersion)]
    assert counts == [11, 2, 3, 1]


def test_what_the_merchant_has_set_up_stays():
    Branding.objects.create(name="Salt")
    Page.objects.create(title="Ours", slug="terms", body="Our own.")
    Collection.objects.create(title="Ours", slug="everyday")
    load_demo()
    assert (read_brand().name, read_brand().menu) == ("Salt", ())
    assert Page.objects.get().title == Collection.objects.get(slug="everyday").title == "Ours"


def test_a_name_from_the_settings_stays(settings):
    settings.SHOP_NAME = "Salt"
    load_demo()
    assert read_brand().name == "Salt"
