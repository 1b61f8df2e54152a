import re
from pathlib import Path

import pytest
from drf_spectacular.generators import EndpointEnumerator

from api.base.public import PublicView
from catalog.services import update_product
from shop.testing.factories import api_client, make_variant
from tests.support.languages import offer_languages

API = "/api/v1/"
LISTS = ["products", "brands", "collections", "drops", "raffles", "pages", "shipping-methods"]
SITE = "https://front.example"


@pytest.mark.parametrize("route", LISTS)
def test_a_proxy_may_keep_a_public_read_and_a_repeat_gets_304(route):
    first = api_client().get(f"{API}{route}/")
    again = api_client().get(f"{API}{route}/", headers={"If-None-Match": f"W/{first['ETag']}"})
    assert first["Cache-Control"] == "public, max-age=0, s-maxage=1"
    assert (again.status_code, again.content) == (304, b"")
    assert all(again[name] == first[name] for name in ("Cache-Control", "ETag", "Vary"))


def test_the_shipped_nginx_keeps_every_public_read():
    [kept] = re.findall(r"location ~ (\^/api/v1/\S+) \{", Path("docs/nginx.conf").read_text())
    routes = EndpointEnumerator().get_api_endpoints()
    public = {path for path, *_, view in routes if issubclass(view.cls, PublicView)}
    assert f"{API}products/" in public
    assert [path for path in public if not re.match(kept, path)] == []


def test_an_edit_changes_the_etag_at_once():
    product_id = make_variant().product_id
    route = f"{API}products/{product_id}/"
    etag = api_client().get(route)["ETag"]
    update_product(product_id=product_id, title="Renamed")
    assert api_client().get(route, headers={"If-None-Match": etag}).json()["title"] == "Renamed"


def test_an_answer_to_a_token_is_never_public(api):
    assert api.get(f"{API}products/")["Cache-Control"] == "private, no-cache"
    for route in ("orders/", "cart/"):
        assert "public" not in api.get(API + route).get("Cache-Control", "")


def test_an_error_is_not_kept():
    missing = api_client().get(f"{API}products/1/", headers={"If-None-Match": "*"})
    assert (missing.status_code, missing.get("Cache-Control")) == (404, "private, no-store")


def test_a_shop_that_shares_no_pages_shares_no_reads(settings):
    settings.SHOP_PAGE_CACHE_SECONDS = 0
    assert api_client().get(f"{API}products/")["Cache-Control"] == "private, no-cache"


def test_a_304_varies_by_origin_and_language_as_its_answer_does(settings):
    settings.CORS_ALLOWED_ORIGINS = [SITE]
    offer_languages(settings, "en", "ko")
    answer = api_client().get(f"{API}products/", headers={"Origin": SITE, "If-None-Match": "*"})
    assert (answer.status_code, answer["Access-Control-Allow-Origin"]) == (304, SITE)
    assert answer["Vary"] == "Authorization, Origin, Accept-Language, Cookie"
