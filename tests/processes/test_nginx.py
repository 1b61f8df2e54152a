"""The shipped nginx configuration, changed only in its ports and paths, before a real shop."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from django.core.management import CommandError, call_command

from operations.rehearsal.client import Client
from operations.runtime.network import LOOPBACK, free_port
from operations.runtime.programs import Program
from tests.support import cdn
from tests.support.racing import wait_until
from tests.support.secret_links import SECRET, SECRET_LINKS

pytestmark = pytest.mark.slow

SHIPPED = Path(__file__).parents[2] / "docs" / "nginx.conf"
SIGN_IN = """
from django.test import Client
from accounts.models import User
client = Client()
client.force_login(User.objects.create(email={email!r}))
print("key=" + client.session.session_key)
"""
SPOOLS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]


@pytest.fixture(scope="module")
def proxy(shop, tmp_path_factory):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("There is no nginx.")
    folder, plain, secure = tmp_path_factory.mktemp("nginx"), free_port(), free_port()
    url = f"https://{LOOPBACK}:{secure}"
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shop"
        f" -addext subjectAltName=IP:{LOOPBACK} -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    start_shop = partial(
        shop.start_web,
        "proxied",
        workers=1,
        SHOP_URL=url,
        SHOP_PROXY_COUNT="1",
        SHOP_LANGUAGES="en,ko",
        SHOP_CLOUDFLARE_RANGES=cdn.NODE,
        SHOP_CDN_SECRET=cdn.SECRET,
    )
    port = start_shop()
    site = SHIPPED.read_text()
    for shipped, ours in {
        "127.0.0.1:8000": f"{LOOPBACK}:{port}",
        "listen 80": f"listen {LOOPBACK}:{plain}",
        "listen 443": f"listen {LOOPBACK}:{secure}",
        "/etc/ssl/shop.example.com": str(folder),
        "/var/cache/nginx-rushcart": str(folder / "cache"),
    }.items():
        assert shipped in site
        site = site.replace(shipped, ours)
    site = site.replace("/var/log/nginx", str(folder))
    spools = "".join(f"{kind}_temp_path {folder / kind};" for kind in SPOOLS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f" http {{ access_log {folder}/access.log; error_log {folder}/error.log;"
        f" {spools}\n{site} }}"
    )
    server = Program("nginx", [nginx, "-e", "stderr", "-c", str(folder / "nginx.conf")])
    shop.start("nginx", server, (folder / "pid").exists)
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    with httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as client:
        client.trust = trust
        client.plain_url = f"http://{LOOPBACK}:{plain}"
        client.start_shop = partial(start_shop, port=port)
        client.logs = lambda: "".join(file.read_text() for file in folder.glob("*.log"))
        yield client
    shop.stop("nginx")
    shop.stop("proxied")


def new_customer(shop):
    """Their address, and their session's cookie."""
    email = f"{uuid4().hex}@example.com"
    signed_in = shop.manage("shell", "--verbosity", "0", "--command", SIGN_IN.format(email=email))
    return email, f"sessionid={re.search('key=([a-z0-9]+)', signed_in.stdout)[1]}"


def test_http_leads_to_https_where_an_order_is_paid(proxy, till):
    assert proxy.get(f"{proxy.plain_url}/cart/").headers["Location"].startswith("https://")
    headers = {"Authorization": f"Bearer {till.customer}", "Idempotency-Key": "proxied"}
    lines = [{"variant": till.new_variant(1), "quantity": 1}]
    order = proxy.post("/api/v1/orders/", json={"lines": lines}, headers=headers).json()
    paid = proxy.post(f"/api/v1/orders/{order['id']}/pay/", json={"token": "ok"}, headers=headers)
    assert paid.json()["status"] == "paid"
    assert "max-age" in paid.headers["Strict-Transport-Security"]


def test_browsers_that_put_the_same_language_first_share_a_copy(proxy):
    def cache(languages):
        return proxy.get("/?search=a", headers={"Accept-Language": languages}).headers["X-Cache"]

    wait_until(lambda: cache("ko") and cache(f"ko-KR,x{uuid4().hex[:6]};q=0.5") == "HIT")
    assert cache("en-GB,ko;q=0.5") == "MISS"


def test_pages_are_shared_unless_a_session_needs_its_own(proxy):
    def cache(path, cookie):
        return proxy.get(path, headers={"Cookie": cookie}).headers.get("X-Cache")

    wait_until(lambda: cache("/", "analytics=1") and cache("/", "analytics=2") == "HIT")
    assert cache("/", "sessionid=x") == "BYPASS"
    assert "HIT" not in {cache("/cart/", "analytics=1") for _ in range(3)}
    styles = [cache("/static/storefront/shop.css", "sessionid=x") for _ in range(2)]
    assert styles == ["MISS", "HIT"]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_customer_gets_the_shared_copy_and_leaves_nothing_in_it(shop, proxy, language):
    email, session = new_customer(shop)
    path = f"/?search={language}"

    def get(path, cookie):
        return proxy.get(path, headers={"Cookie": cookie, "Accept-Language": language})

    completing = f"{session}; completes_pages=1"
    for cookie in [session, f"{session}; completes_pages=0", f"{completing}; has_turn=1"]:
        assert email in get(path, cookie).text
    assert email not in get(path, completing).text
    wait_until(lambda: get(path, completing) and get(path, completing).headers["X-Cache"] == "HIT")
    for personal in ["/live/own/shop/", "/live/own/shop/", "/cart/", "/products/gone/"]:
        assert email in get(personal, completing).text
        for other in ["", "sessionid=other; completes_pages=1"]:
            assert email not in get(personal, other).text + get(path, other).text
    assert f'lang="{language}"' in get(path, completing).text
    assert email in get(path, session).text


