import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from branding.models import Page, Redirect
from catalog.cache import forget_on_commit
from catalog.models import Product
from core.shared_pages import has_own_middleware
from shop.testing.factories import make_variant
from spreadsheets.redirects import import_redirects
from tests.backoffice.test_files import press, upload
from tests.spreadsheets.samples import refusal, run, send
from tests.support.admin import submit

HEADER = "Redirect from,Redirect to\n"
ADD = "/admin/branding/redirect/add/"


def product(**fields):
    Product.objects.filter(pk=make_variant().product_id).update(**fields)
    forget_on_commit()


def keep(*rows):
    return send(HEADER + "\n".join(rows), import_redirects)


def end_of(client, address):
    """The last address of the shop's own, or None if there is no page."""
    for _step in range(5):
        response = client.get(address)
        if response.status_code != 301:
            return None if response.status_code == 404 else address
        address = response["Location"]
    raise AssertionError("It goes round.")


def test_the_usual_addresses_of_other_shops(client):
    product(handle="cap", category="Clothing > Sun Hats")
    Page.objects.create(title="Privacy", slug="privacy", body="x", role="privacy")
    Page.objects.create(title="Refunds", slug="refund-policy", body="x")
    expected = {
        "/products/cap?utm_source=ig": "/products/cap/?utm_source=ig",
        "/collections/hats/products/cap?variant=7&gclid=a%26b": "/products/cap/?gclid=a%26b",
        "/en-CA/products/cap": "/products/cap/",
        "/product/cap/": "/products/cap/",
        "/collections/all": "/collections/all/",
        "/de/collections/all/sale": "/collections/all/",
        "/collections/vendors?q=Acme": "/?brand=Acme",
        "/product-category/clothing/sun-hats/page/2/": "/?category=Clothing+%3E+Sun+Hats",
        "/product-category/clothing/": "/collections/all/",
        "/fr/pages/privacy": "/pages/privacy/",
        "/policies/privacy-policy": "/pages/privacy/",
        "/policies/refund-policy": "/pages/refund-policy/",
        "/search?q=sun+hat&utm_medium=x": "/?search=sun+hat&utm_medium=x",
        "/cart": "/cart/",
        "/pt-br/cart/123:1": "/cart/",
        "/account": "/orders/",
        "/account/login": "/accounts/login/",
        "/fr": "/",
        **dict.fromkeys(["/zz", "/product/none", "/collections/none", "/product/%00", "/a%00"]),
        **dict.fromkeys(["/product/%25", "/product/a%3Fb", "/product/%ff", "/en//[x", "/pages/a"]),
    }
    assert {address: end_of(client, address) for address in expected} == expected
    assert client.post("/product/cap/").status_code == 404


def test_a_redirect_serves_only_where_there_is_no_page(client):
    keep("/products/cap,/cart/", "/Pages/Caf%C3%A9/,/?tag=a#top", "/x.php?id=2,https://example.org")
    assert end_of(client, "/products/cap") == "/cart/"
    assert end_of(client, "/fr/pages/café?utm_source=x") == "/?tag=a&utm_source=x#top"
    assert client.get("/x.php?id=2")["Location"] == "https://example.org"
    assert end_of(client, "/x.php?id=3") is None
    assert "no-store" in client.get("/products/cap/")["Cache-Control"]
    product(handle="cap")
    with CaptureQueriesContext(connection) as queries:
        assert end_of(client, "/products/cap") == "/products/cap/"
    assert "branding_redirect" not in str(queries.captured_queries)
    assert not has_own_middleware()


def test_nothing_gives_away_a_draft(client):
    product(handle="secret", status="draft", category="Hidden")
    keep("/a,/products/secret", "/b,/en/collections/x/products/secret", "/c,/a")
    assert [client.get(each).status_code for each in ("/a", "/b", "/c")] == [404] * 3
    assert client.get("/product/secret")["Location"] == "/products/secret/"
    assert client.get("/product/absent")["Location"] == "/products/absent/"
    assert client.get("/product-category/hidden")["Location"] == "/collections/hidden/"
    Product.objects.update(status="published")
    forget_on_commit()
    assert end_of(client, "/c") == "/products/secret/"


def test_no_circle_is_followed(client):
    pairs = {"/a": "/b", "/b": "/A/", "/products/x": "/product/x", "/c": "http://testserver/c"}
    pairs |= {"/d": "/en/d", "/e": "/e?x=1", "/f": "/a", "/g": "/x/../g", "/h": "/x/%2e%2e/h"}
    Redirect.objects.bulk_create(Redirect(old_path=a, new_path=b) for a, b in pairs.items())
    assert {client.get(old, follow=True).status_code for old in pairs} == {404}
    assert client.get("/g").status_code == client.get("/h").status_code == 404


def test_importing_twice_and_reading_the_export_back(admin_client):
    page = upload(admin_client, HEADER + "/a,/b\n/b,/a\nhttps://old.example/C/,/cart", "redirects")
    assert "lead in a circle" in page.text
    assert not Redirect.objects.exists()
    press(admin_client, "confirm")
    assert dict(Redirect.objects.values_list("old_path", "new_path")) == {"/b": "/a", "/c": "/cart"}
    assert send(run("export_redirects"), import_redirects).changes == []
    assert keep("/a,/b", "/b,/cart").counts == {
        "redirects": 2,
        "new": 1,
        "changed": 1,
        "skipped": 0,
    }


@pytest.mark.parametrize(
    "rows", ["/a,javascript:alert(1)", "/a,//example.org", "/a,", "/,/a", "/a,/b\n/A,/c"]
)
def test_a_bad_row_is_refused(rows):
    assert "Row " in refusal(HEADER + rows, import_redirects)


def test_the_admin_page(admin_client, client):
    assert end_of(client, "/old") is None
    submit(admin_client, ADD, old_path="https://old.example/Old/", new_path="/new")
    assert client.get("/old")["Location"] == "/new"
    assert "already exists" in submit(admin_client, ADD, old_path="/OLD", new_path="/x").text
    assert "in a circle" in submit(admin_client, ADD, old_path="/new", new_path="/old").text
    assert "Import redirects" in admin_client.get("/admin/branding/redirect/").text
