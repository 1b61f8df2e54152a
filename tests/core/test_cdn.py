"""The middleware, as under any WSGI server. tests/processes/test_nginx.py has the whole chain."""

import runpy

import pytest
from allauth.account.adapter import get_adapter
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.test import Client
from rest_framework.throttling import AnonRateThrottle

from core.rate_limits import client_network

CLOUDFLARE, CLOUDFRONT = {"CF-Ray": "1"}, {"X-Amz-Cf-Id": "1"}
SECRET = "s" * 16
VISITOR, FORGED, NODE = "203.0.113.7", "192.0.2.1", "172.64.0.9"


@pytest.mark.parametrize(
    ("setting", "headers", "is_public"),
    [
        ("", {}, True),
        ("", {"Via": "2.0 Caddy"}, True),
        ("", {"Via": "1.1 varnish, 2.0 Caddy"}, False),
        ("", {"CDN-Loop": "Fastly"}, False),
        ("", CLOUDFLARE, False),
        ("other", CLOUDFLARE, False),
        ("other", {"CDN-Loop": "Fastly"}, True),
        ("cloudflare", CLOUDFLARE, True),
        ("cloudfront", CLOUDFRONT, True),
    ],
)
def test_what_varies_is_public_only_to_a_cdn_that_is_set_up(settings, setting, headers, is_public):
    settings.SHOP_CDN, client = setting, Client(headers=headers)
    for path, public in {"/": "max-age=1", "/api/v1/products/": "max-age=0, s-maxage=1"}.items():
        answer = client.get(path)
        expected = f"public, {public}" if is_public else "private, no-cache"
        assert (answer["Cache-Control"], answer.get("X-Accel-Expires")) == (expected, None)
    assert "public" in client.head("/static/storefront/shop.css")["Cache-Control"]


@pytest.mark.parametrize(
    "path",
    [
        *("/api/v1/orders/", "/api/v1/orders/1/", "/api/v1/none.csv", "/none.pdf", "/none.zip"),
        *("/uploads/none.jpg", "/static/none.css", "/cart", "/healthz", "/_allauth/app/v1/config"),
    ],
)
def test_an_answer_that_makes_no_choice_is_private(api, path):
    assert {"private", "no-store"} <= set(api.get(path)["Cache-Control"].split(", "))


@pytest.mark.parametrize("setting", ["", "cloudflare", "other"])
def test_cloudfront_gets_only_what_is_safe_to_keep(settings, customer, setting):
    settings.SHOP_CDN, client = setting, Client(headers=CLOUDFRONT | CLOUDFLARE)
    client.force_login(customer)
    for path in ["/", "/orders/", "/api/v1/products/", "/_allauth/app/v1/config"]:
        answer = client.get(path)
        assert (answer.status_code, "SHOP_CDN=cloudfront" in answer.text) == (503, True)
    assert client.get("/healthz").status_code == 200
    assert client.head("/static/storefront/shop.css").status_code == 200
    assert client.post("/webhooks/none/").status_code == 404
    assert customer.email not in client.get("/static/none.css").text


@pytest.mark.parametrize(
    ("proxies", "caller", "chain", "headers"),
    [
        (0, VISITOR, FORGED, {"CF-Connecting-IP": FORGED}),
        (0, NODE, FORGED, {"CF-Connecting-IP": VISITOR}),
        (0, "10.0.0.1", f"{FORGED}, {VISITOR}", {"X-CDN-Secret": SECRET}),
        (1, "127.0.0.1", f"{FORGED}, {NODE}", {"CF-Connecting-IP": VISITOR}),
        (1, "127.0.0.1", "[2606:4700::1]:443", {"CF-Connecting-IP": VISITOR}),
        (1, "127.0.0.1", f"::ffff:{NODE}", {"CF-Connecting-IP": VISITOR}),
        (1, "127.0.0.1", f"{FORGED}, {NODE}, {VISITOR}", {"CF-Connecting-IP": FORGED}),
        (1, "127.0.0.1", f"{FORGED}, {VISITOR}, 10.0.0.1", {"X-CDN-Secret": SECRET}),
        (1, "127.0.0.1", f"{FORGED}, {VISITOR}", {"X-CDN-Secret": "é" * 16}),
        (2, "127.0.0.1", f"{FORGED}, {VISITOR}, {NODE}", {"CF-Connecting-IP": VISITOR}),
        (2, "127.0.0.1", VISITOR, {}),
    ],
)
def test_everything_sees_the_same_visitor(settings, proxies, caller, chain, headers):
    settings.SHOP_PROXY_COUNT, settings.SHOP_CDN_SECRET = proxies, SECRET
    client = Client(REMOTE_ADDR=caller, headers={"X-Forwarded-For": chain, **headers})
    request = client.get("/cdn-check/").wsgi_request
    asking = [client_network, get_adapter().get_client_ip, AnonRateThrottle().get_ident]
    assert {request.META["REMOTE_ADDR"], *(ask(request) for ask in asking)} == {VISITOR}


def test_no_secret_is_not_matched_by_an_empty_one(client):
    answer = client.get("/cdn-check/", headers={"X-Forwarded-For": FORGED, "X-CDN-Secret": ""})
    assert answer.json()["address"] == "127.0.0.1"


@pytest.mark.parametrize("name", ["SHOP_CDN", "SHOP_CDN_SECRET", "SHOP_CLOUDFLARE_RANGES"])
def test_a_wrong_setting_is_named(monkeypatch, name):
    monkeypatch.setenv(name, "yes")
    with pytest.raises(ImproperlyConfigured, match=f"^{name} "):
        runpy.run_path("shop/settings/cdn.py")


@pytest.mark.parametrize("url", ["shop", "ftp://127.0.0.1", "http://[", "http://127.0.0.1:x"])
def test_the_check_refuses_what_is_no_address(url):
    with pytest.raises(CommandError, match="Give an address"):
        call_command("check_cdn", url)