def test_joining_leads_to_a_queue_page_that_the_proxy_keeps(shop, proxy, till):
    with closing(Client(till.port)) as client:
        product = client.new_product(
            till.staff, 1, admit_per_minute=1, sale_starts_at="2099-01-01T00:00:00Z"
        )
    email, session = new_customer(shop)
    path, headers = f"/queue/{product['id']}/", {"Cookie": f"{session}; completes_pages=1"}
    origin = {"Origin": str(proxy.base_url).rstrip("/")}
    joined = proxy.post(f"{path}join/", data={"scripts": 1}, headers=headers | origin)
    assert [*joined.cookies] == ["queue_ticket"]
    shared = partial(proxy.get, joined.headers["Location"], headers=headers)
    wait_until(lambda: shared() and shared().headers["X-Cache"] == "HIT")
    assert email not in shared().text
    assert joined.cookies["queue_ticket"] not in shared().text
    assert email in proxy.get(path, headers=headers).text
    assert proxy.get(path, headers={"Cookie": "sessionid=other; completes_pages=1"}).is_redirect


@pytest.mark.parametrize("shop_is", ["up", "down"])
def test_no_log_keeps_a_secret_link(shop, proxy, shop_is):
    if shop_is == "down":
        shop.stop("proxied")
    for link in SECRET_LINKS:
        proxy.get(link)
        proxy.get(proxy.plain_url + link)
        proxy.get("/cart/", headers={"Referer": f"{proxy.base_url}{link}"})
    proxy.get(f"/last/{shop_is}/")
    if shop_is == "down":
        proxy.start_shop()

    wait_until(lambda: f"/last/{shop_is}/" in proxy.logs())
    assert SECRET not in proxy.logs()
    assert "GET /orders/1/" in proxy.logs()


@contextmanager
def restarted(shop, proxy, **settings):
    shop.stop("proxied")
    proxy.start_shop(**settings)
    try:
        yield
    finally:
        shop.stop("proxied")
        proxy.start_shop()


def through(proxy, rules):
    return cdn.stand_in_cdn(rules, proxy.base_url, proxy.trust)


def unseen(path="/"):
    return f"{path}?search={uuid4().hex}"


def languages_shown(visitor):
    path = unseen()
    answers = [visitor.get(path, headers={"Accept-Language": code}) for code in ("ko", "en")]
    return [answer.headers["Content-Language"] for answer in answers]


@pytest.fixture
def faults(settings, monkeypatch):
    """The steps of `check_cdn` that fail."""
    settings.SHOP_LANGUAGES = ["en", "ko"]
    monkeypatch.setenv("no_proxy", LOOPBACK)

    def check(visitor):
        with suppress(CommandError):
            call_command("check_cdn", str(visitor.base_url), stdout=(printed := StringIO()))
        assert "PASS  The shop answers" in printed.getvalue()
        return re.findall("^FAIL  ([^:]+)", printed.getvalue(), re.MULTILINE)

    return check


@pytest.fixture(scope="module")
def buyer(shop):
    email, session = new_customer(shop)
    return email, {"Cookie": session}


@pytest.mark.parametrize("rules", [cdn.CLOUDFLARE_DEFAULTS, cdn.CACHE_EVERYTHING])
def test_cloudflare_is_safe_without_the_recipe(proxy, till, buyer, faults, rules):
    email, session = buyer
    with through(proxy, rules) as visitor:
        assert languages_shown(visitor) == ["ko", "en"]
        assert visitor.get("/").headers["Cache-Control"] == "private, no-cache"
        for path in ["/", "/cart/", "/none.pdf"]:
            assert email in visitor.get(path, headers=session).text
            assert email not in visitor.get(path).text
        token = {"Authorization": f"Bearer {till.customer}"}
        assert visitor.get("/api/v1/orders/", headers=token).status_code == 200
        assert visitor.get("/api/v1/orders/").status_code == 401
        styles = [visitor.get("/static/storefront/shop.css").headers["X-Edge"] for _ in range(2)]
        assert styles == ["MISS", "HIT"]
        assert faults(visitor) == []


