import json
import re
from datetime import UTC, date, datetime

import pytest
from django.core.exceptions import ImproperlyConfigured

from catalog.collections import save_collection
from core.safe_html import plain_text, sanitise
from shop.settings.environment import host_names
from shop.testing.factories import make_product, make_variant
from storefront.views import sitemaps
from tests.support.pages import write_page


def page_of(client, stock=1, **fields):
    product = make_variant(product=make_product(**fields), stock=stock, price=1250).product
    html = client.get(f"/products/{product.handle}/").text
    return html, json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({}, "InStock"),
        ({"stock": None}, "InStock"),
        ({"stock": 0}, "OutOfStock"),
        ({"paused": True}, "OutOfStock"),
        ({"sale_starts_at": datetime(2040, 1, 1, tzinfo=UTC)}, "OutOfStock"),
        ({"sale_ends_at": datetime(2020, 1, 1, tzinfo=UTC)}, "Discontinued"),
        ({"ships_on": date(2040, 1, 1)}, "PreOrder"),
    ],
)
def test_an_offer_has_the_true_price_and_availability(client, fields, word):
    [offer] = page_of(client, **fields)[1]["offers"]
    assert (offer["price"], offer["availability"]) == ("12.50", f"https://schema.org/{word}")


def test_a_title_stays_text(client, settings):
    title = '"></script><!--<b>&'
    html, data = page_of(client, title=title, handle="a", description="<p>A &amp; B</p><p>C</p>")
    assert (data["name"], "<!--<b>" in html) == (title, False)
    assert '<meta name="description" content="A &amp; B C">' in html
    assert f'<link rel="canonical" href="{settings.SHOP_URL}/products/a/">' in html


def test_the_sitemap_lists_what_is_published_and_splits_when_large(client, settings, monkeypatch):
    for handle, status in [("a", "published"), ("b", "published"), ("c", "draft")]:
        make_product(handle=handle, status=status)
    write_page("faq")
    write_page("soon", is_published=False)
    save_collection(title="S", slug="s")

    def paths(url):
        return re.findall(r"<loc>http://[^/]+(.*?)</loc>", client.get(url).text)

    expected = ["/", "/products/a/", "/products/b/", "/collections/s/", "/pages/faq/"]
    assert paths("/sitemap.xml") == expected
    monkeypatch.setattr(sitemaps._Section, "limit", 1)
    assert [path for part in paths("/sitemap.xml") for path in paths(part)] == expected
    assert f"Sitemap: {settings.SHOP_URL}/sitemap.xml" in client.get("/robots.txt").text


def test_only_named_hosts_pass_the_policy_and_the_sanitiser(client, settings):
    frame = '<iframe src="{}" srcdoc="x" onload="x"><b>x</b></iframe>'.format
    assert "<iframe" not in sanitise(frame("https://player.example/1"))
    settings.SHOP_CONTENT_HOSTS = ["player.example", "*.cdn.example"]
    policy = client.get("/")["Content-Security-Policy"]
    assert "default-src 'self' https://player.example https://*.cdn.example;" in policy
    for url in ["https://player.example/1", "https://a.cdn.example"]:
        kept = sanitise(frame(url))
        assert f'src="{url}"' in kept
        assert not re.search("srcdoc|onload|<b>", kept)
    for rest in [".other.example/", "@other.example/", ":8/"]:
        assert sanitise(frame(f"https://player.example{rest}")) == ""
    assert sanitise(frame("/admin/")) == sanitise(frame("http://player.example/")) == ""
    assert plain_text(sanitise("wo<b>ol</b><br>silk<style>x</style>")) == "wool silk"


def test_the_setting_takes_only_hosts(monkeypatch):
    monkeypatch.setenv("HOSTS", "https://Plausible.io/, *.example.com")
    assert host_names("HOSTS") == ["plausible.io", "*.example.com"]
    monkeypatch.setenv("HOSTS", "a.example; script-src *")
    with pytest.raises(ImproperlyConfigured):
        host_names("HOSTS")
