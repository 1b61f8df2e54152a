import re
import secrets

import pytest
from django.utils.encoding import iri_to_uri

from catalog.collections import save_collection
from catalog.models import Collection, Product
from catalog.selectors import narrow
from shop.testing.factories import api_client, make_product, make_variant
from tests.support.admin import said, submit
from tests.support.database import plan_by_conditions


def products(count, **fields):
    return [make_variant(product=make_product(**fields)).product_id for _ in range(count)]


def listed(query):
    url, found = f"/api/v1/products/?page_size=2&{iri_to_uri(query)}", []
    while url:
        page = api_client().get(url).json()
        url, found = page["next"], found + [each["id"] for each in page["results"]]
    return found


def cards(page):
    return [each.product.pk for each in page.context["cards"]]


def test_a_collection_keeps_its_order_and_shows_only_what_is_published(client, staff_api):
    a, b, c, _ = products(4)
    save_collection(title="Other", slug="other", products=[a, b, c])
    body = {"title": "Summer", "slug": "여름", "products": [b, *products(1, status="draft"), c, a]}
    made = staff_api.post("/api/v1/staff/collections/", body, format="json").json()
    assert made["products"] == body["products"]
    page = client.get("/collections/여름/")
    assert cards(page) == listed("collection=여름") == [b, c, a]
    assert "public" in page["Cache-Control"]
    assert "<h1>Summer</h1>" in page.text
    assert listed("collection=여름&ordering=-created_at") == [c, b, a]
    url = f"/api/v1/staff/collections/{made['id']}/"
    for wrong in [{"products": [a, a]}, {"products": [10**9]}, {"slug": "other"}]:
        assert staff_api.patch(url, {"title": "No", **wrong}, format="json").status_code == 400
    assert staff_api.get(url).json() == made
    staff_api.patch(url, {"published": False}, format="json")
    assert (client.get("/collections/여름/").status_code, listed("collection=여름")) == (404, [])
    assert (staff_api.delete(url).status_code, Product.objects.count()) == (204, 5)


def test_in_the_admin_a_row_without_a_position_goes_last(admin_client):
    a, b = products(2)
    rows = {"items-TOTAL_FORMS": 2, "items-0-product": a, "items-1-product": b}
    add = "/admin/catalog/collection/add/"
    submit(admin_client, add, title="S", slug="s", **rows, **{"items-1-position": 5})
    assert cards(admin_client.get("/collections/s/")) == [b, a]
    url = f"/admin/catalog/collection/{Collection.objects.get().pk}/change/"
    assert "duplicate" in submit(admin_client, url, **{"items-2-product": a}).text
    submit(admin_client, url, **{"items-0-position": 9})
    assert cards(admin_client.get("/collections/s/")) == [a, b]


def test_the_admin_says_which_products_buyers_will_not_see(admin_client):
    [shown], [draft] = products(1), products(1, status="draft")
    [archived] = products(1, status="archived")
    rows = {f"items-{row}-product": pk for row, pk in enumerate([shown, draft, archived])}
    rows |= {"items-TOTAL_FORMS": 3}
    saved = submit(admin_client, "/admin/catalog/collection/add/", title="S", slug="s", **rows)
    assert said(saved)[0].startswith("Buyers will not see 2 products here")
    url = f"/admin/catalog/collection/{Collection.objects.get().pk}/change/"
    page = admin_client.get(url).text
    assert re.findall(r"(\w+): buyers do not see it", page) == ["Draft", "Archived"]
    Product.objects.update(status="published")
    assert "will not see" not in str(said(submit(admin_client, url, title="T")))


def test_a_tag_matches_whole_and_in_any_case(client):
    wanted = products(1, tags=" Wool , R&B,한정판", category="Tops")
    products(1, tags=f"woollen,{secrets.token_hex(4000)}")
    for query in ["tag=wool", "tag=r%26b", "tag=한정판,WOOL", "category=tops"]:
        assert listed(query) == cards(client.get(f"/?{query}")) == wanted
    assert "?tag=R%26B" in client.get(f"/products/{Product.objects.get(pk=wanted[0]).handle}/").text


@pytest.mark.parametrize("name", ["tag", "category"])
def test_a_filter_has_an_index(name):
    plan = plan_by_conditions(narrow(Product.objects.all(), **{name: "x"}))
    assert f"product_by_{name}" in plan