def test_control_a_cdn_that_goes_unnoticed_mixes_pages_up(proxy, buyer, faults):
    email, session = buyer
    with through(proxy, replace(cdn.CACHE_EVERYTHING, is_hidden=True)) as visitor:
        assert languages_shown(visitor) == ["ko", "ko"]
        assert "max-age=14400" in visitor.get("/").headers["Cache-Control"]
        assert email not in visitor.get("/", headers=session).text
        assert faults(visitor) == ["Pages are served"]


def test_nginx_keeps_a_copy_for_a_cdn_and_never_gives_it_the_public_one(proxy):
    def control_and_cache(path, headers):
        answer = proxy.get(path, headers=headers).headers
        assert "X-Accel-Expires" not in answer
        return answer["Cache-Control"].partition(",")[0], answer["X-Cache"]

    def both_are_kept(path, forged, real):
        kept = [control_and_cache(path, headers) for headers in [forged, {}, real, {}, real]][1:]
        assert [control for control, _cache in kept] == ["public", "private"] * 2
        return [cache for _control, cache in kept[2:]] == ["HIT", "HIT"]

    for path in [unseen(), unseen("/api/v1/products/")]:
        for forged, real in [
            ({"CF-Ray": "forged"}, {"CF-Ray": "1"}),
            ({"Via": "1.1 Caddy"}, {"Via": "1.1 varnish"}),
            ([("CF-Ray", ""), ("CF-Ray", "forged")], {"CF-Ray": "1"}),
        ]:
            wait_until(partial(both_are_kept, path, forged, real))


def test_the_shops_own_copy_serves_a_cdn_and_others_alike(till):
    def get(path, **headers):
        return direct.get(path, headers=headers).headers

    def is_kept(path):
        behind, plain = get(path, Via="1.1 varnish"), get(path)
        assert behind["Cache-Control"] == "private, no-cache"
        assert plain["Cache-Control"] == "public, max-age=1"
        return "Age" in behind and "Age" in plain

    with cdn.client_at(LOOPBACK, f"http://{LOOPBACK}:{till.port}") as direct:
        wait_until(partial(is_kept, unseen()))


def test_cloudfront_is_refused_until_it_is_set_up(proxy, buyer, faults):
    email, session = buyer
    with through(proxy, cdn.MINIMUM_TTL) as visitor:
        assert proxy.get("/").status_code == 200
        for path in ["/", "/cart/", "/live/own/shop/", "/api/v1/products/"]:
            answer = visitor.get(path, headers=session)
            assert (answer.status_code, "SHOP_CDN=cloudfront" in answer.text) == (503, True)
        assert email not in visitor.get("/static/none.css", headers=session).text
        assert visitor.get("/static/storefront/shop.css").status_code == 200
        assert faults(visitor) == [
            "Private answers are not kept",
            "Visitors have their own addresses",
            "Pages are served",
        ]


def test_control_a_minimum_ttl_shows_one_buyers_page_to_another(proxy, buyer):
    email, session = buyer
    with through(proxy, replace(cdn.MINIMUM_TTL, is_hidden=True)) as visitor:
        visitor.get("/cart/", headers=session)
        assert email in visitor.get("/cart/").text


def test_the_address_is_the_visitors_and_cannot_be_forged(proxy):
    forged = {"X-Forwarded-For": f"192.0.2.1, {cdn.NODE}", "CF-Connecting-IP": "192.0.2.1"}
    assert proxy.get("/cdn-check/", headers=forged).json()["address"] == LOOPBACK
    for rules, address in [
        (cdn.CLOUDFLARE_DEFAULTS, "127.0.0.3"),
        (cdn.CLOUDFRONT_RECIPE, "127.0.0.3"),
        (replace(cdn.CLOUDFRONT_RECIPE, secret="a guess"), cdn.NODE),
    ]:
        with through(proxy, rules) as visitor:
            headers = {"X-Forwarded-For": "192.0.2.1"}
            assert visitor.get("/cdn-check/", headers=headers).json()["address"] == address


@pytest.mark.parametrize("rules", [cdn.CLOUDFLARE_RECIPE, cdn.CLOUDFRONT_RECIPE])
def test_with_the_recipe_the_cdn_answers_the_crowd(shop, proxy, buyer, faults, rules):
    email, session = buyer
    with restarted(shop, proxy, SHOP_CDN=rules.brand):
        with through(proxy, rules) as visitor:
            for path in ["/", "/api/v1/products/"]:
                assert [visitor.get(path).headers["X-Edge"] for _ in range(2)] == ["MISS", "HIT"]
            assert languages_shown(visitor) == ["ko", "en"]
            assert email in visitor.get("/", headers=session).text
            assert email not in visitor.get("/").text
            assert faults(visitor) == []
        with through(
            proxy, replace(rules, obeys_vary=False, key_headers=(), key_cookies=())
        ) as lax:
            assert faults(lax) == [
                "Each site gets its own CORS answer",
                "A token gets its own answer",
                "The sessionid cookie gets its own page",
                "The messages cookie gets its own page",
                "Each browser gets its language",
                "A chosen language is obeyed",
            ]
