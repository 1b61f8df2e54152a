"""PostgreSQL cannot compare text that has a NUL. No address with one is a server error."""

import re

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex

from accounts.tokens import access_token_for
from shop.testing.factories import make_variant
from shop.urls import urlpatterns
from storefront.forms import BrowseForm
from tests.api.test_every_route import PATHS

ROUTES = sorted({simplify_regex(view[1]) for view in extract_views_from_urlpatterns(urlpatterns)})
OF_PAGES = {*BrowseForm.base_fields, "q", "o", "p", "next", "key", "email", "product", "variant"}
OF_THE_API = {
    parameter["name"]
    for methods in PATHS.values()
    for parameter in methods.get("get", {}).get("parameters", [])
}


@pytest.mark.parametrize("value", ["\0", "x" * 256])
@pytest.mark.parametrize("name", ["search", "brand", "category", "tag", "ordering", "page"])
def test_the_shop_is_shown_whichever_filter_is_unusable(client, name, value):
    make_variant()
    assert client.get("/", {name: value}).status_code == 200


def test_no_route_fails_on_a_nul_in_its_path_or_query(admin_client, staff):
    make_variant()
    admin_client.raise_request_exception = False
    token = {"Authorization": f"Bearer {access_token_for(staff)}"}
    addresses = ["/static/%00", "/%00"]
    for route in ROUTES:
        names = OF_THE_API if route.startswith("/api/") else OF_PAGES
        query = "&".join(f"{name}=%00" for name in sorted(names))
        addresses.append(f"{re.sub('<[^>]+>', '1', route)}?{query}")
        if "<" in route:
            addresses.append(re.sub("<[^>]+>", "%00", re.sub("<int:[^>]+>", "1", route)))
    assert len(addresses) > 400
    failed = [
        each for each in addresses if admin_client.get(each, headers=token).status_code >= 500
    ]
    assert failed == []
